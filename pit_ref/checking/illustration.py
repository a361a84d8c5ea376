"""A counterexample as a picture."""

from typing import Any

import networkx as nx

from pit_ref.graphs.comparison import flaws, links
from pit_ref.pictures.marking import difference_picture, plain_mark
from pit_ref.pictures.marks import EdgeMark, NodeMark
from pit_ref.pictures.panels import Panel, compose
from pit_ref.pictures.picture import Picture


def illustrated(dag: nx.DiGraph, expected: Any, result: Any, is_only_answer: bool) -> Picture:
    """The DAG, beside the result if that is a graph. A query's set stands out."""
    if not (isinstance(expected, nx.DiGraph) and isinstance(result, nx.DiGraph)):
        return difference_picture(dag, {}, dag.graph.get("query", {}).get("given", ()))
    if is_only_answer:
        return difference_picture(dag, {"Result": result}, expected=expected)

    def panel(title: str, graph: nx.DiGraph, wrong: dict[Any, Any]) -> Panel:
        edges = {link: plain_mark(link) for link in links(graph)}
        edges |= {link: EdgeMark[flaw.name] for link, flaw in wrong.items()}
        return Panel(title, "", dict.fromkeys(dag, NodeMark.PLAIN), edges)

    # An undirected edge may go either way, unless it then collides.
    colliding = {(end, b) for a, b, c in nx.dag.v_structures(result) for end in (a, c)}
    free = {(a, b, "->") for a, b in expected.edges if (a, b) not in colliding}
    wrong = {link: flaw for link, flaw in flaws(expected, result).items() if link not in free}
    return compose([panel("Given", expected, {}), panel("Result", result, wrong)])
