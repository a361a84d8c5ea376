"""`check`: anyone's code against the truth, within a budget."""

import contextlib
import math
import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral, Real
from typing import Any

import networkx as nx
import psutil

from pit_ref.checking.answers import Answers
from pit_ref.checking.budget import Schedule
from pit_ref.checking.command import CommandLine
from pit_ref.checking.diagnosis import diagnosed
from pit_ref.checking.interpreter import call_with_hash_seed
from pit_ref.checking.names import NAMINGS
from pit_ref.checking.peers import LIBRARIES
from pit_ref.checking.puzzle import Puzzle, Unfit
from pit_ref.checking.report import Report
from pit_ref.checking.sandbox import Sandbox
from pit_ref.checking.streams import all_streams
from pit_ref.checking.survey import Survey
from pit_ref.checking.targets import (
    NotOffered,
    Target,
    is_program,
    label_of,
    load_routine,
    task_for,
)
from pit_ref.checking.tasks import TASKS, Task
from pit_ref.checking.trial import Trial
from pit_ref.errors import InputError, require_choice
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.pag import hidden_last

HASH_SEEDS = 2**32
SPOILT = (
    "The search ended early. After a slow run was cut short, even a new process failed on a DAG "
    "that had passed, so the code relies on something that the check cannot restart."
)


@dataclass(frozen=True)
class CheckOptions:
    """The arguments of `check`, validated and with their defaults filled in."""

    task: str
    seconds: float
    seed: int
    names: str
    order_independent: str | None
    reference: Target | None
    own_puzzles: list[Puzzle]
    patience: float
    keep_going: bool
    fork: bool


def check(
    learner: Target | None = None,
    *,
    task: str = "pc",
    command: str | None = None,
    seconds: float = 30,
    seed: int = 0,
    names: str = "any",
    order_independent: bool | str = False,
    no_more_tests_than: Target | None = None,
    dags: Iterable[nx.DiGraph] = (),
    patience: float | None = None,
    keep_going: bool | None = None,
) -> Any:
    """Look for a DAG on which the code is wrong. Returns a `Report`, or a `Survey` for "all".

    learner: a function, an algorithm, or a target's name as for `pit check`.
    task: what the function takes and must return; or "all", for each task that the target offers.
        "pc": `f(nodes, independent)`, the CPDAG.
        "knowledge": `f(nodes, independent, knowledge)`, the arrows of each fitting DAG.
        "pag": `f(nodes, independent)` with some nodes hidden, the PAG as {(a, b): the mark at b}.
        "data": `f(frame)`, the CPDAG.
        "cpdag": `f(dag)`, its CPDAG.
        "extension": `f(cpdag)`, a DAG of that class.
        "d-separation": `f(dag, x, y, given)`, a bool.
    command: in place of the learner, a program that speaks the protocol of docs/check.md.
    seconds: the budget of each task's search. Shrinking a failure, or confirming a hang, is extra.
    names: "any", "integers", "text", "words" of ASCII letters, or "positions" for 0..n-1 in order.
    order_independent: also require the same "graph" (or True), or the same "skeleton", in every
        node order when the test lies.
    no_more_tests_than: also require no more tests than this algorithm or learner makes.
    dags: DAGs to try first, under their own names and in their own node order.
    patience: how long the code may go without returning or asking something new; 5 to 10 s,
        according to the budget, by default.
    keep_going: look for other kinds of fault after the first. By default a function or an algorithm
        stops there, and a name or a command goes on.

    >>> report = check(lambda dag: dag, task="cpdag")
    >>> report.verdict, report.fault.kind, len(report.counterexample)
    ('refuted', 'wrong arrow', 2)
    """
    if (learner is None) == (command is None):
        raise InputError("give either a target or a command")
    target: Any = learner if command is None else CommandLine(command)
    require_choice("task", task, [*TASKS, "all"])
    _require_seconds("seconds", seconds)
    patience = min(max(seconds / 3, 5), 10) if patience is None else patience
    _require_seconds("patience", patience)
    if not (isinstance(seed, Integral) and seed >= 0):
        raise InputError(f"the seed must be a whole number of at least 0, not {seed!r}")
    require_choice("kind of names", names, NAMINGS)
    invariant = "graph" if order_independent is True else order_independent or None
    if invariant:
        require_choice("kind of order independence", invariant, ("graph", "skeleton"))
    dags = list(dags)
    if task != "pc" and (invariant or no_more_tests_than is not None):
        raise InputError("order independence and the number of tests are checked in the task pc")
    if task == "all" and dags:
        raise InputError("given DAGs are tried on one task, not on all")

    is_named = isinstance(target, str | CommandLine)
    can_be_pickled = is_named and isinstance(no_more_tests_than, str | None)
    if not (can_be_pickled or hasattr(os, "fork")):
        raise InputError('this system has no fork, so name the function, as "module:function"')
    options = CheckOptions(
        task,
        seconds,
        int(seed),
        "words" if is_program(target) else names,
        invariant,
        no_more_tests_than,
        [_own_puzzle(task_for(target, task), dag) for dag in dags],
        patience,
        is_named if keep_going is None else keep_going,
        hasattr(os, "fork"),
    )
    if not can_be_pickled:
        return _check_tasks(target, options)
    hash_seed = _hash_seed()
    hash_seed = options.seed % HASH_SEEDS if hash_seed is None else hash_seed
    return call_with_hash_seed(hash_seed, _check_tasks, target, options)


