"""Algorithms by name, a user's own among them, and the compiled form of each."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any, overload

from pit_ref.algorithms.fci import ABLATIONS, FCI_ALGORITHMS
from pit_ref.algorithms.rules import ALGORITHMS, Algorithm, Proposal, Rule, Turn, unblocked
from pit_ref.algorithms.skeleton import Search, find_skeleton
from pit_ref.compiling.foreign import foreign_callback
from pit_ref.compiling.kernel import Kernel, type_of
from pit_ref.errors import InputError, require_choice
from pit_ref.learning.examiner import Halted
from pit_ref.loading import described, load_object
from pit_ref.memory import TableFull
from pit_ref.sets import Graph, NodeSet, all_nodes, minus

Candidates = Callable[[Graph, int, int], NodeSet]

LEARNERS = ALGORITHMS | FCI_ALGORITHMS  # Those offered to users
OURS = LEARNERS | ABLATIONS

_kernel = cache(Kernel)


@overload
def algorithm(
    candidates: Candidates, *, stable: bool = False, name: str | None = None
) -> Algorithm: ...
@overload
def algorithm(*, search: Callable[[Search], None], name: str | None = None) -> Algorithm: ...
@overload
def algorithm(
    *, stable: bool = False, name: str | None = None
) -> Callable[[Candidates], Algorithm]: ...
def algorithm(
    candidates: Candidates | None = None,
    *,
    search: Callable[[Search], None] | None = None,
    stable: bool = False,
    name: str | None = None,
) -> Any:
    """An algorithm of your own, which goes wherever an algorithm's name goes.

    candidates: `f(graph, x, y)`, the nodes from which line 7 draws its sets. `graph[v]` holds v's
        neighbours, as a bit mask: see `pit_ref.sets`. x and y are left out of the answer.
    search: `f(search)`, in place of the whole loop. See `Search`.
    stable: propose from the graph as it was when the level began.

    >>> import networkx as nx, pit_ref
    >>> common = algorithm(lambda graph, x, y: graph[x] & graph[y], name="common")
    >>> pit_ref.learn(pit_ref.Oracle(nx.DiGraph(["AB", "BC"])), common).sepsets["A", "C"]
    frozenset({'B'})
    """
    function = candidates if search is None else search
    if function is None:
        return partial(algorithm, stable=stable, name=name)
    if not callable(function):
        raise InputError(f"an algorithm is made from a function, not {type(function).__name__}")
    if search and (candidates or stable):
        raise InputError("a search of your own replaces the loop: it takes no candidates or stable")
    if name is None:
        name = getattr(function, "__name__", "algorithm").strip("<>") + "-stable" * bool(stable)
    elif not isinstance(name, str) or not name or name in OURS:
        raise InputError(f"an algorithm's name must be text, and not one of ours: {name!r}")
    name += "-own" * (name in OURS)
    if search:
        return Algorithm(name, ALGORITHMS["pit"].rule, notation=(search,), search=search)
    rule = Rule(_proposing(function), reads_paths=False, seeks_parents=False)
    return Algorithm(name, rule, bool(stable), notation=(function,))


def _proposing(candidates: Any) -> Callable[[Turn], Proposal]:
    def propose(turn: Turn) -> Proposal:
        graph, x, y = turn.graph, turn.x, turn.y
        return unblocked(graph, candidates(graph, x, y) & minus(minus(all_nodes(graph), x), y))

    return propose


def algorithm_named(name: str | Algorithm) -> Algorithm:
    """One of ours, or a user's as FILE.py:NAME or MODULE:NAME."""
    if isinstance(name, Algorithm):
        return name
    if isinstance(name, str) and ":" not in name:
        require_choice("algorithm", name, OURS if name in OURS else LEARNERS)
        return OURS[name]
    found = load_object(name) if isinstance(name, str) else name
    if not isinstance(found, Algorithm):
        label = getattr(name, "__name__", name)
        raise InputError(f"{label} is not an algorithm: make one with pit_ref.algorithm(...)")
    return found


def is_ours(algorithm: Algorithm) -> bool:
    return OURS.get(algorithm.name) is algorithm


def compiled_rule(algorithm: Algorithm, graph: Any) -> Rule:
    """For graphs of this kind. Raises `NotCompilable`, as does `compiled_search`."""
    nodes, propose = type_of(graph).dtype, algorithm.rule.propose
    turn = Turn(graph, 0, 0, 0, nodes, nodes)
    if is_ours(algorithm) or algorithm.search:
        return algorithm.rule._replace(propose=_kernel(propose).callback_for(turn))
    return algorithm.rule._replace(propose=foreign_callback(propose, turn))


def compiled_search(algorithm: Algorithm, search: Search) -> Any:
    if algorithm.search:
        return foreign_callback(algorithm.search, search)
    return _kernel(find_skeleton).callback_for(search)


def interpreted_note(algorithm: Algorithm, reason: Exception) -> str:
    return f"{algorithm} ran as plain Python, since numba cannot compile it: {reason}"


class FaultyAlgorithm(InputError):
    """A user's algorithm raised an exception."""


@contextmanager
def blaming(algorithm: Algorithm) -> Iterator[None]:
    try:
        yield
    except (Halted, TableFull, InputError, MemoryError):
        raise
    except Exception as error:
        if is_ours(algorithm):
            raise
        raise FaultyAlgorithm(f"the algorithm {algorithm} raised {described(error)}") from error
