import shutil
from pathlib import Path

import pytest

from tests.lean.package import Package


@pytest.fixture(scope="session")
def package():
    if shutil.which("lake") is None:
        pytest.skip("Lean's `lake` is not on PATH, so the proofs were not rechecked")
    return Package(Path(__file__).parents[2] / "proofs_notes" / "lean")


@pytest.fixture(scope="session")
def checked_theorems(package):
    return package.audit()
