import time
from contextlib import closing
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import pytest

import pit_ref
from pit_ref import InputError
from pit_ref.experiments import grid as grids
from pit_ref.experiments.cells import Cell, Store
from pit_ref.experiments.grid import Grid, run_grid
from pit_ref.experiments.methods import PaperTest
from pit_ref.experiments.metrics import compare
from pit_ref.experiments.networks import load_network
from pit_ref.experiments.pool import Pool
from pit_ref.sets import node_set

SMALL = Grid(["asia"], rows=[500], repeats=2, limit=60, methods=["pc", "pit", "tabu"])


def slept(seconds, *_):
    time.sleep(seconds)
    return {"status": "finished", "seconds": 0.5}


@pytest.fixture
def started(monkeypatch):
    """The (method, seed) of each run, which is answered without a process."""
    calls = []

    def run(self, cell, seed):
        calls.append((cell.method, seed))
        return {"status": "finished", "seconds": 1}

    monkeypatch.setattr(Pool, "_run", run)
    return calls


@pytest.fixture(scope="module")
def local_runs(tmp_path_factory):
    return run_grid(SMALL, tmp_path_factory.mktemp("local"), jobs=1)


def test_a_run_is_what_learn_gives_with_the_papers_settings(local_runs):
    asia = load_network("asia")
    result = pit_ref.learn(PaperTest(asia.sample(500, seed=1)), "pit", orientation="paper")
    (run,) = local_runs.query("method == 'pit' and seed == 1").itertuples()
    assert (run.tests, run.cpdag_shd) == (result.n_tests, compare(result, asia.dag).cpdag_shd)
    assert list(local_runs.query("source == 'oracle'").tests) == [156, 134]
    assert local_runs.query("method == 'tabu'").recall.min() >= 0.5


def test_the_papers_test_answers_every_question_by_plain_chi_square():
    frame = load_network("asia").sample(40, seed=0).assign(copy=lambda frame: frame.smoke)
    varied = frame.loc[:, frame.nunique() > 1]
    test, names = PaperTest(varied), list(varied)
    x, y = names.index("bronc"), names.index("dysp")
    others = [v for v in range(len(names)) if v not in (x, y)]
    assert len(others) > 2  # With 40 rows, too many for a guarded test
    expected = test.outcome("bronc", "dysp", [names[v] for v in others]).p
    assert test.p_value(x, y, node_set(others)) == expected > 0


def test_a_cluster_that_loses_a_worker_gives_the_same_runs(
    local_runs, dask_cluster, tmp_path, monkeypatch
):
    save = Store.save

    def save_and_kill(*arguments):
        dask_cluster.workers[0].kill()
        save(*arguments)

    monkeypatch.setattr(Store, "save", save_and_kill)
    runs = run_grid(SMALL, tmp_path, scheduler=dask_cluster.address)
    assert runs.drop(columns="seconds").equals(local_runs.drop(columns="seconds"))


def test_a_cell_past_its_limit_is_stopped_and_not_repeated(tmp_path):
    grid = Grid(["alarm"], [5000], repeats=3, limit=1e-5, methods=["pc", "hill-climbing"])
    runs = run_grid(grid, tmp_path, jobs=1)
    assert list(runs.status) == ["time limit"] * 3  # Two on data, one under the oracle
    assert runs.shd.isna().all()


def test_a_worker_with_other_code_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(grids, "code_version", lambda recipe: "older")
    with pytest.raises(InputError, match="other code"):
        run_grid(SMALL, tmp_path, jobs=1)


def test_an_exception_in_a_worker_stops_the_grid():
    with closing(Pool()) as pool, pytest.raises(InputError, match="AttributeError"):
        pool.finish((SMALL.cells()[0]._replace(network=SimpleNamespace(name="no-dag")), []))


