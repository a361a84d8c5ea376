"""The result of a check, as an object, as text and as JSON."""

from dataclasses import dataclass, field
from textwrap import fill, indent
from typing import Any

import networkx as nx

from pit_ref.checking.budget import Coverage
from pit_ref.checking.case import Fault, Lie
from pit_ref.checking.streams import REQUIRED_NODES

VERSION = 1


@dataclass(frozen=True, repr=False)
class Report:
    """True only if the verdict is `holds`."""

    learner: str
    verdict: str  # "holds", "refuted" or "inconclusive"
    coverage: Coverage
    seed: int
    seconds: float
    hash_seed: int | None  # PYTHONHASHSEED, or None if the process drew its own
    printed: str  # The start of what the learner wrote to stdout and stderr
    fault: Fault | None = None
    counterexample: nx.DiGraph | None = None  # Its nodes are in the order that fails.
    expected: nx.DiGraph | None = None  # Its CPDAG
    learned: nx.DiGraph | None = None  # None if the learner returned no graph on those nodes
    other_order: list[Any] | None = None
    lies: list[Lie] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def assert_holds(self) -> None:
        """Fail a test with the whole report, unless the verdict is `holds`."""
        __tracebackhide__ = True
        if not self:
            raise AssertionError(str(self))

    def __bool__(self) -> bool:
        return self.verdict == "holds"

    def to_json(self) -> dict[str, Any]:
        return {
            "version": VERSION,
            "learner": self.learner,
            "verdict": self.verdict,
            "fault": self.fault and self.fault._asdict(),
            "counterexample": _graph_json(self.counterexample),
            "expected": _graph_json(self.expected),
            "learned": _graph_json(self.learned),
            "other_order": self.other_order,
            "lies": [lie._asdict() for lie in self.lies],
            "coverage": {**vars(self.coverage), "dags": dict(self.coverage.dags)},
            "seed": self.seed,
            "hash_seed": self.hash_seed,
            "seconds": self.seconds,
            "printed": self.printed,
            "notes": self.notes,
        }

    def __repr__(self) -> str:
        paragraphs = [f"{self.learner}: {self.verdict}", *self._findings()]
        paragraphs += [fill(note, 100) for note in self.notes]
        if self.printed:
            paragraphs.append(f"The learner printed, at first:\n{indent(self.printed, '  ')}")
        hash_seed = "not fixed" if self.hash_seed is None else self.hash_seed
        settings = f"Seed {self.seed}, PYTHONHASHSEED {hash_seed}, budget {self.seconds:g} s."
        return "\n\n".join(paragraph.rstrip() for paragraph in (*paragraphs, settings))

    def _repr_html_(self) -> str:
        from pit_ref.pictures.marking import difference_picture
        from pit_ref.pictures.notebook import figure_html, text_html

        text, truth = text_html(repr(self).split("\n")), self.counterexample
        if truth is None:
            return text
        learned = {}
        if self.learned is not None and self.expected is not None:
            learned[self.learner] = self.learned
        return text + figure_html(lambda: difference_picture(truth, learned))

    def _findings(self) -> list[str]:
        if self.fault and self.counterexample is not None:
            return [_describe(self.fault), self._table(self.counterexample)]
        covered = _coverage_text(self.coverage)
        if self:
            return [f"No fault found. {covered}"]
        reason = (
            f"The budget was too short: a pass needs every class of up to {REQUIRED_NODES} nodes, "
            "and a DAG from every family."
        )
        return [fill(reason, 100), covered]

    def _table(self, dag: nx.DiGraph) -> str:
        rows = {
            "nodes": str(list(dag)),
            "true DAG": _edges(dag),
            "expected": self.expected is not None and _edges(self.expected),
            "learned": self.learned is not None and _edges(self.learned),
            "lies": "; ".join(f"{x} and {y} given {list(given)}" for x, y, given in self.lies),
        }
        return "\n".join(f"  {label:<9} {text}" for label, text in rows.items() if text)


def _describe(fault: Fault) -> str:
    lines = [f"{fault.kind.capitalize()}: {fault.detail}"]
    if fault.cause:
        lines += f"Likely cause: {fault.cause}".splitlines()
    return "\n".join(
        line if line.startswith(" ") else fill(line, 100, subsequent_indent="  ") for line in lines
    )


def _coverage_text(coverage: Coverage) -> str:
    lines = [
        f"Right on {coverage.dags.total():,} DAGs of up to {coverage.most_nodes} nodes, with "
        f"conditioning sets of up to {coverage.largest_conditioning_set}."
    ]
    small = 0
    for name, count in coverage.dags.items():
        if name in (f"classes of {n} nodes" for n in range(coverage.exhaustive_nodes + 1)):
            small += count
        else:
            lines.append(f"  {count:>7,}  {name}")
    if small:
        lines.insert(
            1, f"  {small:>7,}  all labelled classes up to size {coverage.exhaustive_nodes}"
        )
    if coverage.abandoned:
        lines.append(f"Abandoned as too costly, and not counted: {coverage.abandoned}.")
    return "\n".join(lines)


def _edges(graph: nx.DiGraph) -> str:
    place = {name: v for v, name in enumerate(graph)}
    edges = (
        f"{a} {'–' if graph.has_edge(b, a) and a != b else '→'} {b}"
        for a, b in graph.edges
        if place[a] <= place[b] or not graph.has_edge(b, a)
    )
    return ", ".join(edges) or "no edges"


def _graph_json(graph: nx.DiGraph | None) -> dict[str, Any] | None:
    if graph is None:
        return None
    return {"nodes": list(graph), "edges": [list(edge) for edge in graph.edges]}
