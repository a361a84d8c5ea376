"""From a target, such as a name or a command, to the function that does a task."""

import signal
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from copy import copy
from typing import Any

import networkx as nx

from pit_ref.algorithms.rules import Algorithm
from pit_ref.checking.command import CommandLine, Program
from pit_ref.checking.peers import BNLEARN, BNLEARN_SCRIPT, LIBRARIES, PEERS, load_library
from pit_ref.checking.puzzle import Routine
from pit_ref.checking.tasks import TASKS, Task
from pit_ref.checking.tasks.with_counts import PagFromCountsTask
from pit_ref.errors import InputError
from pit_ref.graphs.knowledge import Knowledge
from pit_ref.independence.custom import CustomTest, Independent
from pit_ref.independence.oracle import Oracle
from pit_ref.learning.catalogue import LEARNERS, OURS
from pit_ref.learning.learn import learn
from pit_ref.learning.score import SEARCHES
from pit_ref.loading import load_object

Target = str | CommandLine | Algorithm | Routine


class NotOffered(InputError):
    """The target does not do this task."""


class AlgorithmLearner:
    """An algorithm as a `learner(nodes, independent)`, with its routines for the other tasks."""

    def __init__(self, algorithm: Algorithm) -> None:
        self.algorithm = algorithm
        self.last_n_tests = 0

    def __call__(
        self, nodes: list[Any], independent: Independent, knowledge: Knowledge | None = None
    ) -> nx.DiGraph:
        result = learn(CustomTest(nodes, independent), self.algorithm, knowledge=knowledge)
        self.last_n_tests = result.n_tests + result.n_orientation_tests
        return result.to_networkx()

    @property
    def routines(self) -> dict[str, Routine]:
        if self.algorithm.allows_hidden:
            return {"pag": lambda *asked: learn(CustomTest(*asked), self.algorithm).marks}
        return {
            "pc": self,
            "knowledge": self,
            "data": lambda frame: learn(frame, self.algorithm, test="fisher-z").to_networkx(),
            "cpdag": lambda dag: learn(Oracle(dag), self.algorithm).to_networkx(),
        }


def load_target(target: Target, seconds: float) -> tuple[Routine, str]:
    """The `learner(nodes, independent)`, and what to call it in a report."""
    label = label_of(target)
    return load_routine(target, "pc", seconds), label


def label_of(target: Target) -> str:
    """It refuses an unknown name, and a library that is not installed. It runs no user's code."""
    if isinstance(target, CommandLine):
        return target.text
    if isinstance(target, Algorithm):
        return target.name
    if callable(target):
        return getattr(target, "__name__", type(target).__name__)
    if not isinstance(target, str):
        raise InputError(f"the learner must be a function or a name, not {type(target).__name__}")
    if (name := target.lower()) in LIBRARIES:
        return load_library(name)
    if name in OURS or name in SEARCHES:
        return name
    if all(target.rpartition(":")):
        return target
    raise InputError(
        f"unknown algorithm or library {target!r}; give file.py:function, module:function, or one "
        f"of {', '.join([*LEARNERS, *SEARCHES, *LIBRARIES])}"
    )


def is_program(target: Target) -> bool:
    return isinstance(target, CommandLine) or (
        isinstance(target, str) and target.lower() == BNLEARN
    )


def task_for(target: Target, name: str) -> Task:
    """The task in the form that this target can take."""
    task, peer = copy(TASKS[name]), PEERS.get(target.lower()) if isinstance(target, str) else None
    if is_program(target):  # Many languages, and bnlearn, treat a lone column as a special case.
        task.fewest_nodes = 2
    return PagFromCountsTask() if name == "pag" and peer and not peer.takes_oracle else task


def load_routine(target: Target, task: str, seconds: float, every_task: bool = False) -> Routine:
    """A user's module or program has `seconds` to load."""
    if is_program(target):
        words = (
            target.words if isinstance(target, CommandLine) else ["Rscript", str(BNLEARN_SCRIPT)]
        )
        with _time_limit(seconds, "the command has not printed `tasks`"):
            program = Program(words, TASKS[task])
        _require_offer(target, task, program.offers)
        return program
    found: Any = target
    if isinstance(target, str) and target.lower() in PEERS:
        routines = PEERS[target.lower()].routines
        _require_offer(target, task, routines)
        return routines[task]
    if isinstance(target, str) and (name := target.lower()) in SEARCHES:
        _require_offer(target, task, ["data"])
        return lambda frame: learn(frame, name).to_networkx()
    if isinstance(target, str):
        with _time_limit(seconds, "still loading"):
            found = OURS.get(target.lower()) or load_object(target)
    if isinstance(found, Algorithm):
        routines = AlgorithmLearner(found).routines
        _require_offer(target, task, routines)
        return routines[task]
    if not callable(found):
        raise InputError(f"{target} is {type(found).__name__}, not a function")
    if every_task:
        raise InputError("a function does one task: name it, in place of all")
    return found


def _require_offer(target: Target, task: str, offers: Collection[str]) -> None:
    if task not in offers:
        listed = ", ".join(offers) or "none"
        raise NotOffered(f"{label_of(target)} does not offer the task {task}; it offers {listed}")


@contextmanager
def _time_limit(seconds: float, complaint: str) -> Iterator[None]:
    """There is none without alarm signals, which reach only the main thread, and not on Windows."""

    def give_up(*_: Any) -> None:
        raise InputError(f"{complaint} after {seconds:g} s")

    if not hasattr(signal, "SIGALRM") or threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGALRM, give_up)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)
