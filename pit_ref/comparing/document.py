"""The outcome of a comparison, as plain data. docs/compare.md lists the keys."""

from statistics import geometric_mean
from typing import Any

import numpy as np

from pit_ref.comparing.match import Match
from pit_ref.comparing.rivals import CALLS, CORRECT, DISTINCT, LARGEST
from pit_ref.comparing.scorecard import BEST, WORST, Extreme, Scorecard, ratio
from pit_ref.graphs.dag import Dag
from pit_ref.harness import census

VERSION = 1

Document = dict[str, Any]


def document_of(
    match: Match,
    settings: Document,
    rounds: int,
    cards: dict[int, Scorecard],
    dags: dict[str, Dag],
    runs: dict[tuple[int, Dag], np.ndarray],
    notes: list[str],
) -> Document:
    effort = match.effort
    networks: list[Document] = [
        {"name": name, "nodes": dag.n, "runs": [_run(runs.get((side, dag))) for side in (0, 1)]}
        for name, dag in dags.items()
    ]
    sizes = [*range(1, effort.swept + 1), *effort.sizes]
    shards = census.shards(effort.swept)
    return {
        "version": VERSION,
        "settings": settings,
        "learners": [_learner(match, side, cards, networks) for side in (0, 1)],
        "rounds": rounds,
        "sizes": [
            _size(n, cards[n], sum(shard.classes for shard in shards if shard.n == n) or None)
            for n in sizes[1:]  # One node leaves nothing to ask.
        ],
        "networks": networks,
        "networks_mean": _means([network["runs"] for network in networks]),
        "notes": [*notes, *(note for rival in match.rivals for note in sorted(rival.notes))],
    }


def _learner(
    match: Match, side: int, cards: dict[int, Scorecard], networks: list[Document]
) -> Document:
    statuses = [(network["name"], network["runs"][side]["status"]) for network in networks]
    failed = [name for name, status in statuses if status == "wrong"]
    witnesses = [_typed(c.wrong_on[side]) for _, c in sorted(cards.items()) if side in c.wrong_on]
    finished = sum(card.tried - int(card.unfinished[side]) for card in cards.values())
    return {
        "name": match.rivals[side].label,
        "compiled": match.rivals[side].compiled,
        "runs": finished + sum(status in ("right", "wrong") for _, status in statuses),
        "wrong": sum(int(card.wrong[side]) for card in cards.values()) + len(failed),
        "wrong_on": next(iter(witnesses + failed), None),
    }


def _size(n: int, card: Scorecard, classes: int | None) -> Document:
    wins, ties, losses = card.outcomes.tolist()
    return {
        "nodes": n,
        "classes": classes,
        "dags": wins + ties + losses,
        "calls": card.calls.tolist(),
        "distinct": card.distinct.tolist(),
        "wins": wins,
        "ties": ties,
        "losses": losses,
        "tried": card.tried,
        "too_costly": card.unfinished.tolist(),
        "largest_set": card.largest.tolist(),
        "best": _extreme(card.extremes.get(BEST)),
        "worst": _extreme(card.extremes.get(WORST)),
    }


def _extreme(found: Extreme | None) -> Document | None:
    return {"dag": _typed(found.dag), "questions": list(found.questions)} if found else None


def _typed(dag: Dag) -> str:
    """As `pit explain` reads it.

    >>> _typed(Dag.from_edges(4, [(0, 3), (2, 3)]))
    '0>3 2>3 1'
    """
    lone = [str(v) for v in range(dag.n) if not dag.skeleton[v]]
    return " ".join([str(dag), *lone] if dag.edges else lone)


def _run(costs: np.ndarray | None) -> Document:
    if costs is None or costs[CALLS] < 0:
        return {"status": "out of time" if costs is None else "too costly"}
    calls, distinct, largest = costs[[CALLS, DISTINCT, LARGEST]].tolist()
    status = "right" if costs[CORRECT] else "wrong"
    return {"status": status, "calls": calls, "distinct": distinct, "largest_set": largest}


def _means(pairs: list[list[Document]]) -> Document | None:
    """The geometric means of A ÷ B, over the networks on which both asked and were right."""
    both = [pair for pair in pairs if all(r["status"] == "right" and r["distinct"] for r in pair)]
    if not both:
        return None
    ratios = {cost: [ratio(a[cost], b[cost]) for a, b in both] for cost in ("calls", "distinct")}
    return {"networks": len(both), **{cost: geometric_mean(r) for cost, r in ratios.items()}}