def test_only_missing_runs_are_started(started, tmp_path):
    first = run_grid(SMALL, tmp_path)
    started.clear()
    assert run_grid(SMALL, tmp_path).equals(first)
    assert len(run_grid(replace(SMALL, repeats=1, limit=99), tmp_path)) == 5
    assert not started
    run_grid(replace(SMALL, repeats=3), tmp_path)
    assert sorted(started) == [("pc", 2), ("pit", 2), ("tabu", 2)]


def test_an_interrupt_keeps_the_finished_cells(started, tmp_path, monkeypatch):
    save = Store.save

    def save_and_interrupt(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Store, "save", save_and_interrupt)
        with pytest.raises(KeyboardInterrupt):
            run_grid(SMALL, tmp_path, jobs=1)
    store = Store(tmp_path / "cells")
    assert [len(store.load(cell)) for cell in SMALL.cells()] == [2, 0, 0, 0, 0]


def test_other_settings_content_or_code_make_other_cells(started, lawn, tmp_path, monkeypatch):
    grid = Grid([str(lawn)], [100], repeats=1, limit=60, methods=["defaults"])
    for each in (grid, replace(grid, seed=1), replace(grid, rows=[101])):
        run_grid(each, tmp_path)
    lawn.write_text(lawn.read_text().replace("0.3, 0.7", "0.5, 0.5"))
    run_grid(grid, tmp_path)
    monkeypatch.setattr(grids, "code_version", lambda recipe: "newer")
    run_grid(grid, tmp_path)
    assert len(started) == 5


def test_cells_of_other_code_are_left_intact_and_said_so(started, tmp_path, monkeypatch, caplog):
    caplog.set_level("INFO", "pit_ref")
    run_grid(SMALL, tmp_path)
    (tmp_path / "cells/stray.json").write_text("[]")
    before = {path: path.read_bytes() for path in tmp_path.glob("cells/*")}
    assert "other code" not in caplog.text
    monkeypatch.setattr(grids, "code_version", lambda recipe: "newer")
    run_grid(SMALL, tmp_path)
    assert "5 saved cells made by other code" in caplog.text
    assert all(path.read_bytes() == content for path, content in before.items())


def test_a_process_that_outlives_an_edit_to_an_imported_file_runs_the_new_code(tmp_path):
    (tmp_path / "own.py").write_text(
        "import pit_ref, its_rule\nown = pit_ref.algorithm(its_rule.f)"
    )
    grid = replace(SMALL, methods=[f"{tmp_path}/own.py:own"])
    errors = []
    with closing(Pool()) as pool:
        for candidates in ("graph[x]", "graph[x] & ~graph[x]"):
            (tmp_path / "its_rule.py").write_text(f"def f(graph, x, y): return {candidates}")
            _, (run,) = pool.finish((grid.cells()[-1], []))
            errors.append(run["shd"])
    assert errors[0] == 0 < errors[1]


def test_the_limit_ends_a_run_that_cannot_stop_but_leaves_out_preparation(monkeypatch):
    monkeypatch.setattr("pit_ref.experiments.pool.GRACE_SECONDS", 0)
    monkeypatch.setattr("pit_ref.experiments.worker.prepare", partial(slept, 1.5))
    cell = SMALL.cells()[0]._replace(limit=1, repeats=1)
    with closing(Pool()) as pool:
        for seconds, status in ((600, "time limit"), (0, "finished")):
            monkeypatch.setattr("pit_ref.experiments.worker.measure", partial(slept, seconds))
            assert pool.finish((cell, []))[1][0]["status"] == status


def test_a_longer_limit_retries_a_stopped_run(tmp_path):
    store, cell = Store(tmp_path), SMALL.cells()[0]
    stopped = [{"status": "time limit", "seconds": cell.limit}]
    store.save(cell, stopped)
    assert store.load(cell) == stopped
    assert store.load(cell._replace(limit=cell.limit + 1)) == []


def test_repeats_share_the_limit():
    cell = Cell("data", None, 100, "pc", seed=0, repeats=5, limit=10, code="", recipe="pc")
    run = {"status": "finished", "seconds": 3}
    assert [cell.wants_more([run] * done) for done in range(4)] == [True, True, True, False]
