"""The result of a check, as an object, as text and as JSON."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from textwrap import fill, indent
from typing import TYPE_CHECKING, Any, NamedTuple

import networkx as nx

from pit_ref.checking.budget import Coverage
from pit_ref.checking.puzzle import Fault
from pit_ref.checking.streams import REQUIRED_NODES
from pit_ref.checking.tasks import Task
from pit_ref.errors import InputError
from pit_ref.graphs.comparison import graph_of, links
from pit_ref.graphs.knowledge import Knowledge
from pit_ref.wording import braced, counted, joined, shown

if TYPE_CHECKING:
    import pandas as pd

    from pit_ref.pictures.picture import Picture

VERSION = 1


class Lie(NamedTuple):
    """A question that gets the opposite of its true answer."""

    x: Any
    y: Any
    given: tuple[Any, ...]


class Judged:
    """True only if the verdict is `holds`."""

    verdict: str  # "holds", "refuted" or "inconclusive"

    def assert_holds(self) -> None:
        """Fail a test with the whole report, unless the verdict is `holds`."""
        __tracebackhide__ = True
        if not self:
            raise AssertionError(str(self))

    def __bool__(self) -> bool:
        return self.verdict == "holds"


@dataclass(frozen=True, repr=False)
class Report(Judged):
    """One target on one task. Each kind of fault after the first has a report in `further`."""

    learner: str
    posed: Task  # In the form that the target took
    verdict: str
    coverage: Coverage
    seed: int
    seconds: float
    hash_seed: int | None  # PYTHONHASHSEED, or None if the process drew its own
    printed: str = ""  # The start of stdout and stderr: on the counterexample, if there is one
    fault: Fault | None = None
    # Its nodes are in the order that fails. Its `graph` attribute has any knowledge, query or
    # hidden nodes.
    counterexample: nx.DiGraph | None = None
    expected: Any = None  # A graph, marks or a bool. For an extension, the CPDAG that was given
    learned: Any = None  # None if nothing of the right form was returned
    table: "pd.DataFrame | None" = None  # For the task data
    snippet: str | None = None  # For a library: a program that shows the fault
    other_order: list[Any] | None = None
    lies: list[Lie] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    further: list["Report"] = field(default_factory=list)

    @property
    def task(self) -> str:
        return self.posed.name

    @property
    def hidden(self) -> list[Any]:
        """The nodes of the counterexample that the learner was not given."""
        return self.counterexample.graph.get("hidden", []) if self.counterexample else []

    @property
    def knowledge(self) -> Knowledge | None:
        written = self.counterexample and self.counterexample.graph.get("knowledge")
        return Knowledge(**written) if written else None

    @property
    def findings(self) -> list["Report"]:
        """A report for each kind of fault."""
        return [self, *self.further] if self.fault else []

    def to_json(self) -> dict[str, Any]:
        return {
            "version": VERSION,
            "learner": self.learner,
            "task": self.task,
            "verdict": self.verdict,
            **self._finding_json(),
            "further": [report._finding_json() for report in self.further],
            "coverage": {**vars(self.coverage), "dags": dict(self.coverage.dags)},
            "seed": self.seed,
            "hash_seed": self.hash_seed,
            "seconds": self.seconds,
        }

    def picture(self) -> "Picture":
        from pit_ref.checking.illustration import illustrated

        if self.counterexample is None:
            raise InputError("there is no counterexample to draw")
        expected, learned = map(self._as_graph, (self.expected, self.learned))
        return illustrated(self.counterexample, expected, learned, self.posed.has_one_answer)

    def __repr__(self) -> str:
        task = "" if self.task == "pc" else f", task {self.task}"
        paragraphs = [f"{shown(self.learner)}{task}: {self.verdict}"]
        for report in self.findings or [self]:
            paragraphs += report._paragraphs()
        hash_seed = "not fixed" if self.hash_seed is None else self.hash_seed
        settings = f"Seed {self.seed}, PYTHONHASHSEED {hash_seed}, budget {self.seconds:g} s."
        return "\n\n".join(paragraph.rstrip() for paragraph in (*paragraphs, settings))

    def _repr_html_(self) -> str:
        from pit_ref.pictures.notebook import figure_html, text_html

        figures = (figure_html(report.picture) for report in self.findings)
        return text_html(repr(self).split("\n")) + "".join(figures)

    def _finding_json(self) -> dict[str, Any]:
        return {
            "fault": self.fault and self.fault._asdict(),
            "counterexample": _value_json(self.counterexample),
            "expected": _value_json(self.expected),
            "learned": _value_json(self.learned),
            "snippet": self.snippet,
            "other_order": self.other_order,
            "lies": [lie._asdict() for lie in self.lies],
            "printed": self.printed,
            "notes": self.notes,
        }

    def _paragraphs(self) -> Iterator[str]:
        if self.fault and self.counterexample is not None:
            yield _describe(self.fault)
            rows = self._rows(self.counterexample)
            yield "\n".join(f"  {label:<9} {text}" for label, text in rows if text)
        elif self:
            yield f"No fault found. {self._coverage_text()}"
        else:
            yield (
                "Too little was covered."
                if self.notes
                else (
                    f"The budget was too short: a pass needs every class of up to {REQUIRED_NODES} "
                    "nodes, and a DAG from every family."
                )
            )
            yield self._coverage_text()
        yield from (fill(note, 100) for note in self.notes)
        if self.printed:
            lines = "\n".join(map(shown, self.printed.expandtabs().splitlines()))
            when = "on this DAG" if self.fault else "at first"
            yield f"It printed, {when}:\n{indent(lines, '  ')}"
        if self.snippet:
            yield f"To show it without pit-ref:\n\n{indent(self.snippet, '    ')}"

    def _rows(self, dag: nx.DiGraph) -> Iterator[tuple[str, str]]:
        yield "nodes", str(self._observed)
        yield "hidden", str(self.hidden or "")
        yield "true DAG", _value_text(dag)
        if known := self.knowledge:
            yield "tiers", " then ".join(map(braced, known.tiers))
            yield "forbidden", ", ".join(joined(a, b, True) for a, b in known.forbidden)
            yield "required", ", ".join(joined(a, b, True) for a, b in known.required)
        if query := dag.graph.get("query"):
            yield "query", _question(**query)
        if self.table is not None:
            yield "table", counted(len(self.table), "row")
        task, expected, learned = self.posed, *map(self._as_graph, (self.expected, self.learned))
        yield "expected" if task.has_one_answer else "given", _value_text(expected)
        yield "learned" if task.asks_questions else "returned", _value_text(learned)
        yield "lies", "; ".join(_question(*lie) for lie in self.lies)

    @property
    def _observed(self) -> list[Any]:
        return [name for name in self.counterexample or () if name not in self.hidden]

    def _as_graph(self, value: Any) -> Any:
        return graph_of(self._observed, value) if isinstance(value, dict) else value

    def _coverage_text(self) -> str:
        task, coverage = self.posed, self.coverage
        sets = f", with conditioning sets of up to {coverage.largest_conditioning_set}"
        lines = [
            f"Right on {coverage.dags.total():,} DAGs of up to {coverage.most_nodes} "
            f"{'observed ' * task.has_hidden_nodes}nodes{sets * task.asks_questions}."
        ]
        unit, counts = "DAGs" if task.sees_dag else "classes", dict(coverage.dags)
        sizes = range(1, coverage.exhaustive_nodes + 1)
        if small := sum(counts.pop(f"{unit} of {n} nodes", 0) for n in sizes):
            lines.append(f"  {small:>7,}  all labelled {unit} up to size {sizes[-1]}")
        lines += [f"  {count:>7,}  {name}" for name, count in counts.items()]
        if coverage.abandoned:
            lines.append(f"Abandoned as too costly, and not counted: {coverage.abandoned:,}.")
        if coverage.skipped:
            lines.append(f"Skipped, since {task.why_skipped}: {coverage.skipped:,}.")
        return "\n".join(lines)


def _describe(fault: Fault) -> str:
    lines = [f"{fault.kind.capitalize()}: {fault.detail}"]
    if fault.cause:
        lines += f"Likely cause: {fault.cause}".splitlines()
    return "\n".join(
        line if line.startswith(" ") else fill(line, 100, subsequent_indent="  ")
        for line in map(shown, lines)
    )


def _question(x: Any, y: Any, given: Any) -> str:
    return f"{shown(x)} and {shown(y)} given {braced(given)}"


def _value_text(value: Any) -> str:
    if isinstance(value, nx.DiGraph):
        return ", ".join(map(str, links(value))) or "no edges"
    return "" if value is None else str(value)


def _value_json(value: Any) -> Any:
    if isinstance(value, nx.DiGraph):
        return {"nodes": list(value), "edges": [list(edge) for edge in value.edges], **value.graph}
    if isinstance(value, dict):
        return {"marks": [[a, b, mark] for (a, b), mark in value.items()]}
    return value
