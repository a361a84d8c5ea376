"""The grid of networks, sample sizes and methods, and running what is left of it."""

import logging
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import product
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from tqdm import tqdm

from pit_ref.cluster import completed
from pit_ref.compiling.jit import CORES
from pit_ref.errors import InputError, require_choice
from pit_ref.experiments.cells import FORMAT_VERSION, Cell, Job, Measurement, Store, code_version
from pit_ref.experiments.gaussian_network import GaussianNetwork
from pit_ref.experiments.growth import family_members
from pit_ref.experiments.hiding import PartlyHidden, hidden_in
from pit_ref.experiments.methods import (
    DISCRETE_METHODS,
    GAUSSIAN_METHODS,
    METHODS,
    PAG_METHODS,
    Andrey,
    LocalSearch,
    Method,
    method_named,
    takes_oracle,
)
from pit_ref.experiments.metrics import Comparison, MarkComparison
from pit_ref.experiments.networks import INSTALL, Network, load_network
from pit_ref.independence.data import MIN_ROWS
from pit_ref.loading import load_module
from pit_ref.wording import counted, shown

MAX_VALUES = 2 * 10**9  # In one sample
MAX_LIMIT = 10**7  # Seconds: over eight times the paper's longest wait
RENAME = "give yours another with pit_ref.algorithm(..., name=...)"

COLUMNS = [
    *("version", "source", "network", "nodes", "rows", "method", "seed", "status", "seconds"),
    *("cut_short", "tests", "distinct_tests", "orientation_tests", "too_little_data"),
    *("mean_size", "largest_size", *Comparison._fields, "exact_fits", "score_gain"),
    *("hidden", *(name for name in MarkComparison._fields if name not in Comparison._fields)),
]

log = logging.getLogger("pit_ref")


class Entrant(NamedTuple):
    """A method in the grid. `Cell` explains the last two fields."""

    name: str
    method: Method
    recipe: str
    code: str


@dataclass(frozen=True)
class Grid:
    networks: Sequence[str]  # Names or BIF files
    rows: Sequence[int]
    repeats: int
    limit: float  # Seconds for each cell
    methods: Sequence[str] = ()  # Names or FILE.py:NAME. By default, all that suit the networks
    seed: int = 0
    growth: bool = False  # Add the families of Table 1.
    hidden: float | None = None  # The share of each network's nodes to leave out of its samples

    def __post_init__(self) -> None:
        for name, value, least in (
            ("rows", min(self.rows), MIN_ROWS),
            ("repeats", self.repeats, 1),
            ("the seed", self.seed, 0),
        ):
            if value < least:
                raise InputError(f"{name} must be at least {least}, not {value}")
        if not 0 < self.limit <= MAX_LIMIT:
            raise InputError(f"the time limit must be above 0 and at most {MAX_LIMIT:,} seconds")
        if self.hidden is not None and not 0 < self.hidden < 1:
            raise InputError(f"the share of hidden nodes lies between 0 and 1, not {self.hidden:g}")

    def cells(self) -> list[Cell]:
        networks: list[Any] = self._networks()
        entrants = self._entrants(networks)
        if self.hidden:
            networks = [PartlyHidden(network, self.hidden, self.seed) for network in networks]
        exact = [entrant for entrant in entrants if takes_oracle(entrant.method)]
        # Table 1 is about PC and PIT. Whoever adds an algorithm will want its curve too.
        curves = [e for e in exact if e.name in ("pc", "pit") or e.name not in METHODS]
        places = [
            *product(["data"], networks, sorted(set(self.rows)), entrants),
            *product(["oracle"], networks, [0], exact),
            *product(["growth"], family_members() if self.growth else [], [0], curves),
        ]
        return [self._cell(*place) for place in places]

    def _cell(self, source: str, network: object, rows: int, entrant: Entrant) -> Cell:
        seed, repeats = (self.seed, self.repeats) if rows else (0, 1)
        name, _, recipe, code = entrant
        return Cell(source, network, rows, name, seed, repeats, self.limit, code, recipe)

    def _entrants(self, networks: list[Network | GaussianNetwork]) -> list[Entrant]:
        gaussian = [network.name for network in networks if isinstance(network, GaussianNetwork)]
        if 0 < len(gaussian) < len(networks):
            raise InputError(f"{gaussian[0]} is Gaussian: run it apart from the discrete networks")
        kind, suited = (
            ("Gaussian", GAUSSIAN_METHODS) if gaussian else ("discrete", DISCRETE_METHODS)
        )
        if self.hidden:
            kind, suited = "partly hidden", PAG_METHODS
        named: dict[str, Entrant] = {}
        for text in self.methods or suited:
            if gaussian or self.hidden or text in METHODS:
                require_choice(f"method for a {kind} network", text, suited | PAG_METHODS)
            entrant = _entrant(text)
            if named.setdefault(entrant.name, entrant).recipe != entrant.recipe:
                raise InputError(f"two methods are called {shown(entrant.name)}: {RENAME}")
        return [named[name] for name in dict.fromkeys([*suited, *named]) if name in named]

    def _networks(self) -> list[Network | GaussianNetwork]:
        named: dict[str, Network | GaussianNetwork] = {}
        for network in map(load_network, self.networks):
            if named.setdefault(network.name, network).digest != network.digest:
                raise InputError(f"two different files are called {network.name}: rename one")
            if len(network.dag) * max(self.rows) > MAX_VALUES:
                raise InputError(f"a sample of {network.name} would exceed {MAX_VALUES:,} values")
        return list(named.values())


