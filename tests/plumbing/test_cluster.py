import time

import pytest

from pit_ref import InputError, cluster


def test_a_cluster_that_loses_all_workers_stops_after_giving_what_was_done(
    dask_cluster, monkeypatch, caplog
):
    answers = cluster.completed(time.sleep, [0, 0, 600], dask_cluster.address)
    assert next(answers) == (0, None)
    monkeypatch.setattr(cluster, "WORKER_SECONDS", 0.5)
    for worker in dask_cluster.workers:
        worker.kill()
    with pytest.raises(InputError, match="has no workers"):
        list(answers)
    assert "Waiting up to 0.5 s" in caplog.text


def test_a_jobs_own_error_reaches_the_caller(dask_cluster):
    with pytest.raises(ValueError, match="invalid literal"):
        list(cluster.completed(int, ["1", "x"], dask_cluster.address))
