"""Compiled sweeps agree with `learn`, and add up to the same however they are run."""

import sqlite3
from contextlib import closing

import numpy as np
import pytest

from pit_ref import InputError
from pit_ref.algorithms.rules import ALGORITHMS
from pit_ref.graphs.classes import orders, shapes
from pit_ref.graphs.generators import plain as families
from pit_ref.harness import census, checkpoint
from pit_ref.harness.exhaustive import sweep_classes
from pit_ref.harness.ledger import CLAIMS
from pit_ref.harness.outcome import Outcome
from pit_ref.harness.random_runs import runs_on_batch
from pit_ref.harness.run_claim import runs_on
from pit_ref.harness.sweep import sweep

IDS = ["theorem-1/pit", "proposition-1/bpit", "proposition-1/bpit/distinct"]


def totals(top=5, path=None, scheduler=None, progress=lambda *_: None, ids=IDS):
    outcomes = [Outcome(CLAIMS[id]) for id in ids]
    sweep_classes(outcomes, top, path, scheduler, progress)
    return [outcome.to_json() for outcome in outcomes]


@pytest.mark.parametrize("name", ALGORITHMS)
def test_the_sweep_measures_what_learn_does(name):
    for shape in (*shapes(4), *shapes(6)[::20], *shapes(7)[::90]):
        dags, labellings = shape.classes()[-2:], shape.labellings[-2:]
        relabelled = [
            dag.reordered(order) for dag in dags for order in orders(shape.n)[labellings].tolist()
        ]
        swept = list(zip(*sweep(ALGORITHMS[name], dags, labellings), strict=True))
        assert swept == [runs_on(dag)[name] for dag in relabelled]


@pytest.mark.parametrize("name", ALGORITHMS)
def test_the_random_search_measures_what_learn_does(name):
    dags = [families.random_dag(np.random.default_rng(seed), 11, 2.6) for seed in range(15)]
    batch = runs_on_batch(np.array([dag.parents for dag in dags]))[name]
    assert list(zip(*batch, strict=True)) == [runs_on(dag)[name] for dag in dags]


def test_shards_cover_each_class_once(monkeypatch):
    whole = totals()
    monkeypatch.setattr(census, "SHARD_CLASSES", 120)
    assert totals() == whole
    assert whole[0]["evidence"][0]["tried"] == 1 + 2 + 11 + 185 + 8782


def test_an_interrupted_census_resumes_and_counts_nothing_twice(tmp_path):
    def interrupt(stage, done, total):
        if done > total / 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        totals(path=tmp_path / "census", progress=interrupt)
    reports = []
    assert totals(path=tmp_path / "census", progress=lambda *r: reports.append(r)) == totals()
    _, resumed_at, total = reports[0]
    assert total / 2 < resumed_at < total


def test_a_foreign_checkpoint_is_refused_and_kept(tmp_path, monkeypatch):
    path = tmp_path / "census"
    totals(3, path)
    content = path.read_bytes()
    with pytest.raises(InputError, match="made for other claims"):
        totals(3, path, ids=IDS[:1])
    for name, value, cause in (("CODE", "edited", "other code"), ("VERSION", 2, "has version 1")):
        monkeypatch.setattr(checkpoint, name, value)
        with pytest.raises(InputError, match=cause):
            totals(3, path)
    assert path.read_bytes() == content


def test_another_kind_of_file_is_no_checkpoint(tmp_path):
    (tmp_path / "text").write_text("my notes")
    with closing(sqlite3.connect(tmp_path / "database")) as database:
        database.execute("CREATE TABLE mine (a)")
    for path in sorted(tmp_path.iterdir()):
        content = path.read_bytes()
        with pytest.raises(InputError, match="cannot use"):
            totals(3, path)
        assert path.read_bytes() == content


def test_a_worker_with_other_code_is_refused():
    with pytest.raises(InputError, match="other pit-ref code"):
        census.tally_shard(IDS, "edited", census.shards(2)[0])


def test_a_cluster_that_loses_a_worker_gives_the_same_totals(dask_cluster):
    def kill_one_midway(stage, done, total):
        if done > total / 4:
            dask_cluster.workers[0].kill()

    assert totals(6, scheduler=dask_cluster.address, progress=kill_one_midway) == totals(6)
    assert dask_cluster.workers[0].wait() != 0
