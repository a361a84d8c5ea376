"""Graphs written a line at a time: Tetrad's text, model strings, arrows and pairs of names."""

import re

import networkx as nx

from pit_ref.errors import InputError
from pit_ref.graphs.reading.notation import FORMATS, content_lines, directed
from pit_ref.graphs.reading.spreadsheets import from_rows, split_cells, trimmed
from pit_ref.graphs.reading.typed import parse_dag

# A mark that could be part of a name, as o-o is of micro-organism, needs spaces around it.
_MARK = re.compile(r"\s((?:[o<]-+[o>]?|-+o|--+|[–—]|o[→–]o?|[←–]o))\s|(<[-–—]+>?|[-–—]+>|[→←↔])")
# As on the command line: perhaps lone nodes, then a line like A>B, B>C but unlike age>65,risk
_TYPED = re.compile(r"(\s*\w+\s*\n)*+\s*[\w.]+ *(>|<(?!-))(?!.*,[^,<>\n]+(,|\n|$))")


def parse_tetrad(text: str) -> nx.DiGraph:
    dag, section = nx.DiGraph(), ""
    for number, line in content_lines(text).items():
        if line.rstrip().endswith(":"):
            section = line.strip().lower()
        elif section == "graph nodes:":
            dag.add_nodes_from(re.findall(r"[^;,\s]+", line))
        elif section == "graph edges:":
            # Tetrad's names have no spaces, and it may add properties after an edge.
            if not (edge := re.match(r"\s*(?:\d+\.\s+)?(\S+)\s+([-<o]-[->o])\s+(\S+)", line)):
                raise InputError(f"line {number} is not an edge, such as 1. A --> B: {line[:60]!r}")
            dag.add_edge(*directed(edge[1], edge[2], edge[3], f"line {number}"))
    return dag


def parse_model_string(text: str) -> nx.DiGraph:
    """As bnlearn prints a DAG.

    >>> list(parse_model_string("[A][B][C|A:B]").edges)
    [('A', 'C'), ('B', 'C')]
    """
    dag = nx.DiGraph()
    families = re.findall(r"\[([^]|]+)\|?([^]]*)]", text)
    dag.add_nodes_from(child for child, _ in families)
    dag.add_edges_from((p, child) for child, parents in families for p in parents.split(":") if p)
    return dag


def parse_lines(text: str) -> nx.DiGraph:
    r"""Arrows, pairs of names or a matrix, whichever the lines hold.

    >>> list(parse_lines("air quality -> cough -> sleep").edges)
    [('air quality', 'cough'), ('cough', 'sleep')]
    >>> list(parse_lines("from,to\nmicro-organism,illness").edges)
    [('micro-organism', 'illness')]
    """
    lines = content_lines(text)
    if not lines:
        raise InputError("the file is empty")
    if _TYPED.match("\n".join(lines.values())):
        return parse_dag("\n".join(lines.get(n + 1, "") for n in range(max(lines))))
    has_marks = any(_MARK.search(line) for line in lines.values())
    rows = split_cells(lines)
    if not _MARK.search(next(iter(lines.values()))) and (dag := from_rows(rows)) is not None:
        return dag
    dag = nx.DiGraph()
    for number, line in lines.items():
        if _MARK.search(line):
            _add_chains(dag, line, number)
        elif len(cells := trimmed(rows[number])) == 2 and not has_marks:
            dag.add_edge(*cells)
        elif has_marks and re.fullmatch(r"\s*[\w.]+[\s;]*", line):
            dag.add_node(line.strip(" \t;"))
        else:
            raise InputError(
                f"line {number} is not an edge: {line[:60]!r}. The formats are {FORMATS}"
            )
    return dag


def _add_chains(dag: nx.DiGraph, line: str, number: int) -> None:
    line = re.sub(r"^\s*(\d+\.|[-*])\s+|\s#.*", "", line)  # A list's number or bullet; a comment
    statements = [line]
    for separator in (";", ",", " "):  # It parts statements only if each then has an arrow.
        parts = [part for each in statements for part in each.split(separator) if part.strip()]
        if all(re.search(rf"\S\s*(?:{_MARK.pattern})\s*\S", part) for part in parts):
            statements = parts
    for statement in statements:
        words = [word.strip() for word in _MARK.split(statement) if word is not None]
        names = [re.sub(r"""^(["'])(.*)\1$""", r"\2", word) for word in words[::2]]
        for word, name in zip(words[::2], names, strict=True):
            if not name or (name == word and re.search(r"[,;{}]|\[.*=|[=~]>", name)):
                raise InputError(f"line {number} needs one name at each end of an arrow: {word!r}")
        for a, mark, b in zip(names, words[1::2], names[1:], strict=False):
            dag.add_edge(*directed(a, mark, b, f"line {number}"))
