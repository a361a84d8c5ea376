import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pit_ref.cli.main import main
from pit_ref.harness import profiles

ROOT = Path(__file__).parents[2]


@pytest.fixture
def quick(tmp_path, monkeypatch):
    """Little evidence, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(profiles, "DEFAULT", profiles.Profile(10, 4, 3, 0, {10: 11}, 5))


@pytest.fixture
def verify(quick, capsys):
    """A quick `pit verify --json` in an empty folder: (status, claims by id, stderr)."""

    def run(*arguments):
        status = main(["verify", "--json", *map(str, arguments)])
        out, err = capsys.readouterr()
        return (
            status,
            {claim["id"]: claim for claim in json.loads(out or "{}").get("claims", [])},
            err,
        )

    return run


class Checkout:
    """A copy of the project, with its compiled code, to be edited and run."""

    def __init__(self, folder):
        self.folder = folder
        for name in ("pit_ref", "properties"):
            shutil.copytree(ROOT / name, folder / name)
        shutil.copy(ROOT / "pyproject.toml", folder)

    def edit(self, name, old, new):
        path = self.folder / name
        source = path.read_text(encoding="utf-8")
        assert old in source
        path.write_text(source.replace(old, new), encoding="utf-8")

    def python(self, *arguments):
        command = [sys.executable, *arguments]
        return subprocess.run(
            command,
            cwd=self.folder,
            env=os.environ | {"PYTHONPATH": str(self.folder)},
            capture_output=True,
            text=True,
        )


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path)
