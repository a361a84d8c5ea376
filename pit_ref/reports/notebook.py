"""How a result and a check's report show themselves in a notebook."""

from collections.abc import Callable
from html import escape
from typing import TYPE_CHECKING

from pit_ref.errors import InputError
from pit_ref.learning.result import Result
from pit_ref.reports.drawing import difference_picture, result_picture
from pit_ref.reports.picture.shapes import Picture
from pit_ref.reports.picture.svg import to_svg
from pit_ref.wording import counted, shown

if TYPE_CHECKING:
    from pit_ref.checking.report import Report


def result_html(result: Result) -> str:
    summary = (
        f"{result.algorithm}: {len(result.directed_edges):,} directed and "
        f"{len(result.undirected_edges):,} undirected edges, "
        f"{counted(len(result.conflicts), 'conflict')}, {counted(result.n_tests, 'test')}."
    )
    return _figure(lambda: result_picture(result)) + _text([summary, *result.notes])


def report_html(report: "Report") -> str:
    text, truth = _text(repr(report).split("\n")), report.counterexample
    if truth is None:
        return text
    learned = {}
    if report.learned is not None and report.expected is not None:
        learned[report.learner] = report.learned
    return text + _figure(lambda: difference_picture(truth, learned))


def _figure(draw: Callable[[], Picture]) -> str:
    try:
        svg = to_svg(draw())
    except InputError as error:
        return _text([f"No picture ({error})."])
    # The classes tell the notebook that `$` starts no formula here.
    return f'<div class="tex2jax_ignore mathjax_ignore" style="overflow:auto">{svg}</div>'


def _text(lines: list[str]) -> str:
    text = "\n".join(escape(shown(line)) for line in lines)
    return f'<pre style="white-space:pre-wrap">{text}</pre>'
