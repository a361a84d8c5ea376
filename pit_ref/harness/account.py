"""One example through the public `learn`: whether it is a counterexample, and in what way."""

import json
from typing import Any, NamedTuple

import networkx as nx

from pit_ref.graphs.comparison import Flaw, Link, cpdag_of, flaws, pag_of
from pit_ref.graphs.knowledge import Knowledge
from pit_ref.harness.batches import Batch, result_of
from pit_ref.harness.case import Case, Undecided
from pit_ref.harness.claim import Claim
from pit_ref.harness.problem import Problem
from pit_ref.harness.runs import Setup
from pit_ref.wording import counted, joined

_COUNTS = {"n_tests": "test", "n_distinct_tests": "distinct question", "conflicts": "conflict"}


class Account(NamedTuple):
    example: Any  # A `Problem`, or a JSON value
    difference: str
    runs: tuple[Setup, ...]  # Those that the predicate read

    @property
    def algorithm_names(self) -> list[str]:
        return [*dict.fromkeys(run.algorithm.name for run in self.runs)]


def account_of(claim: Claim, example: Any) -> Account | None:
    """None unless the example meets the hypothesis and fails the predicate."""
    if claim.about == "values":
        answer = claim.holds_on(example) if claim.applies_to(example) else True
        return None if answer is True else Account(example, answer or "the predicate is false", ())
    batch = Batch(example.n, 1, lambda row: example)
    hypothesis, case = (Case(batch, 0, claim.about == "knowledge", example) for _ in range(2))
    try:
        answer = claim.holds_on(case) if claim.applies_to(hypothesis) else True
    except Undecided:
        return None
    if answer is True:
        return None
    read = {column: value for column, value in case._reads.items() if isinstance(column, tuple)}
    runs = tuple(dict.fromkeys(setup for setup, _ in read))
    facts = dict.fromkeys(_fact(example, *column, value) for column, value in read.items())
    parts = [answer, *facts] if isinstance(answer, str) else facts
    return Account(example, "; ".join(parts) or "the predicate is false", runs)


def _fact(problem: Problem, setup: Setup, name: str, value: int) -> str:
    who = setup.algorithm.name
    if problem.knowledge:
        who += " with the knowledge" if setup.informed else " without it"
    if name in _COUNTS:
        return (
            f"{who} {'finds' if name == 'conflicts' else 'needs'} {counted(value, _COUNTS[name])}"
        )
    if name == "largest_set":
        return f"{who} conditions on up to {counted(value, 'node')}"
    if name == "needed_rule_4":
        return f"{who} {'needs' if value else 'does not need'} rule 4"
    if setup.algorithm.allows_hidden or problem.n_hidden:
        expected = pag_of(problem.graph, problem.hidden)
    else:
        expected = cpdag_of(problem.graph, problem.knowledge if setup.informed else None)
    found = flaws(expected, result_of(problem, setup).to_networkx())
    # An error in the skeleton explains any in the arrows.
    wrong = [item for item in found.items() if item[1] is not Flaw.MISDIRECTED] or list(
        found.items()
    )
    told = [_flaw(link, flaw, expected) for link, flaw in wrong]
    more = f" and {len(told) - 4} more" if len(told) > 4 else ""
    return f"{who} {', '.join(told[:4])}{more}" if told else f"{who} is correct"


def _flaw(link: Link, flaw: Flaw, expected: nx.DiGraph) -> str:
    ends: Any = link[:2]
    edge = joined(min(ends), max(ends)).replace(" ", "")
    if flaw is Flaw.MISDIRECTED and nx.get_edge_attributes(expected, "mark"):
        due = (expected.edges[arc]["mark"] for arc in (ends[::-1], ends))
        return f"draws {link} in place of {link._replace(marks=''.join(due))}"
    if flaw is Flaw.MISDIRECTED:
        arrow = str(link).replace(" ", "")
        return f"draws the wrong arrow {arrow}" if link.directed else f"misses the arrow on {edge}"
    return f"loses the edge {edge}" if flaw is Flaw.LOST else f"keeps the false edge {edge}"


def accepted(claim: Claim, stored: Any) -> Any:
    """An example as it is drawn, stored or pasted, in the form that is judged."""
    if claim.about == "values":
        return stored
    problem = Problem.of(stored)
    if claim.about == "hidden":
        return problem._replace(knowledge=None)
    if claim.about == "dags":
        return Problem(problem.dag)
    return problem if problem.knowledge else Problem(problem.dag, Knowledge())


def to_json(example: Any) -> Any:
    return example.to_json() if isinstance(example, Problem) else example


def size_of(example: Any) -> tuple[int, ...]:
    return example.size() if isinstance(example, Problem) else (len(json.dumps(example)),)
