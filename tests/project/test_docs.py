"""The `python` and `sh` blocks of each page run, in order, in an empty folder."""

import doctest
import os
import pkgutil
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import pit_ref

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"^```(python|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = {
    page.name: blocks
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
    if (blocks := BLOCK.findall(page.read_text(encoding="utf-8")))
}


@pytest.mark.parametrize("page", PAGES)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    namespace = {"__name__": "example"}
    for language, code in PAGES[page]:
        if language == "python":
            exec(compile(code, page, "exec"), namespace)
        else:
            run = subprocess.run(["bash", "-ec", code], capture_output=True, text=True, check=False)
            assert run.returncode == 0, f"{code}\n{run.stdout}\n{run.stderr}"


def test_docstring_examples_run():
    names = [module.name for module in pkgutil.walk_packages(pit_ref.__path__, "pit_ref.")]
    results = [doctest.testmod(import_module(name)) for name in names]
    assert sum(result.attempted for result in results) > 0
    assert sum(result.failed for result in results) == 0
