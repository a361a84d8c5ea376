"""Learning from a test that is wrong now and then, as a statistical one is."""

import zlib
from functools import lru_cache

from pit_ref import CustomTest, learn
from pit_ref.sets import node_set

LIE_RATE = 0.2


def liar(dag):
    """The oracle, but wrong on a fixed fifth of the questions, whichever end asks them."""

    def independent(x, y, given):
        question = min(x, y), max(x, y), node_set(given)
        lies = zlib.crc32(repr((dag.parents, question)).encode()) / 2**32 < LIE_RATE
        return dag.separated(*question) != lies

    return independent


@lru_cache(maxsize=1024)
def lied_to(dag, algorithm, order=None, knowledge=None):
    return learn(CustomTest(order or range(dag.n), liar(dag)), algorithm, knowledge=knowledge)
