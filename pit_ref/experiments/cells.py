"""A cell of the grid, the rule for repeating it, and the files that keep its runs."""

import hashlib
import json
from collections.abc import Iterable
from functools import cache
from importlib import metadata
from modulefinder import ModuleFinder
from pathlib import Path
from typing import Any, NamedTuple

from pit_ref.errors import InputError
from pit_ref.files import replacing

FORMAT_VERSION = 1
NOT_IN_A_RUN = ("cli", "reports", "pictures", "checking", "harness", "plugin.py")

# A run's status
FINISHED, TIME_LIMIT, MEMORY_LIMIT, CRASHED = "finished", "time limit", "memory limit", "crashed"

Measurement = dict[str, Any]  # The status, time and scores of one method on one sample


class Cell(NamedTuple):
    """One method on one network, at one sample size."""

    source: str  # "data", "oracle", or "growth" for the oracle on a member of Table 1's families
    network: Any  # A `Network`, or for growth a `Structure`
    rows: int  # 0 under the oracle
    method: str
    seed: int  # Of the first sample; repeats count up from it
    repeats: int
    limit: float  # Seconds
    code: str  # `code_version(recipe)` where the grid was planned
    recipe: str  # What a worker loads the method from: its name, or an absolute FILE.py:NAME

    def wants_more(self, runs: list[Measurement]) -> bool:
        """Whether a further repeat is due and, at the pace so far, would fit the time limit."""
        if not runs:
            return True
        spent = sum(run["seconds"] for run in runs)
        return (
            len(runs) < self.repeats
            and runs[-1]["status"] == FINISHED
            and spent + spent / len(runs) <= self.limit
        )


Job = tuple[Cell, list[Measurement]]  # A cell and its runs so far


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def code_version(recipe: str) -> str:
    """Changes with any source file or library that could change a run of this method."""
    file, _, name = recipe.rpartition(":")
    if not file:
        return _package_version()
    finder = ModuleFinder([str(Path(file).parent)], excludes=["pit_ref"])  # It and its neighbours
    try:
        finder.run_script(file)
        paths = filter(None, (vars(module)["__file__"] for module in finder.modules.values()))
        sources = b"".join(Path(path).read_bytes() for path in paths)
    except (OSError, SyntaxError) as error:
        raise InputError(f"cannot read {file}: {error}") from None
    return f"{_package_version()} {digest(sources)}:{name}"


@cache
def _package_version() -> str:
    package = Path(__file__).parents[1]
    sources = sorted(
        path.read_text(encoding="utf-8")
        for path in package.rglob("*.py")
        if path.relative_to(package).parts[0] not in NOT_IN_A_RUN
    )
    libraries = [
        found.version
        for name in ("numpy", "numba", "pyagrum", "andrey-core")
        for found in metadata.distributions(name=name)
    ]
    return " ".join([digest("".join(sources).encode()), *libraries])


class Store:
    """A file for each cell, named by all that its runs depend on."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def load(self, cell: Cell) -> list[Measurement]:
        """Its usable runs. One that crashed, or was stopped by a shorter limit, is tried again."""
        runs = _read(self._path(cell)).get("runs", [])
        return [
            run
            for run in runs[: cell.repeats]
            if run["status"] != CRASHED
            and (run["status"] != TIME_LIMIT or run["seconds"] >= cell.limit)
        ]

    def save(self, cell: Cell, runs: list[Measurement]) -> None:
        with replacing(self._path(cell)) as draft:
            draft.write_text(json.dumps({**_identity(cell), "runs": runs}), encoding="utf-8")

    def count_foreign(self, cells: Iterable[Cell]) -> int:
        """How many saved cells were made by other code than these would be."""
        code_of = {cell.method: cell.code for cell in cells}
        count = 0
        for path in self.folder.glob("*.json"):
            saved = _read(path)
            if saved and saved["method"] in code_of:
                count += saved["code"] != code_of[saved["method"]]
        return count

    def _path(self, cell: Cell) -> Path:
        return self.folder / f"{digest(json.dumps(_identity(cell)).encode())}.json"


def _read(path: Path) -> dict[str, Any]:
    """A saved cell, or nothing if the file is missing or is no such thing."""
    try:
        saved = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return saved if isinstance(saved, dict) and {"method", "code", "runs"} <= set(saved) else {}


def _identity(cell: Cell) -> dict[str, Any]:
    settings = {name: getattr(cell, name) for name in ("source", "rows", "method", "seed", "code")}
    return {"version": FORMAT_VERSION, "network": cell.network.digest, **settings}
