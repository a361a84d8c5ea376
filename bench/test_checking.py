"""The share of a check's time that the harness takes, with plain Python code for each task."""

import os
from multiprocessing import RawValue
from time import thread_time

import pytest

import pit_ref
from tests.checking.routines import CORRECT


@pytest.mark.parametrize("task", CORRECT)
def test_share_of_the_harness(task, capsys):
    """In processor time. The oracle answers within the learner's call, and counts towards it."""
    inside = RawValue("d")

    def timed(*arguments):
        began = thread_time()
        result = CORRECT[task](*arguments)
        inside.value += thread_time() - began
        return result

    before = sum(os.times()[:4])
    report = pit_ref.check(timed, task=task, seconds=10)
    share = 1 - inside.value / (sum(os.times()[:4]) - before)
    assert report.verdict != "refuted"
    with capsys.disabled():
        print(f"\n{task}: the harness took {share:.0%}, on {report.coverage.dags.total():,} DAGs")
