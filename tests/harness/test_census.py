"""Compiled sweeps agree with `learn`, and add up to the same however they are run."""

import json
import sqlite3
import weakref
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from pit_ref import InputError, evidence
from pit_ref.algorithms.rules import ALGORITHMS
from pit_ref.graphs.classes import shapes
from pit_ref.graphs.generators import plain
from pit_ref.harness import census, checkpoint, knowledge_sweeps, profiles
from pit_ref.harness.batches import Listed, facts_of
from pit_ref.harness.gate import Gate
from pit_ref.harness.jobs import tally_elsewhere
from pit_ref.harness.paper import select
from pit_ref.harness.problem import Problem
from pit_ref.harness.runs import FACTS, Setup

IDS = ["theorem-1/pit/soundness", "proposition-1/bpit"]


def totals(top=5, path=None, scheduler=None, progress=lambda *_: None, ids=IDS):
    claims = [replace(claim, evidence=(evidence.every_dag,)) for claim in select(ids)]
    profile = profiles.DEFAULT._replace(exhaustive=top, examples=1)
    reports = Gate(claims, profile, fresh=True, progress=progress).run(
        path, scheduler and (scheduler, ids)
    )
    return [report.to_json() for report in reports]


def agrees_with_learn(batch, setup, rows):
    for row in range(0, batch.count, max(batch.count // rows, 1)):
        measured = [batch.column((setup, fact))[row] for fact in FACTS]
        assert measured == facts_of(batch.problem(row), setup), batch.problem(row)


@pytest.mark.parametrize("name", ALGORITHMS)
@pytest.mark.parametrize("orientation", ["paper", "robust"])
def test_the_kernels_measure_what_learn_does(name, orientation):
    setup, rng = Setup(ALGORITHMS[name], orientation), np.random.default_rng(0)
    for n, step in ((4, 2), (6, 20), (7, 90)):
        for index in range(0, len(shapes(n)), step):
            agrees_with_learn(census.batch_of(census.Shard(n, index, 0, 3, 0)), setup, 3)
    dags = [plain.random_dag(rng, 11, 2.6) for _ in range(10)]
    agrees_with_learn(Listed([Problem(dag) for dag in dags]), setup, 10)
    known = Listed([Problem(dag, plain.random_knowledge(rng, dag)) for dag in dags])
    for batch in (
        known,
        knowledge_sweeps.with_any_arrows(shapes(4)[9]),
        knowledge_sweeps.with_any_tiers(shapes(5)[20]),
    ):
        for informed in (True, False):
            agrees_with_learn(batch, setup._replace(informed=informed), 10)


def test_the_rows_of_a_sweep_stand_for_every_dag_once():
    batches = [census.batch_of(shard) for shard in census.shards(4) if shard.n == 4]
    dags = [
        each.dag for batch in batches for row in range(batch.count) for each in batch.members(row)
    ]
    assert len(dags) == len(set(dags)) == 543


def test_shards_cover_each_class_once(monkeypatch):
    whole = totals()
    monkeypatch.setattr(census, "SHARD_CLASSES", 120)
    assert totals() == whole
    assert 1 + 2 + 11 + 185 + 8782 in [count["tried"] for count in whole[0]["evidence"]]


def test_an_interrupted_census_resumes_and_counts_nothing_twice(tmp_path, caplog):
    def interrupt(stage, done, total):
        if done > total / 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        totals(path=tmp_path / "census", progress=interrupt)
    with caplog.at_level("INFO", "pit_ref"):
        assert totals(path=tmp_path / "census") == totals()
    assert "Resuming from" in caplog.text


def test_a_foreign_checkpoint_is_refused_and_kept(tmp_path, monkeypatch):
    path = tmp_path / "census"
    totals(3, path)
    content = path.read_bytes()
    with pytest.raises(InputError, match="made for other claims"):
        totals(3, path, ids=IDS[:1])
    monkeypatch.setattr(checkpoint, "_PACKAGE", "edited")
    with pytest.raises(InputError, match="other code"):
        totals(3, path)
    assert path.read_bytes() == content


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE shards SET tallies = '[]'",
        f"UPDATE shards SET tallies = '{json.dumps([[0, 0, 0, 0]] * 3)}'",
        "UPDATE shards SET tallies = NULL",
        "DELETE FROM census",
    ],
)
def test_a_checkpoint_without_its_evidence_is_refused(tmp_path, damage):
    totals(3, tmp_path / "census")
    with closing(sqlite3.connect(tmp_path / "census")) as database, database:
        database.execute(damage)
    with pytest.raises(InputError, match=r"is damaged|does not say"):
        totals(3, tmp_path / "census")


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
    with pytest.raises(InputError, match="runs other code"):
        tally_elsewhere(tuple(IDS), profiles.DEFAULT, "edited", census.shards(2)[0])


def test_a_cluster_that_loses_a_worker_gives_the_same_totals(dask_cluster):
    def kill_one_midway(stage, done, total):
        if done > total / 4:
            dask_cluster.workers[0].kill()

    assert totals(6, scheduler=dask_cluster.address, progress=kill_one_midway) == totals(6)
    assert dask_cluster.workers[0].wait() != 0


def test_a_shard_is_freed_without_the_garbage_collector():
    """A long sweep makes few objects, so cycles of large arrays would pile up by the gigabyte."""
    batch = census.batch_of(census.shards(4)[-1])
    assert batch.column((Setup(ALGORITHMS["pit"]), "correct")).all()
    assert batch.problem(0).n == 4
    watched = weakref.ref(batch)
    del batch
    assert watched() is None
