"""The files that hold a learned graph. In each, a name stays text whatever it contains."""

import csv
import io
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pit_ref.errors import require_choice
from pit_ref.files import replacing
from pit_ref.reports.learned.findings import FLAGS, SHARES, Findings, ReportedEdge
from pit_ref.wording import marked, shown

VERSION = 1
MAX_LISTED_PAIRS = 100_000  # Beyond it, JSON leaves out the pairs that the empty set separates.

_MARK_WORDS = {"-": "tail", ">": "arrowhead", "o": "circle"}
_DOT_SHAPES = {"-": "none", ">": "normal", "o": "odot"}
_DAGITTY_EDGES = {"->": "->", "--": "--", ">>": "<->", "o>": "@->", "oo": "@-@"}
_DOT_LOOKS = {
    "conflict": "style=dashed",
    "untested": "style=dotted",
    "known": "arrowhead=empty",
    "disputed": "color=red",
}


def to_json(findings: Findings) -> str:
    result, table, edges = findings.result, findings.table, list(findings.edges())
    lists_all = len(result.sepsets) <= MAX_LISTED_PAIRS
    sepsets = result.sepsets if lists_all else result.sepsets.nonempty()
    document = {
        "version": VERSION,
        "is_pag": result.is_pag,
        "nodes": result.nodes,
        "marks": [{"edge": edge[:2], "marks": edge.marks} for edge in edges],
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
        "p_values": [{"edge": edge[:2], "largest": edge.largest_p} for edge in edges],
        "support": _support(findings),
        "sepsets_listed": "all" if lists_all else "nonempty",
        "sepsets": [{"pair": pair, "given": findings.in_order(s)} for pair, s in sepsets.items()],
        "comparison": _comparison(findings),
    }
    fields = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in document.items())
    return "{\n" + ",\n".join(fields) + "\n}\n"


def _support(findings: Findings) -> list[dict[str, Any]] | None:
    """Of the graph's edges, then of every other that some resample had."""
    result = findings.result
    if (support := result.support) is None:
        return None
    pairs = [edge[:2] for edge in findings.edges()]
    pairs += support.missed_by(result.edges, least=0)
    return [
        {
            "edge": pair,
            "share": support[pair],
            "marks": support.marks(*pair),
            "missed": pair not in result.marks,
        }
        for pair in pairs
    ]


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
    header = ["source", "target", "directed", "largest_p", *FLAGS]
    header += ["source_mark", "target_mark"] * findings.result.is_pag
    header += [*SHARES, "missed"] * (findings.result.support is not None)
    text = io.StringIO()
    writer = csv.DictWriter(text, header, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows(_row(edge, missed=False) for edge in findings.edges())
    writer.writerows(_row(edge, missed=True) for edge in findings.missed())
    return text.getvalue()


def _row(edge: ReportedEdge, missed: bool) -> dict[str, Any]:
    a, b, marks, p, flags, shares = edge
    answers = {"directed": marks == "->", "missed": missed} | {w: w in flags for w in FLAGS}
    return {
        "source": _cell(a),
        "target": _cell(b),
        "source_mark": _MARK_WORDS[marks[0]],
        "target_mark": _MARK_WORDS[marks[1]],
        "largest_p": p,
        **{column: str(answer).lower() for column, answer in answers.items()},
        **shares,
    }


def _cell(name: Any) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    text = shown(name)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def to_dot(findings: Findings) -> str:
    lines = [
        f"{_quoted(name)} [label={_quoted(name).replace('&', '&amp;')}]"
        for name in findings.result.nodes
    ]
    for a, b, marks, p, flags, shares in findings.edges():
        tail, head = (_DOT_SHAPES[mark] for mark in marks)
        ends = {"->": [], "--": ["dir=none"]}
        attributes = ends.get(marks, [f"dir=both, arrowtail={tail}, arrowhead={head}"])
        attributes += [f'largest_p="{p!r}"'] * (p is not None)
        attributes += [f"{word}=true, {_DOT_LOOKS[word]}" for word in flags]
        attributes += [f'{name}="{share!r}"' for name, share in shares.items()]
        attributes += [f'label="{shares["support"]:.2f}"'] if shares else []
        lines.append(f"{_quoted(a)} -> {_quoted(b)} [{', '.join(attributes)}]")
    notes = "".join(f"  // {note}\n" for note in _remarks(findings))
    return "digraph {\n" + "".join(f"  {line};\n" for line in lines) + notes + "}\n"


def _remarks(findings: Findings) -> list[str]:
    """The notes, and the missed edges, which a program must not take for part of the graph."""
    missed = [
        f"In resamples, but missed: {marked(*edge[:3])}, support {edge.shares['support']:.2f}."
        for edge in findings.missed()
    ]
    return [*map(shown, findings.notes), *missed]


def to_dagitty(findings: Findings) -> str:
    result = findings.result
    lines = [_for_dagitty(name) for name in result.nodes]
    for a, b, marks, _, flags, shares in findings.edges():
        edge = f"{_for_dagitty(a)} {_DAGITTY_EDGES[marks]} {_for_dagitty(b)}"
        attributes = [*flags, *(f'{name}="{share!r}"' for name, share in shares.items())]
        lines.append(f"{edge} [{','.join(attributes)}]" if attributes else edge)
    kind = "pag" if result.is_pag else "pdag" if result.undirected_edges else "dag"
    return f"{kind} {{\n" + "".join(f"{line}\n" for line in lines) + "}\n"


def _for_dagitty(name: Any) -> str:
    """It has no escape for a backslash, so a space keeps a last one from the closing quote."""
    text = shown(name).replace('"', '\\"')
    return f'"{text} "' if text.endswith("\\") else f'"{text}"'


def _quoted(name: Any) -> str:
    return '"' + shown(name).replace("\\", "\\\\").replace('"', '\\"') + '"'


def to_graphml(findings: Findings) -> str:
    """With the arcs of `Result.to_networkx`, since few programs read a mixed graph."""
    import networkx as nx

    is_pag, graph = findings.result.is_pag, nx.DiGraph(notes="\n".join(_remarks(findings)))
    graph.add_nodes_from(map(shown, findings.result.nodes))
    for a, b, marks, p, flags, _ in findings.edges():
        shared = {"directed": marks == "->"} | ({} if p is None else {"largest_p": p})
        shared |= {word: word in flags for word in FLAGS}
        arcs = [(a, b, marks), (b, a, marks[::-1])]
        for x, y, ends in arcs[:1] if marks == "->" and not is_pag else arcs:
            mark = {"mark": ends[1]} if is_pag else {}
            graph.add_edge(shown(x), shown(y), **shared, **mark, **findings.shares(x, y, ends))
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
    from pit_ref.pictures.marking import difference_picture

    result = findings.result
    if truth := findings.truth:
        learned = {"Learned": result.to_networkx()}
        difference_picture(truth.dag, learned, (), truth.expected, result.support).save(path)
    else:
        result.picture().save(path)
