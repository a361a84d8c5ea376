"""A user's file of claims under plain pytest."""

import subprocess
import sys

import pytest

CLAIMS = """
import pit_ref
from pit_ref import evidence, strategies

small = {"evidence": [evidence.small_classes], "examples": strategies.dags(max_nodes=3)}

@pit_ref.claim(each=[1, 2], **small)
def no_collider(case, _):
    '''No DAG has a collider.'''
    assert not any(case.masks.compelled), "it has one"

@pit_ref.claim(**small)
def acyclic(case):
    return case.dag.size() <= case.n**2

@pit_ref.claim(recorded="refuted", **small)
def tiny(case):
    return case.masks.n < 2
"""


@pytest.mark.parametrize("options", [[], ["-n", "2"], ["-p", "no:capture"]])
def test_the_same_verdicts_however_pytest_is_run(tmp_path, options):
    (tmp_path / "mine.py").write_text(CLAIMS)
    command = [sys.executable, "-m", "pytest", "-p", "pit_ref.plugin", "mine.py", *options]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (1, "")
    assert "2 failed, 1 passed, 1 refuted" in run.stdout
    assert "Verdicts: 1 holds, 3 refuted; 2 NOT as recorded." in run.stdout
    assert run.stdout.count("Counterexample: ") == run.stdout.count("(3 nodes)") == 1
    assert "refutes no_collider/1, no_collider/2" in run.stdout
    assert len(run.stdout.splitlines()) < 40


def test_a_session_without_claims_loads_nothing_heavy():
    code = "import sys, pit_ref.plugin; print({'numba', 'numpy', 'networkx'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
