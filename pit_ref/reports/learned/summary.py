"""The summary for a terminal."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from pit_ref.graphs.support import Support
from pit_ref.reports.learned.findings import FLAGS, KINDS, Findings, ReportedEdge
from pit_ref.wording import braced, counted, joined, marked, shown, some

WIDTH = 100
BRIEF_SEPSETS, BRIEF_NAMES = 40, 60

_NO_BREAK = "\xa0"
_WRAPPER = textwrap.TextWrapper(
    WIDTH - 2, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
)


def summary(findings: Findings, full: bool = False) -> Iterator[str]:
    """Its lines. Unless `full`, long lists of columns and separating sets are cut."""
    yield from _settings(findings)
    sections = (_columns, _knowledge, _edges, _meanings, _resamples, _removed, _comparison)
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
    if "score_gain" not in settings:
        method = "{test} test, alpha {alpha:g}, {orientation} orientation".format(**settings)
        work = counted(result.n_distinct_tests + result.n_orientation_tests, "test")
    else:
        method = f"score {settings['score_gain']:,.1f} above the empty graph's"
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
    evidence = ["largest p-value"] * bool(result.p_values) + ["support"] * bool(edges[0].shares)
    heading = f"Edges, with the {' and the '.join(evidence)} of each" if evidence else "Edges"
    directed, others = len(result.directed_edges), "other" if result.is_pag else "undirected"
    yield (
        f"{heading}: {directed:,} directed, {len(edges) - directed:,} {others}, "
        f"{counted(len(result.conflicts), 'conflict')}"
    )
    yield from _aligned(_row(edge, result.support) for edge in edges)
    used = {word for edge in edges for word in edge.flags}
    yield from (f"{word}: {flag.meaning}" for word, flag in FLAGS.items() if word in used)
    linked = {name for edge in edges for name in edge[:2]}
    if alone := [name for name in result.nodes if name not in linked]:
        yield from _wrapped(f"Without edges: {_listed(alone, full)}")


def _row(edge: ReportedEdge, support: Support | None) -> list[str]:
    shares = "" if support is None else _support(support, *edge[:2])
    return [marked(*edge[:3]), _p_value(edge.largest_p), shares, ", ".join(edge.flags)]


def _support(support: Support, a: Any, b: Any) -> str:
    """Such as `0.95 (→ 0.80, – 0.15)`."""
    parts = [f"{marked('', '', m).strip()} {share:.2f}" for m, share in support.marks(a, b).items()]
    return f"{support[a, b]:.2f}" + (f" ({', '.join(parts)})" if parts else "")


def _meanings(findings: Findings, full: bool) -> Iterator[str]:
    used = {edge.marks for edge in findings.edges()}
    if findings.result.is_pag and used:
        yield "What the edges mean, where causes may be hidden"
        yield from _aligned(
            (marked("A", "B", marks), meaning) for marks, meaning in KINDS.items() if marks in used
        )


def _resamples(findings: Findings, full: bool) -> Iterator[str]:
    if (support := findings.result.support) is None:
        return
    yield f"Support, from {counted(support.resamples, 'resample')}, each a random half of the rows"
    yield "It is the share of them with the edge. The brackets split it by direction."
    if missed := findings.missed():
        yield f"Missed by the whole table, but in half of them or more: {len(missed):,}"
        pairs = (edge[:2] for edge in missed)
        rows = ((f"{shown(a)}, {shown(b)}", _support(support, a, b)) for a, b in pairs)
        yield from (f"  {line}" for line in _aligned(rows))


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
    scores, faults = findings.truth.against(findings.result)
    if is_pag := findings.result.is_pag:
        yield f"Against the true PAG of {counted(len(findings.truth.expected.edges) // 2, 'edge')}"
    else:
        yield f"Against the true graph of {counted(len(findings.truth.dag.edges), 'edge')}"
    named, kind = scores._asdict(), "PAG" if is_pag else "CPDAG"
    distance = named[f"{kind.lower()}_shd"]
    yield f"structural Hamming distance: {distance} ({kind}), {scores.shd} (skeleton)"
    things = {"edges": "", "arrows": "arrow_", "arrowheads": "arrowhead_", "tails": "tail_"}
    rows = {f"{word}:": key for word, key in things.items() if f"{key}recall" in named}
    for word, key in rows.items():
        precision, recall = named[f"{key}precision"], named[f"{key}recall"]
        yield f"{word:{max(map(len, rows))}} precision {precision:.2f}, recall {recall:.2f}"
    for fault, links in faults.items():
        if links:
            listed = _listed([str(link) for link in links], full)
            yield from _wrapped(f"{counted(len(links), fault.value)}: {listed}")


def _notes(findings: Findings) -> Iterator[str]:
    if findings.notes:
        yield "Notes"
    for note in findings.notes:
        yield from _wrapped(note)


def _aligned(rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """In columns. One that is empty throughout takes no room."""
    columns = [cells for cells in zip(*rows, strict=True) if any(cells)]
    widths = [min(max(map(len, cells)), WIDTH // 2) for cells in columns]
    return ("  ".join(map(str.ljust, row, widths)).rstrip() for row in zip(*columns, strict=True))


def _listed(items: list[Any], full: bool) -> str:
    """No item is broken across lines."""
    unbroken = [str(item).replace(" ", _NO_BREAK) for item in items]
    return some(unbroken, len(items) if full else BRIEF_NAMES)


def _wrapped(text: str) -> list[str]:
    return [line.replace(_NO_BREAK, " ") for line in _WRAPPER.wrap(shown(text))]