def run_grid(
    grid: Grid, folder: Path, jobs: int | None = None, scheduler: str | None = None
) -> pd.DataFrame:
    """A row for each run. Each cell is saved under `folder` as it ends, and never run again."""
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs must be at least 1, not {jobs}")
    cells, store = grid.cells(), Store(folder / "cells")
    try:
        store.folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {folder}: {error.strerror}") from None

    runs = {_place(cell): store.load(cell) for cell in cells}
    due = [(cell, runs[_place(cell)]) for cell in cells if cell.wants_more(runs[_place(cell)])]
    due.sort(key=lambda job: (job[0].rows, len(job[0].network.dag)), reverse=True)
    log.info("Cells already in %s: %d of %d.", folder, len(cells) - len(due), len(cells))
    if foreign := store.count_foreign(cells):
        log.info("Left intact and unused: %s made by other code.", counted(foreign, "saved cell"))
    if due:
        with closing(_finished(due, jobs or CORES, scheduler)) as finished:
            for cell, its_runs in tqdm(finished, total=len(due), unit="cell", disable=None):
                store.save(cell, its_runs)
                runs[_place(cell)] = its_runs
    rows = [_row(cell, run) for cell in cells for run in runs[_place(cell)]]
    return pd.DataFrame(rows, columns=COLUMNS)


def _entrant(text: str) -> Entrant:
    name, method = method_named(text)
    if isinstance(method, LocalSearch) and not find_spec("pyagrum"):
        raise InputError(f"{name} needs pyAgrum: {INSTALL}")
    if isinstance(method, Andrey) and not find_spec("andrey"):
        raise InputError(f"{name} needs andrey-core: {INSTALL}")
    if name != text and name in METHODS:  # Its runs would be judged as those of our method.
        raise InputError(f"{text} has the name of the built-in {name}: {RENAME}")
    place, _, attribute = text.rpartition(":")
    recipe = f"{load_module(place).__file__}:{attribute}" if place else text
    return Entrant(name, method, recipe, code_version(recipe))


def _finished(due: list[Job], jobs: int, scheduler: str | None) -> Generator[Job]:
    if not find_spec("pebble"):
        raise InputError(f"the experiments need Pebble: {INSTALL}")
    from pit_ref.experiments.pool import Pool, finish_on_cluster

    if scheduler:
        yield from (job for _, job in completed(finish_on_cluster, due, scheduler))
    else:
        # A ThreadPool, unlike an executor, leaves without waiting for a run.
        with closing(Pool()) as pool, ThreadPool(min(jobs, len(due))) as threads:
            yield from threads.imap_unordered(pool.finish, due)


def _place(cell: Cell) -> tuple[str, str, int, int, str]:
    return cell.source, cell.network.name, len(cell.network.dag), cell.rows, cell.method


def _row(cell: Cell, run: Measurement) -> Measurement:
    place = dict(zip(COLUMNS, (FORMAT_VERSION, *_place(cell)), strict=False))
    return place | {"hidden": " ".join(hidden_in(cell.network)) or None} | run
