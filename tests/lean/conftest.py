import shutil
from pathlib import Path

import pytest
from filelock import FileLock

from tests.lean.package import Package


@pytest.fixture(scope="session")
def package():
    if shutil.which("lake") is None:
        pytest.skip("Lean's `lake` is not on PATH, so the proofs were not rechecked")
    package = Package(Path(__file__).parents[2] / "proofs_notes" / "lean")
    with FileLock(package.folder / ".lake" / "build.lock"):  # Two builds at once spoil each other.
        package.run("lake", "build", "PitRef", "model")
    return package


@pytest.fixture(scope="session")
def checked_theorems(package):
    return package.audit()
