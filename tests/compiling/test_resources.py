"""The cache of compiled code, and the memory of a run."""

import gc
import os
import subprocess
import sys
import weakref

import numpy as np
import pytest

import pit_ref
from pit_ref.learning import examiner

SMALL_KERNEL = """if True:
    import numpy as np
    from pit_ref.harness.runs import problems_of
    print(problems_of(np.array([[0, 1]]))[0, 2].tolist())"""


def python(code, before=":", **environment):
    command = ["bash", "-c", f'{before}; exec "$0" -c "$1"', sys.executable, code]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


def test_an_emptied_cache_file_is_compiled_again_and_processors_are_kept_apart(tmp_path):
    cache = {"NUMBA_CACHE_DIR": str(tmp_path)}
    assert python(SMALL_KERNEL, **cache).stdout == "[2, 1]\n"
    for kind in ("*.nbc", "*.nbi"):
        [file] = tmp_path.rglob(kind)
        file.write_bytes(b"")
        assert python(SMALL_KERNEL, **cache).stdout == "[2, 1]\n"
        assert file.stat().st_size > 0
    assert python(SMALL_KERNEL, NUMBA_CPU_NAME="generic", **cache).stdout == "[2, 1]\n"
    assert len(list(tmp_path.rglob("*.nbi"))) == 2


def test_without_numba_there_is_a_reason():
    run = python(
        "from pit_ref.cli.main import main; main(['verify', 'theorem-1/pit'])",
        NUMBA_DISABLE_JIT="1",
    )
    assert run.stderr == "pit: this needs compiled code: unset NUMBA_DISABLE_JIT\n"


def test_a_small_table_needs_few_addresses():
    code = """if True:
        import numpy as np, pit_ref
        print(len(pit_ref.learn(np.random.default_rng(0).normal(size=(200, 30))).nodes))"""
    run = python(code, before="ulimit -v 2000000")
    assert run.stdout == "30\n", run.stderr


@pytest.mark.parametrize("limits", [{}, {"max_size": 0}, {"seconds": 1e-9}, {"max_tests": 50}])
def test_a_run_frees_its_tables_on_return(monkeypatch, limits):
    values = np.random.default_rng(0).normal(size=(300, 8)).cumsum(axis=1)
    values += values[:, :1]
    pit_ref.learn(values, **limits)
    tables, make = [], examiner.Meter.examiner

    def watched(meter, test, memo, alpha):
        tables.append(weakref.ref(memo.p_values))
        return make(meter, test, memo, alpha)

    monkeypatch.setattr(examiner.Meter, "examiner", watched)
    gc.disable()
    try:
        result = pit_ref.learn(values, **limits)
        assert tables
        assert [table() for table in tables if table() is not None] == []
    finally:
        gc.enable()
    assert result.cut_short == next(iter(limits), None)
