"""Correct code for every task, which shares nothing with the package."""

from functools import cache
from itertools import combinations, permutations
from math import atanh, erfc, sqrt

import networkx as nx
import numpy as np

from tests.checking.fci_learners import TextbookFci
from tests.checking.learners import Textbook


class Knowing(Textbook):
    @classmethod
    def learner(cls, nodes, independent, knowledge):
        search = cls(nodes, independent)
        search.knowledge = knowledge
        return search.run()

    def propagate(self):
        known = self.knowledge
        ruled_out = [(a, b) for a, b in self.pairs() if known.forbids(a, b)]
        self.graph.remove_edges_from([*ruled_out, *((b, a) for a, b in known.required)])
        while self.sweep(self.rule_1, self.rule_2, self.rule_3, self.rule_4):
            pass

    def rule_4(self, a, b):
        return any(
            not self.apart(a, c) and self.undirected(a, d) and self.apart(b, d)
            for c in self.parents(b)
            for d in self.parents(c)
        )


def on_data(learner, alpha=0.01):
    """The learner, with a Fisher z test."""

    def learn(frame):
        nodes, correlations = list(frame), np.corrcoef(frame.to_numpy().T)

        @cache
        def independent(x, y, given):
            columns = [nodes.index(name) for name in (x, y, *given)]
            precision = np.linalg.inv(correlations[np.ix_(columns, columns)])
            r = precision[0, 1] / sqrt(precision[0, 0] * precision[1, 1])
            return erfc(abs(atanh(r)) * sqrt((len(frame) - len(given) - 3) / 2)) > alpha

        return learner(nodes, independent)

    return learn


def to_cpdag(dag, steps=Textbook):
    search = steps([], None)
    search.nodes, search.graph = list(dag), dag.to_undirected().to_directed()
    search.adjacent = {v: list(search.graph[v]) for v in dag}
    for a, b, c in nx.dag.v_structures(dag):
        search.graph.remove_edges_from([(b, a), (b, c)])
    search.propagate()
    return search.graph


def extend(cpdag):
    """Dor and Tarsi: take away, in turn, a node that can come last."""
    dag, rest = nx.empty_graph(list(cpdag), nx.DiGraph), cpdag.copy()

    def can_be_last(v):
        return all(rest.has_edge(w, v) for w in rest[v]) and all(
            rest.has_edge(u, w) or rest.has_edge(w, u)
            for u, w in permutations(rest.pred[v], 2)
            if u in rest[v]
        )

    while rest:
        v = next(filter(can_be_last, rest))
        dag.add_edges_from(rest.in_edges(v))
        rest.remove_node(v)
    return dag


def separated(dag, x, y, given, ancestors=nx.ancestors):
    """In the moral graph of the ancestors."""
    kept = {x, y, *given}.union(*(ancestors(dag, v) for v in (x, y, *given)))
    moral = dag.subgraph(kept).to_undirected()
    for v in kept:
        moral.add_edges_from(combinations(kept.intersection(dag.pred[v]), 2))
    return not nx.has_path(moral.subgraph(kept - set(given)), x, y)


CORRECT = {
    "pc": Textbook.learner,
    "knowledge": Knowing.learner,
    "pag": TextbookFci.learner,
    "data": on_data(Textbook.learner),
    "cpdag": to_cpdag,
    "extension": extend,
    "d-separation": separated,
}
