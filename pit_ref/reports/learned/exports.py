"""The files that hold a learned graph. In each, a name stays text whatever it contains."""

import csv
import io
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pit_ref.errors import require_choice
from pit_ref.files import replacing
from pit_ref.reports.learned.findings import FLAGS, Findings
from pit_ref.wording import shown

VERSION = 1
MAX_LISTED_PAIRS = 100_000  # Beyond it, JSON leaves out the pairs that the empty set separates.

_DOT_LOOKS = {
    "conflict": "style=dashed",
    "untested": "style=dotted",
    "known": "arrowhead=empty",
    "disputed": "color=red",
}


def to_json(findings: Findings) -> str:
    result, table = findings.result, findings.table
    lists_all = len(result.sepsets) <= MAX_LISTED_PAIRS
    sepsets = result.sepsets if lists_all else result.sepsets.nonempty()
    document = {
        "version": VERSION,
        "nodes": result.nodes,
        "directed_edges": result.directed_edges,
        "undirected_edges": result.undirected_edges,
        **{flag.listed_in: getattr(result, flag.listed_in) for flag in FLAGS.values()},
        "cut_short": result.cut_short,
        "notes": findings.notes,
        "settings": {"algorithm": result.algorithm, **result.settings},
        "columns": [
            {
                "name": name,
                "type": "categorical" if k else "continuous",
                "levels": k or None,
                "ordered": is_ordered,
            }
            for name, k, is_ordered in zip(table.names, table.levels, table.ordered, strict=True)
        ],
        "set_aside": table.set_aside,
        "knowledge": _knowledge(findings),
        "n_tests": result.n_tests,
        "n_distinct_tests": result.n_distinct_tests,
        "n_orientation_tests": result.n_orientation_tests,
        "p_values": [{"edge": edge[:2], "largest": edge.largest_p} for edge in findings.edges()],
        "sepsets_listed": "all" if lists_all else "nonempty",
        "sepsets": [{"pair": pair, "given": findings.in_order(s)} for pair, s in sepsets.items()],
        "comparison": _comparison(findings),
    }
    fields = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in document.items())
    return "{\n" + ",\n".join(fields) + "\n}\n"


def _knowledge(findings: Findings) -> dict[str, Any] | None:
    if (knowledge := findings.knowledge) is None:
        return None
    return {part: getattr(knowledge, part) for part in ("tiers", "forbidden", "required")}


def _comparison(findings: Findings) -> dict[str, Any] | None:
    if findings.truth is None:
        return None
    scores, faults = findings.truth.against(findings.result)
    edges = {f"{f.name.lower()}_edges": [link[:2] for link in links] for f, links in faults.items()}
    return scores._asdict() | edges


def to_csv(findings: Findings) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["source", "target", "directed", "largest_p", *FLAGS])
    for a, b, directed, p, flags in findings.edges():
        marks = (str(word in flags).lower() for word in FLAGS)
        writer.writerow([_cell(a), _cell(b), str(directed).lower(), p, *marks])
    return text.getvalue()


def _cell(name: Any) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    text = shown(name)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def to_dot(findings: Findings) -> str:
    lines = [
        f"{_quoted(name)} [label={_quoted(name).replace('&', '&amp;')}]"
        for name in findings.result.nodes
    ]
    for a, b, directed, p, flags in findings.edges():
        attributes = ["dir=none"] * (not directed) + [f'largest_p="{p!r}"'] * (p is not None)
        attributes += [f"{word}=true, {_DOT_LOOKS[word]}" for word in flags]
        lines.append(f"{_quoted(a)} -> {_quoted(b)} [{', '.join(attributes)}]")
    notes = "".join(f"  // {shown(note)}\n" for note in findings.notes)
    return "digraph {\n" + "".join(f"  {line};\n" for line in lines) + notes + "}\n"


def to_dagitty(findings: Findings) -> str:
    lines = [_for_dagitty(name) for name in findings.result.nodes]
    for a, b, directed, _, flags in findings.edges():
        edge = f"{_for_dagitty(a)} {'->' if directed else '--'} {_for_dagitty(b)}"
        lines.append(f"{edge} [{','.join(flags)}]" if flags else edge)
    kind = "pdag" if findings.result.undirected_edges else "dag"
    return f"{kind} {{\n" + "".join(f"{line}\n" for line in lines) + "}\n"


def _for_dagitty(name: Any) -> str:
    """It has no escape for a backslash, so a space keeps a last one from the closing quote."""
    text = shown(name).replace('"', '\\"')
    return f'"{text} "' if text.endswith("\\") else f'"{text}"'


def _quoted(name: Any) -> str:
    return '"' + shown(name).replace("\\", "\\\\").replace('"', '\\"') + '"'


def to_graphml(findings: Findings) -> str:
    """An undirected edge stands as both arcs, since few programs read a mixed graph."""
    import networkx as nx

    graph = nx.DiGraph(notes="\n".join(map(shown, findings.notes)))
    graph.add_nodes_from(map(shown, findings.result.nodes))
    for a, b, directed, p, flags in findings.edges():
        arcs = [(shown(a), shown(b)), (shown(b), shown(a))][: 1 if directed else 2]
        evidence = {} if p is None else {"largest_p": p}
        marks = {word: word in flags for word in FLAGS}
        graph.add_edges_from(arcs, directed=directed, **evidence, **marks)
    return "\n".join(nx.generate_graphml(graph, named_key_ids=True)) + "\n"


TEXTS: dict[str, Callable[[Findings], str]] = {
    ".json": to_json,
    ".csv": to_csv,
    ".dot": to_dot,
    ".gv": to_dot,
    ".dagitty": to_dagitty,
    ".graphml": to_graphml,
}
PICTURES = (".svg", ".png", ".pdf")


def format_of(path: Path) -> str:
    require_choice("output extension", path.suffix.lower(), [*TEXTS, *PICTURES])
    return path.suffix.lower()


def write(findings: Findings, path: Path) -> None:
    """By the extension. Given a true graph, a picture shows it beside the learned one."""
    if format_of(path) in TEXTS:
        with replacing(path) as draft:
            draft.write_text(TEXTS[format_of(path)](findings), encoding="utf-8")
        return
    from pit_ref.reports.drawing import draw_difference, draw_result

    if findings.truth:
        draw_difference(findings.truth.dag, findings.result.to_networkx(), path)
    else:
        draw_result(findings.result, path)
