"""The stable algorithms do not depend on the node order, even when the test lies."""

import random
import zlib
from functools import partial

from pit_ref.graphs.dag import Dag
from pit_ref.harness.claim import DagClaim, Verdict
from pit_ref.harness.listings import small_classes
from pit_ref.independence.custom import CustomTest, Independent
from pit_ref.learning.learn import learn
from pit_ref.sets import node_set
from pit_ref.strategies import dags

EXAMPLES = dags(max_nodes=8)
LIE_RATE = 0.2
SHUFFLES = 2


def liar(dag: Dag) -> Independent:
    """The oracle, but wrong on a fixed fifth of the questions, whichever end asks them."""

    def independent(x: int, y: int, given: frozenset[int]) -> bool:
        question = min(x, y), max(x, y), node_set(given)
        lies = zlib.crc32(repr((dag.parents, question)).encode()) / 2**32 < LIE_RATE
        return dag.separated(*question) != lies

    return independent


def depends_on_order(name: str, dag: Dag) -> str | None:
    nodes, rng = list(range(dag.n)), random.Random(str(dag))
    orders = [nodes, nodes[::-1], *(rng.sample(nodes, dag.n) for _ in range(SHUFFLES))]
    graphs = [
        set(learn(CustomTest(order, liar(dag)), name).to_networkx().edges) for order in orders
    ]
    for order, arcs in zip(orders, graphs, strict=True):
        if arcs != graphs[0]:
            return f"in the order {order}, {name} differs on the arcs {sorted(arcs ^ graphs[0])}"
    return None


CLAIMS = [
    DagClaim(
        id=f"stability/{name}",
        statement=f"Under a symmetric test that lies, {name} gives one skeleton in every node "
        "order, and the default orientation gives it one set of arrows.",
        expected=Verdict.HOLDS,
        examples=EXAMPLES,
        applies=lambda dag: dag.n >= 3,
        violation=partial(depends_on_order, name),
        listings=(small_classes,),
    )
    for name in ("pc-stable", "pit-stable")
]
