"""Discrete networks in the Bayesian Interchange Format."""

import math
import re
from itertools import groupby, product
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from pit_ref.errors import InputError
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.reading.grammar import parse, unquoted
from pit_ref.wording import counted

ROUNDING = 0.02  # How far from 1 a printed row of probabilities may sum
MAX_PROBABILITIES = 20_000_000  # In all the tables. One `default` row can stand for any number.

_GRAMMAR = r"""
start: network? (variable | probability)*
network: "network" _name* "{" _PROPERTY* "}"
variable: "variable" _name "{" _PROPERTY* "type" "discrete" "[" NUMBERS "]" "{" names "}" ";"? \
          _PROPERTY* "}"
probability: "probability" "(" _name "|"? names ")" "{" (row | table | default | _PROPERTY)* "}"
row: SETTING NUMBERS ";"
table: "table" NUMBERS ";"
default: "default" NUMBERS ";"
names: (_name | COMMA)*
_name: WORD | STRING

COMMA: ","
SETTING: /\((?:[^();"]|"[^"]*")*+\)/  // One token, for speed: most of a large file is rows.
WORD: /(?:[^\s,;|(){}"\/]|\/(?![\/*]))+/
NUMBERS: /(?:[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?+(?![-+.])[\s,]*)++/
_PROPERTY: /property\b(?:[^;"]|"[^"]*")*+;/
"""


class Variable(NamedTuple):
    name: str
    states: list[str]
    parents: list[str]
    probabilities: np.ndarray  # A row for each setting of the parents, the last varying fastest


def parse_bif(text: str) -> list[Variable]:
    """The variables, in the order of their declarations.

    >>> parse_bif("variable A { type discrete [2] {no, yes}; } probability (A) { table .9, .1; }")
    [Variable(name='A', states=['no', 'yes'], parents=[], probabilities=array([[0.9, 0.1]]))]
    """
    blocks = parse(text, _GRAMMAR).children
    declarations, tables = _by_name(blocks, "variable"), _by_name(blocks, "probability")
    if not declarations:
        raise InputError("the network declares no variable")
    states = {name: _states(*parts) for name, parts in declarations.items()}
    variables, room = {}, MAX_PROBABILITIES
    for name, (head, listed, *entries) in tables.items():
        parents = _names(listed.children)
        for other in (name, *parents):
            if other not in states:
                raise _error(head, f"{other!r} is not declared")
        if len(set(parents)) < len(parents):
            raise _error(head, f"{name!r} has a parent twice")
        axes = {parent: states[parent] for parent in parents}
        room -= math.prod(map(len, axes.values())) * len(states[name])
        if room < 0:
            raise _error(head, f"the tables pass the limit of {MAX_PROBABILITIES:,} probabilities")
        table = _table(head, len(states[name]), axes, entries)
        variables[name] = Variable(name, states[name], parents, table)
    for name, (head, *_) in declarations.items():
        if name not in variables:
            raise _error(head, f"{name!r} has no probability block")
    return [variables[name] for name in declarations]


def dag_of(variables: list[Variable]) -> nx.DiGraph:
    dag = nx.DiGraph()
    dag.add_nodes_from(v.name for v in variables)
    dag.add_edges_from((parent, v.name) for v in variables for parent in v.parents)
    Dag.from_networkx(dag)  # Refuses a cycle
    return dag


def _by_name(blocks: list[Any], kind: str) -> dict[str, list[Any]]:
    """The parts of each block of this kind. The first is its name."""
    found: dict[str, list[Any]] = {}
    for parts in (block.children for block in blocks if block.data == kind):
        if (name := unquoted(parts[0])) in found:
            first = found[name][0].line
            raise _error(parts[0], f"{name!r} has a {kind} block already, at line {first}")
        found[name] = parts
    return found


def _states(head: Any, count: Any, listed: Any) -> list[str]:
    states = _names(listed.children, single=_numbers(count) == [1])
    if not states or _numbers(count) != [len(states)]:
        raise _error(
            count, f"{unquoted(head)!r} lists {counted(len(states), 'state')}, not {count}"
        )
    if len(set(states)) < len(states):
        raise _error(count, f"{unquoted(head)!r} has two states of one name")
    return states


def _table(head: Any, width: int, axes: dict[str, list[str]], entries: list[Any]) -> np.ndarray:
    """`axes` has the states of each parent."""
    name, n_rows, default = unquoted(head), math.prod(map(len, axes.values())), None
    rows: dict[int, list[float]] = {}
    for entry in entries:
        *setting, numbers = entry.children
        values, height = _numbers(numbers), n_rows if entry.data == "table" else 1
        if len(values) != height * width:
            raise _error(
                numbers, f"{name!r} needs {height * width} numbers here, not {len(values)}"
            )
        for i in range(height):
            row = values[i::height]  # In a `table`, the variable's own state varies slowest.
            if min(row) < 0 or abs(sum(row) - 1) > ROUNDING:
                raise _error(numbers, f"each row of {name!r} must sum to 1, and none be negative")
            place = _row_number(setting[0], axes) if setting else i
            if entry.data == "default":
                default = row
            elif rows.setdefault(place, row) is not row:
                raise _error(numbers, f"a row of {name!r} is given twice")
    if default is None and len(rows) < n_rows:
        absent = next(states for i, states in enumerate(product(*axes.values())) if i not in rows)
        raise _error(head, f"{name!r} has no row for ({', '.join(absent)})")
    return np.array([rows.get(i, default) for i in range(n_rows)])


def _row_number(token: Any, axes: dict[str, list[str]]) -> int:
    words = re.findall(r'"[^"]*"|,|[^\s,()"]+', token)
    setting, number = _names(words, single=len(axes) == 1), 0
    if len(setting) != len(axes):
        raise _error(token, f"the row needs one state for each of ({', '.join(axes)})")
    for state, (parent, states) in zip(setting, axes.items(), strict=True):
        if state not in states:
            raise _error(token, f"{state!r} is not a state of {parent!r}")
        number = number * len(states) + states.index(state)
    return number


def _names(words: list[str], single: bool = False) -> list[str]:
    """Commas are optional. Where they are used, or one name is due, a name may have spaces."""
    if not single and "," not in words:
        return list(map(unquoted, words))
    runs = groupby(words, lambda word: word == ",")
    return [" ".join(map(unquoted, run)) for is_comma, run in runs if not is_comma]


def _numbers(token: str) -> list[float]:
    return list(map(float, token.replace(",", " ").split()))


def _error(token: Any, cause: str) -> InputError:
    return InputError(f"line {token.line}: {cause}")
