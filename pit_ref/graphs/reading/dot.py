"""Graphviz's DOT language, and dagitty's dialect of it."""

from itertools import product
from typing import Any

import networkx as nx

from pit_ref.graphs.reading.grammar import parse, unquoted
from pit_ref.graphs.reading.notation import directed, labelled

_GRAMMAR = r"""
start: "strict"i? ("digraph"i | "graph"i | "dag" | "pdag" | "mag" | "pag") _name? group
group: "{" (chain | defaults | setting | ";" | ",")* "}"
chain: _end (MARK _end)* attributes
_end: node | group | subgraph
subgraph: "subgraph"i _name? group
node: _name (":" _name)*
defaults: (GRAPH | NODE | EDGE) attributes
setting: _name "=" _name
attributes: ("[" (attribute | ";" | ",")* "]")*
attribute: _name ("=" _name)?
_name: WORD | STRING | HTML

GRAPH: "graph"i
NODE: "node"i
EDGE: "edge"i
MARK: /[<@]--?[>@]?|--?[>@]|--/
WORD: /-?[\w.]+/
HTML: /<(?!-)(?:[^<>]|<[^<>]*>)*+>/
%ignore /^#.*/m
"""


def parse_dot(text: str) -> nx.DiGraph:
    """Nodes come in order of first mention.

    >>> list(parse_dot("dag { x [exposure] x -> m -> y; u -> {x y} }").edges)
    [('x', 'm'), ('m', 'y'), ('u', 'x'), ('u', 'y')]
    """
    graph = nx.DiGraph()
    _add(parse(text, _GRAMMAR), graph, {})
    return labelled(graph)


def _add(part: Any, graph: nx.DiGraph, looks: dict[str, str]) -> list[str]:
    """Add a node or a group to the graph, and list its nodes. `looks` is the default for edges."""
    if part.data == "node":
        graph.add_node(name := unquoted(part.children[0]))
        return [name]
    if part.data != "group":
        return _add(part.children[-1], graph, looks)
    nodes = []
    for statement in part.children:
        *items, last = statement.children
        if statement.data == "defaults" and items[0].type == "EDGE":
            looks = looks | _attributes(last)
        elif statement.data == "chain":
            ends, own = [_add(end, graph, looks) for end in items[::2]], _attributes(last)
            nodes += [name for end in ends for name in end]
            if len(ends) == 1:
                graph.add_nodes_from((name, own) for name in ends[0])
            for left, mark, right in zip(ends, items[1::2], ends[1:], strict=False):
                drawn = _as_drawn(looks | own) if mark == "->" else mark
                graph.add_edges_from(
                    directed(a, drawn, b, f"line {mark.line}") for a, b in product(left, right)
                )
    return nodes


def _attributes(listed: Any) -> dict[str, str]:
    return {unquoted(each.children[0]): unquoted(each.children[-1]) for each in listed.children}


def _as_drawn(looks: dict[str, str]) -> str:
    """The mark that Graphviz shows for `->` with these attributes."""
    direction = looks.get("dir", "forward")
    tail = direction in ("back", "both") and looks.get("arrowtail") != "none"
    head = direction in ("forward", "both") and looks.get("arrowhead") != "none"
    if "odot" in (tail and looks.get("arrowtail"), head and looks.get("arrowhead")):
        return "o-o"  # A circle belongs to a PAG.
    return f"{'<' * tail}--{'>' * head}"
