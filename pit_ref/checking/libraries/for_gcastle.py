from typing import Any

import networkx as nx
import numpy as np

from pit_ref.checking.libraries.positions import by_position, named_graph, unread_table


def pc(nodes: list[Any], independent: Any, **options: Any) -> nx.DiGraph:
    from castle.algorithms import PC

    p_value = by_position(nodes, independent)
    search = PC(ci_test=lambda data, x, y, given: (None, None, p_value(x, y, given)), **options)
    search.learn(unread_table(nodes))
    return named_graph(nodes, np.argwhere(np.asarray(search.causal_matrix)))


def pc_on_data(frame: Any, **options: Any) -> nx.DiGraph:
    from castle.algorithms import PC

    search = PC(**options)
    search.learn(frame.to_numpy())
    return named_graph(frame.columns, np.argwhere(np.asarray(search.causal_matrix)))
