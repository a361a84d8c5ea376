"""A cell of the grid, the rule for repeating it, and the files that keep its runs."""

import hashlib
import json
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple

from pit_ref.compiling.fingerprint import fingerprint
from pit_ref.files import replacing

FORMAT_VERSION = 1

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
    code: str  # `code_version()` where the grid was planned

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


@cache
def code_version() -> str:
    """Changes with any source file or library that could change a run."""
    root = Path(__file__).parents[1]
    # The tests are imported on demand, so no chain of imports leads to them.
    tests = (path.relative_to(root.parent) for path in root.glob("independence/*/[!_]*.py"))
    modules = [".".join(path.with_suffix("").parts) for path in tests]
    modules += ["pit_ref.independence.data"]
    modules += [f"pit_ref.experiments.{name}" for name in ("worker", "networks", "growth")]
    libraries = [
        found.version
        for name in ("numpy", "numba", "pyagrum")
        for found in metadata.distributions(name=name)
    ]
    return " ".join([fingerprint(*modules), *libraries])


class Store:
    """A file for each cell, named by all that its runs depend on."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def load(self, cell: Cell) -> list[Measurement]:
        """Its usable runs. One that crashed, or was stopped by a shorter limit, is tried again."""
        try:
            runs = json.loads(self._path(cell).read_bytes())["runs"]
        except (FileNotFoundError, ValueError):
            return []
        return [
            run
            for run in runs[: cell.repeats]
            if run["status"] != CRASHED
            and (run["status"] != TIME_LIMIT or run["seconds"] >= cell.limit)
        ]

    def save(self, cell: Cell, runs: list[Measurement]) -> None:
        with replacing(self._path(cell)) as draft:
            draft.write_text(json.dumps({**_identity(cell), "runs": runs}), encoding="utf-8")

    def _path(self, cell: Cell) -> Path:
        key = hashlib.sha256(json.dumps(_identity(cell)).encode()).hexdigest()[:32]
        return self.folder / f"{key}.json"


def _identity(cell: Cell) -> dict[str, Any]:
    settings = {name: getattr(cell, name) for name in ("source", "rows", "method", "seed", "code")}
    return {"version": FORMAT_VERSION, "network": cell.network.digest, **settings}
