"""The summary for a terminal."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from pit_ref.reports.learned.findings import FLAGS, Findings
from pit_ref.wording import braced, counted, joined, shown, some

WIDTH = 100
BRIEF_SEPSETS, BRIEF_NAMES = 40, 60

_NO_BREAK = "\xa0"
_WRAPPER = textwrap.TextWrapper(
    WIDTH - 2, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
)


def summary(findings: Findings, full: bool = False) -> Iterator[str]:
    """Its lines. Unless `full`, long lists of columns and separating sets are cut."""
    yield from _settings(findings)
    sections = (_columns, _knowledge, _edges, _removed, _comparison)
    for section in (*(each(findings, full) for each in sections), _notes(findings)):
        if (heading := next(section, None)) is not None:
            yield from ("", heading)
            yield from (f"  {line}" for line in section)


def _settings(findings: Findings) -> Iterator[str]:
    result, table = findings.result, findings.table
    settings = result.settings
    limits = [
        f", {name.replace('_', ' ')} {settings[name]:g}"
        for name in ("max_size", "seconds")
        if settings[name] is not None
    ]
    if "test" in settings:
        method = "{test} test, alpha {alpha:g}, {orientation} orientation".format(**settings)
        work = counted(result.n_distinct_tests + result.n_orientation_tests, "test")
    else:
        method = f"BIC {settings['score_gain']:,.1f} above the empty graph's"
        work = counted(settings["exact_fits"], "exact fit")
    yield f"{result.algorithm}, {method}{''.join(limits)}"
    yield (
        f"{counted(table.n_rows, 'row')}, {counted(len(table.names), 'column')}, {work}"
        + ("; CUT SHORT (see the notes)" if result.cut_short else "")
    )


def _knowledge(findings: Findings, full: bool) -> Iterator[str]:
    if (knowledge := findings.knowledge) is None:
        return
    yield "Knowledge"
    for number, tier in enumerate(knowledge.tiers, 1):
        yield from _wrapped(f"tier {number}: {_listed(tier, full)}")
    placed = {name for tier in knowledge.tiers for name in tier}
    if placed and (free := [name for name in findings.result.nodes if name not in placed]):
        yield from _wrapped(f"in no tier: {_listed(free, full)}")
    for kind, arrows in (("forbidden", knowledge.forbidden), ("required", knowledge.required)):
        if arrows:
            yield from _wrapped(
                f"{kind}: {_listed([joined(*pair, True) for pair in arrows], full)}"
            )


def _columns(findings: Findings, full: bool) -> Iterator[str]:
    table = findings.table
    groups: dict[str, list[Any]] = defaultdict(list)
    for name, levels, is_ordered in zip(table.names, table.levels, table.ordered, strict=True):
        if not levels:
            groups["continuous"].append(name)
        else:  # Two levels have no order to speak of.
            kind = "categorical, with an order" if is_ordered and levels > 2 else "categorical"
            groups[f"{kind} (levels)"].append(f"{name} ({levels})")
    yield "Columns (--categorical and --continuous change a type)"
    for kind, names in groups.items():
        yield from _wrapped(f"{kind}: {_listed(names, full)}")


def _edges(findings: Findings, full: bool) -> Iterator[str]:
    result, edges = findings.result, list(findings.edges())
    if not edges:
        yield "No edges"
        return
    evidence = ", with the largest p-value of each" if result.p_values else ""
    yield (
        f"Edges{evidence}: {len(result.directed_edges):,} directed, "
        f"{len(result.undirected_edges):,} undirected, {counted(len(result.conflicts), 'conflict')}"
    )
    yield from _aligned(
        (joined(a, b, directed), f"{_p_value(p):9}{', '.join(flags)}")
        for a, b, directed, p, flags in edges
    )
    used = {word for edge in edges for word in edge.flags}
    yield from (f"{word}: {flag.meaning}" for word, flag in FLAGS.items() if word in used)
    linked = {name for edge in edges for name in edge[:2]}
    if alone := [name for name in result.nodes if name not in linked]:
        yield from _wrapped(f"Without edges: {_listed(alone, full)}")


def _p_value(p: float | None) -> str:
    if p is None:
        return ""
    return f"{p:.2g}" if p >= 1e-99 else "<1e-99"


def _removed(findings: Findings, full: bool) -> Iterator[str]:
    sepsets = findings.result.sepsets
    if not sepsets:
        return
    listed = sepsets.items() if full else islice(sepsets.items(), BRIEF_SEPSETS)
    yield f"Pairs without an edge, with the set that separates each: {len(sepsets):,}"
    yield from _aligned(
        (f"{shown(a)}, {shown(b)}", braced(findings.in_order(given))) for (a, b), given in listed
    )
    if not full and len(sepsets) > BRIEF_SEPSETS:
        yield f"and {len(sepsets) - BRIEF_SEPSETS:,} more: --full lists them all"


def _comparison(findings: Findings, full: bool) -> Iterator[str]:
    if findings.truth is None:
        return
    dag, (scores, faults) = findings.truth.dag, findings.truth.against(findings.result)
    yield f"Against the true graph of {counted(dag.number_of_edges(), 'edge')}"
    yield f"structural Hamming distance: {scores.cpdag_shd} (CPDAG), {scores.shd} (skeleton)"
    yield f"edges:  precision {scores.precision:.2f}, recall {scores.recall:.2f}"
    yield f"arrows: precision {scores.arrow_precision:.2f}, recall {scores.arrow_recall:.2f}"
    for fault, links in faults.items():
        if links:
            listed = _listed([str(link) for link in links], full)
            yield from _wrapped(f"{counted(len(links), fault.value)}: {listed}")


def _notes(findings: Findings) -> Iterator[str]:
    if findings.notes:
        yield "Notes"
    for note in findings.notes:
        yield from _wrapped(note)


def _aligned(rows: Iterable[tuple[str, str]]) -> Iterator[str]:
    listed = list(rows)
    width = min(max(len(left) for left, _ in listed), WIDTH // 2)
    return (f"{left:{width}}  {right}".rstrip() for left, right in listed)


def _listed(items: list[Any], full: bool) -> str:
    """No item is broken across lines."""
    unbroken = [str(item).replace(" ", _NO_BREAK) for item in items]
    return some(unbroken, len(items) if full else BRIEF_NAMES)


def _wrapped(text: str) -> list[str]:
    return [line.replace(_NO_BREAK, " ") for line in _WRAPPER.wrap(shown(text))]
