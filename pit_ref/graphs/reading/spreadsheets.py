"""Graphs in rows and columns: edges under a header, and adjacency matrices."""

import csv
import re
from collections import Counter

import networkx as nx

from pit_ref.errors import InputError
from pit_ref.graphs.reading.notation import FORMATS, Lines, not_directed

Rows = dict[int, list[str]]  # By line number

# Of a matrix. An empty cell and a dash match too, and count as zero.
_ENTRY = re.compile(r"[-+]?\d*+[.,]?\d*+(e[-+]?\d+)?|true|false", re.IGNORECASE)
_HEADERS = (("from", "to"), ("source", "target"), ("cause", "effect"), ("parent", "child"))


def from_rows(rows: Rows) -> nx.DiGraph | None:
    """None unless there is a header, which is the first row with two cells. Above it is a title."""
    start = next((number for number, cells in rows.items() if len(trimmed(cells)) > 1), None)
    if start is None:
        return None
    header, body = rows[start], {n: cells for n, cells in rows.items() if n > start}
    lowered = [cell.lower() for cell in header]
    ends = next((pair for pair in _HEADERS if {*pair} <= {*lowered}), None)
    # A matrix may have nodes called parent and child, which then also label its rows.
    if ends and not (len(header) > 2 and {*ends} <= {cells[0].lower() for cells in body.values()}):
        return _from_columns(lowered, ends, body)
    return _from_matrix(trimmed(header), body)


def split_cells(lines: Lines) -> Rows:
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


def trimmed(cells: list[str]) -> list[str]:
    """Without the empty cells at its ends."""
    filled = [i for i, cell in enumerate(cells) if cell]
    return cells[filled[0] : filled[-1] + 1] if filled else []


def _from_columns(header: list[str], ends: tuple[str, str], body: Rows) -> nx.DiGraph:
    dag = nx.DiGraph()
    for number, cells in body.items():
        if len(cells) == len(header) + 1 and cells[0].isdecimal() and cells[-1]:
            cells = cells[1:]  # R numbers the rows, and gives that column no name.
        row = dict(zip(header, cells, strict=False))
        a, b = (_unguarded(row.get(end, "")) for end in ends)
        if not (a and b) or any(cells[len(header) :]):
            raise InputError(f"line {number} is not an edge that fits the header: {cells}")
        if row.get("directed", "").lower() == "false":
            raise not_directed(a, b, f"line {number}")
        dag.add_edge(a, b)
    return dag


def _unguarded(cell: str) -> str:
    """`pit learn` puts a quote before a name that a spreadsheet would take for a formula."""
    return re.sub(r"^'(?=\s*[-=+@])", "", cell)


def _from_matrix(header: list[str], body: Rows) -> nx.DiGraph | None:
    """A header of names, and a row for each. A number other than 0 is an arrow from its row."""
    names, width = header[-len(body) :], len(body)
    if len(header) - width not in (0, 1) or width < 2 + all(map(str.isdecimal, names)):
        return None
    has_labels = all(len(cells) > width and cells[0] for cells in body.values())
    causes = [cells[0] for cells in body.values()]
    if not has_labels or sorted(causes) != sorted(names):
        unlabelled = (cell for cells in body.values() for cell in cells[has_labels:])
        if not all(map(_ENTRY.fullmatch, unlabelled)):
            return None  # Pairs of names
        if has_labels and not all(map(str.isdecimal, causes)):
            raise InputError("the rows and the columns of a matrix must have the same names")
        causes = names
    if len(set(names)) < width:
        raise InputError(f"the matrix needs a header of distinct names. The formats are {FORMATS}")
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
