"""Other libraries' PC, each as a `learner(nodes, independent)`.

They insist on data, so each gets a table that it never reads. Settings are the library's defaults,
except that depth is unlimited and there is one thread and no progress bar.
"""

import logging
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from pit_ref.checking.case import Learner
from pit_ref.errors import InputError
from pit_ref.independence.custom import Independent


def _pgmpy(variant: str) -> Learner:
    import pandas as pd
    from pgmpy.causal_discovery import PC

    def learner(nodes: list[Any], independent: Independent) -> nx.DiGraph:
        search = PC(
            variant=variant,
            ci_test=lambda x, y, given, **_: independent(x, y, frozenset(given)),
            max_cond_vars=len(nodes),
            n_jobs=1,
            show_progress=False,
        )
        frame = pd.DataFrame(_no_data(nodes), columns=pd.Index(nodes, dtype=object))
        return search.fit(frame).causal_graph_

    return learner


def _causal_learn() -> Learner:
    from causallearn.search.ConstraintBased.PC import pc
    from causallearn.utils.cit import CIT_Base, register_ci_test

    class OracleTest(CIT_Base):
        method = "pit-ref"

        def __init__(self, data: np.ndarray, p_value: Callable[..., float]) -> None:
            self.p_value = p_value

        def __call__(self, x: int, y: int, given: Any = ()) -> float:
            return self.p_value(x, y, given)

    register_ci_test(OracleTest.method, OracleTest)

    def learner(nodes: list[Any], independent: Independent) -> nx.DiGraph:
        p_value = _by_position(nodes, independent)
        found = pc(_no_data(nodes), indep_test="pit-ref", show_progress=False, p_value=p_value)
        marks = found.G.graph  # [a, b] is the mark at a: -1 for a tail, 1 for an arrowhead.
        return _from_matrix(nodes, (marks == -1) | (marks == 1) & (marks.T == 1))

    return learner


def _gcastle(variant: str) -> Learner:
    logging.disable(logging.INFO)  # It announces its backend on import.
    try:
        from castle.algorithms import PC
    finally:
        logging.disable(logging.NOTSET)

    def learner(nodes: list[Any], independent: Independent) -> nx.DiGraph:
        p_value = _by_position(nodes, independent)
        search = PC(variant, ci_test=lambda data, x, y, given: (None, None, p_value(x, y, given)))
        search.learn(_no_data(nodes))
        return _from_matrix(nodes, np.asarray(search.causal_matrix))

    return learner


def _no_data(nodes: list[Any]) -> np.ndarray:
    return np.zeros((len(nodes) + 1, len(nodes)))


def _by_position(nodes: list[Any], independent: Independent) -> Callable[..., float]:
    return lambda x, y, z: float(independent(nodes[x], nodes[y], frozenset(nodes[v] for v in z)))


def _from_matrix(nodes: list[Any], arcs: np.ndarray) -> nx.DiGraph:
    graph = nx.empty_graph(nodes, nx.DiGraph)
    graph.add_edges_from((nodes[a], nodes[b]) for a, b in np.argwhere(arcs))
    return graph


class Peer(NamedTuple):
    distribution: str
    requirements: str
    load: Callable[[], Learner]


_PGMPY, _GCASTLE = ("pgmpy", "'pgmpy>=1.1'"), ("gcastle", "gcastle torch")

PEERS = {
    "pgmpy": Peer(*_PGMPY, partial(_pgmpy, "parallel")),
    "pgmpy-orig": Peer(*_PGMPY, partial(_pgmpy, "orig")),
    "pgmpy-stable": Peer(*_PGMPY, partial(_pgmpy, "stable")),
    "causal-learn": Peer("causal-learn", "causal-learn", _causal_learn),
    "gcastle": Peer(*_GCASTLE, partial(_gcastle, "original")),
    "gcastle-stable": Peer(*_GCASTLE, partial(_gcastle, "stable")),
    "gcastle-parallel": Peer(*_GCASTLE, partial(_gcastle, "parallel")),
}


def load_peer(name: str) -> tuple[Learner, str]:
    """The learner, and its name with the installed version."""
    peer = PEERS[name]
    try:
        return peer.load(), f"{name} {version(peer.distribution)}"
    except ImportError as error:
        raise InputError(
            f"cannot import {peer.distribution} ({error}). Install it with: "
            f"pip install {peer.requirements}"
        ) from None
