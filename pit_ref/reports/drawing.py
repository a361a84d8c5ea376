"""Picture files of a learned graph, and of the truth beside what was learned."""

from os import PathLike

import networkx as nx

from pit_ref.learning.result import Result
from pit_ref.pictures.marking import difference_picture


def draw_result(result: Result, path: str | PathLike[str]) -> None:
    """Write a picture of a learned graph, as SVG, PNG or PDF by the extension."""
    result.picture().save(path)


def draw_difference(truth: nx.DiGraph, learned: nx.DiGraph, path: str | PathLike[str]) -> None:
    """Write the true DAG beside a learned graph, marking where that is not the DAG's CPDAG.

    A PAG is compared with the DAG's PAG. Hidden nodes have the attribute `hidden=True`.
    """
    difference_picture(truth, {"Learned": learned}).save(path)