def _require_seconds(name: str, value: Any) -> None:
    if not (isinstance(value, Real) and 0 < float(value) < math.inf):
        raise InputError(f"{name} must be a positive number, not {value!r}")


def _hash_seed() -> int | None:
    setting = os.environ.get("PYTHONHASHSEED", "")
    return int(setting) if setting.isdecimal() else None


def _own_puzzle(task: Task, graph: nx.DiGraph) -> Puzzle:
    dag, names = Dag.from_networkx(graph), list(graph)
    hidden = [name for name, is_hidden in graph.nodes(data="hidden") if is_hidden]
    hidden += graph.graph.get("hidden", [])
    order, n = hidden_last(names, hidden if task.has_hidden_nodes else [])
    puzzle = Puzzle(dag.reordered(order), tuple(names[v] for v in order), n_hidden=dag.n - n)
    try:
        index = {name: v for v, name in enumerate(puzzle.names)}
        puzzle = replace(puzzle, extras=task.read_extras(graph.graph, index))
    except (KeyError, TypeError, ValueError) as error:
        reason = f"{error} is unknown or missing" if isinstance(error, KeyError) else error
        raise InputError(f"a given DAG does not suit the task {task.name}: {reason}") from None
    try:
        if puzzle.n < task.fewest_nodes:
            raise Unfit("it has too few nodes")
        task.truth(puzzle)
        task.arguments(puzzle, Answers(puzzle, 0))
    except Unfit as error:
        raise InputError(f"a given DAG cannot be tried: {str(error) or task.why_skipped}") from None
    return puzzle


def _check_tasks(target: Target, options: CheckOptions) -> Report | Survey:
    label = label_of(target)
    if options.reference is not None:
        label_of(options.reference)
    if options.task != "all":
        return _check(target, label, task_for(target, options.task), options)
    reports = []
    for task in TASKS:
        with contextlib.suppress(NotOffered):
            reports.append(_check(target, label, task_for(target, task), options))
    if not reports:
        raise InputError(f"{label} offers none of the tasks {', '.join(TASKS)}")
    return Survey(reports)


def _check(target: Target, label: str, task: Task, options: CheckOptions) -> Report:
    # A function may talk to a process that its caller started. The check cannot restart that one,
    # so it gives such a function far longer to finish what it is saying.
    may_share = callable(target) and psutil.Process().children()
    grace = 6 * options.patience if may_share else 0.25
    sandbox = Sandbox(partial(_load_trial, target, task, options), options.fork, grace)
    namings = NAMINGS[options.names]
    streams = all_streams(task, options.seed, namings, bool(options.order_independent))
    schedule = Schedule(sandbox, task, streams, options.seconds, options.patience)
    settings = options.seed, options.seconds, _hash_seed()
    blank = Report(label, task, "inconclusive", schedule.coverage, *settings)
    library = target.lower() if isinstance(target, str) and target.lower() in LIBRARIES else None
    findings = []
    try:
        for failure in schedule.failures(options.own_puzzles):
            finding: Any = diagnosed(blank, schedule, failure, namings, library)
            findings.append(finding)
            schedule.reported.add(finding.fault.kind)
            if not options.keep_going or finding.fault.kind == "nondeterminism":
                break
    finally:
        sandbox.stop()
    if findings:
        return replace(findings[0], further=findings[1:])
    verdict = "holds" if schedule.covered_enough else "inconclusive"
    return replace(
        blank, verdict=verdict, printed=schedule.printed, notes=[SPOILT] * schedule.spoilt
    )


def _load_trial(target: Target, task: Task, options: CheckOptions) -> Trial:
    """This runs in the sandbox, so that whatever the target starts is restarted with it."""
    seconds = 6 * options.patience
    routine = load_routine(target, task.name, seconds, every_task=options.task == "all")
    reference = (
        None if options.reference is None else load_routine(options.reference, task.name, seconds)
    )
    return Trial(task, routine, NAMINGS[options.names][0], options.order_independent, reference)
