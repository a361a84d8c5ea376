"""`check`: any learner against an exact oracle, within a budget."""

import math
import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any

import networkx as nx

from pit_ref.checking.budget import Search
from pit_ref.checking.case import Case, Learner, Outcome
from pit_ref.checking.faults import expected_arcs
from pit_ref.checking.interpreter import call_with_hash_seed
from pit_ref.checking.names import NAMINGS
from pit_ref.checking.reduction import Reduction
from pit_ref.checking.report import Report
from pit_ref.checking.reproduction import note_on_names, unsteadiness
from pit_ref.checking.sandbox import Sandbox
from pit_ref.checking.streams import all_streams
from pit_ref.checking.targets import load_target
from pit_ref.checking.trial import Trial
from pit_ref.errors import InputError, require_choice
from pit_ref.graphs.dag import Dag
from pit_ref.learning.catalogue import algorithm_named

HASH_SEEDS = 2**32


@dataclass(frozen=True)
class Options:
    seconds: float
    seed: int
    names: str
    order_independent: str | None
    reference: str | Learner | None
    own_cases: list[Case]
    patience: float


def check(
    learner: Learner | str,
    *,
    seconds: float = 30,
    seed: int = 0,
    names: str = "any",
    order_independent: bool | str = False,
    no_more_tests_than: Learner | str | None = None,
    dags: Iterable[nx.DiGraph] = (),
    patience: float | None = None,
) -> Report:
    """Look for a DAG on which `learner(nodes, independent)` does not return the CPDAG.

    learner: a function, or a target as for `pit check`, which is loaded in a new interpreter.
    seconds: the budget of the search. Shrinking a failure, or confirming a hang, comes on top.
    names: the node names to use: "any", "integers", "text", or "positions" for 0..n-1 in order.
    order_independent: also require the same "graph" (or True), or the same "skeleton", in every
        node order when the test lies.
    no_more_tests_than: also require no more tests than this algorithm or learner makes.
    dags: DAGs to try first, under their own names and in their own node order.
    patience: how long the learner may go without returning or asking something new; 5 to 10 s,
        according to the budget, by default.
    """
    _require_seconds("seconds", seconds)
    patience = min(max(seconds / 3, 5), 10) if patience is None else patience
    _require_seconds("patience", patience)
    if not (isinstance(seed, Integral) and seed >= 0):
        raise InputError(f"the seed must be a whole number of at least 0, not {seed!r}")
    require_choice("kind of names", names, NAMINGS)
    invariant = "graph" if order_independent is True else order_independent or None
    if invariant:
        require_choice("kind of order independence", invariant, ("graph", "skeleton"))
    if not (no_more_tests_than is None or callable(no_more_tests_than)):
        algorithm_named(no_more_tests_than)
    own = [Case(Dag.from_networkx(dag), tuple(dag)) for dag in dags]
    options = Options(seconds, int(seed), names, invariant, no_more_tests_than, own, patience)

    if callable(learner):
        return _check(learner, getattr(learner, "__name__", type(learner).__name__), options)
    if not isinstance(learner, str):
        raise InputError(f"the learner must be a function or a name, not {type(learner).__name__}")
    if callable(no_more_tests_than):
        raise InputError("with a named learner, the reference must be an algorithm's name")
    hash_seed = _hash_seed()
    hash_seed = options.seed % HASH_SEEDS if hash_seed is None else hash_seed
    return call_with_hash_seed(hash_seed, _check_target, learner, options)


def _require_seconds(name: str, value: Any) -> None:
    if not (isinstance(value, Real) and 0 < float(value) < math.inf):
        raise InputError(f"{name} must be a positive number, not {value!r}")


def _hash_seed() -> int | None:
    setting = os.environ.get("PYTHONHASHSEED", "")
    return int(setting) if setting.isdecimal() else None


def _check_target(target: str, options: Options) -> Report:
    return _check(*load_target(target, 6 * options.patience), options)


def _check(learner: Learner, label: str, options: Options) -> Report:
    sandbox = Sandbox(Trial(learner, options.order_independent, options.reference))
    streams = all_streams(options.seed, NAMINGS[options.names], bool(options.order_independent))
    search = Search(sandbox, streams, options.seconds, options.patience)
    try:
        failure = search.run(options.own_cases)
        verdict = "refuted" if failure else "holds" if search.covered_enough else "inconclusive"
        settings = options.seed, options.seconds, _hash_seed()
        printed = sandbox.printed.decode(errors="replace")
        report = Report(label, verdict, search.coverage, *settings, printed)
        return _with_failure(report, sandbox, *failure, options) if failure else report
    finally:
        sandbox.stop()


def _with_failure(
    report: Report, sandbox: Sandbox, case: Case, outcome: Outcome, options: Options
) -> Report:
    namings = NAMINGS[options.names]
    reduction = Reduction(sandbox, case, outcome, namings)
    reduction.run(max(options.seconds / 4, 3))
    case, outcome = reduction.case, reduction.outcome
    notes = [] if reduction.finished else ["Shrinking ran out of time: a smaller DAG may fail too."]

    fault = outcome.fault
    if outcome.status == "wrong":
        if unsteady := unsteadiness(sandbox, case, outcome):
            fault = unsteady
        elif not case.other_order and (note := note_on_names(sandbox, case, namings)):
            notes.append(note)
    if report.hash_seed is None and notes and not all(isinstance(v, int) for v in case.names):
        notes.append(
            "Text hashes differently in each process. If the failure does not recur, set "
            "PYTHONHASHSEED and check again."
        )

    def named(arcs: Any) -> nx.DiGraph:
        return Dag(arcs).to_networkx(case.names)

    return replace(
        report,
        fault=fault,
        counterexample=named(case.dag.parents),
        expected=None if case.other_order else named(expected_arcs(case.dag)),
        learned=None if outcome.arcs is None else named(outcome.arcs),
        other_order=list(case.other_order) if case.other_order else None,
        lies=list(case.lies),
        notes=notes,
    )
