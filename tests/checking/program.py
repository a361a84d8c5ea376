"""A program for `--command`, written from the manual. It prints any arguments as noise."""

import sys
from types import SimpleNamespace

import networkx as nx

from tests.checking.routines import CORRECT


def independent(x, y, given):
    print("ask", x, y, *given, flush=True)
    return input() == "true"


def arguments(task, lines):
    last = {keyword: words for keyword, *words in lines}
    nodes = last["nodes"]

    def pairs(keyword):
        return list(zip(last[keyword][::2], last[keyword][1::2], strict=True))

    if task in ("pc", "pag"):
        return nodes, independent
    if task == "knowledge":
        tier = {v: t for t, line in enumerate(lines) if line[0] == "tier" for v in line[1:]}
        ruled_out = {(a, b) for a in tier for b in tier if tier[a] > tier[b]}
        ruled_out.update(pairs("forbidden"))
        known = SimpleNamespace(forbids=lambda *ends: ends in ruled_out, required=pairs("required"))
        return nodes, independent, known
    if task == "data":
        import pandas as pd

        columns = [list(map(float, words)) for keyword, *words in lines if keyword == "column"]
        return [pd.DataFrame(dict(zip(nodes, columns, strict=True)))]
    graph = nx.empty_graph(nodes, nx.DiGraph)
    graph.add_edges_from(pairs("arcs"))
    return [graph, *last["x"], *last["y"], last["given"]] if "x" in last else [graph]


if __name__ == "__main__":
    print("tasks", *CORRECT, flush=True)
    lines = []
    for line in sys.stdin:
        lines.append(line.split())
        if lines[-1][0] == "run":
            task = lines[-1][1]
            if sys.argv[1:]:
                print(*sys.argv[1:])
            result = CORRECT[task](*arguments(task, lines))
            if isinstance(result, bool):
                print("answer", str(result).lower(), flush=True)
            elif isinstance(result, dict):
                print("marks", *(f"{a} {b} {mark}" for (a, b), mark in result.items()), flush=True)
            else:
                print("graph", *(v for arc in result.edges for v in arc), flush=True)
            lines = []
