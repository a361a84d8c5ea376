"""Graphs written a line at a time: Tetrad's text, arrows, pairs of names and adjacency matrices."""

import csv
import re
from collections import Counter

import networkx as nx

from pit_ref.errors import InputError
from pit_ref.graphs.reading.notation import directed, not_directed
from pit_ref.graphs.reading.typed import parse_dag

Lines = dict[int, str]  # By number
Rows = dict[int, list[str]]

FORMATS = (
    "an edge list (A,B or A -> B), an adjacency matrix with names, JSON, DOT, dagitty, GraphML, "
    "GML, BIF, a bnlearn model string and Tetrad's text"
)

# A mark that could be part of a name, as o-o is of micro-organism, needs spaces around it.
_MARK = re.compile(r"\s((?:[o<]-+[o>]?|-+o|--+|[–—]))\s|(<[-–—]+>?|[-–—]+>|[→←↔])")
# As on the command line: perhaps lone nodes, then a line like A>B, B>C but unlike age>65,risk
_TYPED = re.compile(r"(\s*\w+\s*\n)*+\s*[\w.]+ *(>|<(?!-))(?!.*,[^,<>\n]+(,|\n|$))")
# Of a matrix. An empty cell and a dash match too, and count as zero.
_ENTRY = re.compile(r"[-+]?\d*+[.,]?\d*+(e[-+]?\d+)?|true|false", re.IGNORECASE)
_HEADERS = (("from", "to"), ("source", "target"), ("cause", "effect"), ("parent", "child"))


def content_lines(text: str) -> Lines:
    """Without empty lines and comments."""
    lines = dict(enumerate(text.split("\n"), 1))
    return {n: line for n, line in lines.items() if re.match(r"[\s,;]*+(?!#|//|```|sep=).", line)}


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
    rows = _rows(lines)
    # Columns come first, since edges between numbered nodes could pass for a matrix.
    if (dag := _from_columns(rows)) is not None or (dag := _from_matrix(rows)) is not None:
        return dag
    dag = nx.DiGraph()
    for number, line in lines.items():
        if _MARK.search(line):
            _add_chains(dag, line, number)
        elif len(cells := _trimmed(rows[number])) == 2 and not has_marks:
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
            if not name or (name == word and re.search(r"[,;{}]|\[.*=", name)):
                raise InputError(f"line {number} needs one name at each end of an arrow: {word!r}")
        for a, mark, b in zip(names, words[1::2], names[1:], strict=False):
            dag.add_edge(*directed(a, mark, b, f"line {number}"))


def _rows(lines: Lines) -> Rows:
    """Split at the separator that most lines have."""
    votes = Counter(mark for line in lines.values() for mark in "\t,;" if mark in line.strip(" ;"))
    separator, count = max(votes.items(), key=lambda vote: vote[1], default=(" ", 0))
    rows = {}
    for number, line in lines.items():
        if 2 * count < len(lines):
            line, separator = " ".join(line.split()), " "
        try:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        except csv.Error as error:
            raise InputError(f"line {number}: {error}") from None
        rows[number] = [cell.strip() for cell in cells]
    return rows


def _trimmed(cells: list[str]) -> list[str]:
    """Without the empty cells at its ends."""
    filled = [i for i, cell in enumerate(cells) if cell]
    return cells[filled[0] : filled[-1] + 1] if filled else []


def _from_columns(rows: Rows) -> nx.DiGraph | None:
    """Edges under a header that names their two columns. What is above it is a title."""
    lowered = ((number, [cell.lower() for cell in cells]) for number, cells in rows.items())
    found = ((n, cells, ends) for n, cells in lowered for ends in _HEADERS if {*ends} <= {*cells})
    if (first := next(found, None)) is None:
        return None
    start, header, ends = first
    if {cells[0].lower() for n, cells in rows.items() if n > start} >= {*ends} and not header[0]:
        return None  # A matrix, with nodes of those names
    dag = nx.DiGraph()
    for number, cells in rows.items():
        if number > start:
            has_row_name = (
                len(cells) == len(header) + 1 and cells[0].isdecimal() and cells[-1] != ""
            )
            row = dict(zip(header, cells[has_row_name:], strict=False))
            a, b = (_unguarded(row.get(end, "")) for end in ends)
            if not (a and b) or any(cells[has_row_name + len(header) :]):
                raise InputError(f"line {number} is not an edge that fits the header: {cells}")
            if row.get("directed", "").lower() == "false":
                raise not_directed(a, b, f"line {number}")
            dag.add_edge(a, b)
    return dag


def _unguarded(cell: str) -> str:
    """`pit learn` puts a quote before a name that a spreadsheet would take for a formula."""
    return re.sub(r"^'(?=\s*[-=+@])", "", cell)


def _from_matrix(rows: Rows) -> nx.DiGraph | None:
    """A header of names, and a row for each. A number other than 0 is an arrow from its row."""
    start = next((number for number, cells in rows.items() if len(_trimmed(cells)) > 1), 0)
    body = {number: cells for number, cells in rows.items() if number > start}
    header = _trimmed(rows.get(start, []))
    names, width = header[-len(body) :], len(body)
    if len(header) - width not in (0, 1) or width < 2 + all(map(str.isdecimal, names)):
        return None
    has_labels = all(len(cells) > width and cells[0] for cells in body.values())
    causes = [cells[0] for cells in body.values()]
    if not has_labels or sorted(causes) != sorted(names):
        if not all(
            _ENTRY.fullmatch(cell) for cells in body.values() for cell in cells[has_labels:]
        ):
            return None  # Pairs of names
        if has_labels and not all(map(str.isdecimal, causes)):
            raise InputError("the rows and the columns of a matrix must have the same names")
        causes = names
    if len(set(names)) < width:
        raise InputError(f"line {start} has a name twice, or none. The formats are {FORMATS}")
    dag = nx.empty_graph(names, nx.DiGraph)
    for a, (number, cells) in zip(causes, body.items(), strict=True):
        entries, spare = cells[has_labels:][:width], cells[has_labels + width :]
        if len(entries) < width or any(spare) or not all(map(_ENTRY.fullmatch, entries)):
            raise InputError(f"line {number} needs a number for each of the {width} names")
        for b, entry in zip(names, entries, strict=True):
            if re.match(r"[^eE]*[1-9]|true", entry, re.IGNORECASE):  # Anything but zero
                if dag.has_edge(b, a):
                    raise not_directed(a, b, f"line {number}")
                dag.add_edge(a, b)
    return dag
