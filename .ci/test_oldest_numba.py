"""The other end of numba's version range, in an environment of its own: `make oldest-numba`."""

import os
import re
import subprocess
import venv
from pathlib import Path

ROOT = Path(__file__).parents[1]
COMPILED = (
    "tests/compiling",
    "tests/graphs/test_node_sets.py",
    "tests/harness/test_own_algorithms.py",
)


def test_the_compiled_layer(tmp_path):
    oldest = re.search(r'"numba>=([\d.]+)', (ROOT / "pyproject.toml").read_text())[1]
    venv.create(tmp_path, with_pip=True)
    python = tmp_path / "bin/python"
    install = python, "-m", "pip", "install", "--quiet"
    subprocess.run([*install, ROOT, f"numba=={oldest}", "pytest"], check=True)
    apart = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    subprocess.run([python, "-m", "pytest", *COMPILED], cwd=ROOT, env=apart, check=True)
