"""A node set as one machine word: up to 62 nodes."""

from typing import Any

from numba.core import types
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros
from numba.extending import intrinsic

from pit_ref.compiling.jit import compiled_as
from pit_ref.graphs import bits
from pit_ref.graphs.compiled.iteration import iterate_over


def _is_word(nodes: Any, *_: Any) -> bool:
    return isinstance(nodes, types.Integer)


for _as_written in (
    bits.plus,
    bits.minus,
    bits.contains,
    bits.is_empty,
    bits.all_but_first,
    bits.below,
    bits.digest,
):
    compiled_as(_as_written, _is_word)(_as_written)

compiled_as(bits.no_nodes, lambda graph: _is_word(graph.dtype))(bits.no_nodes)
compiled_as(bits.size, _is_word)(lambda nodes: popcount(nodes))
compiled_as(bits.first, _is_word)(lambda nodes: trailing_zeros(nodes))
compiled_as(bits.last, _is_word)(lambda nodes: 63 - leading_zeros(nodes))
iterate_over(types.Integer)


@intrinsic
def popcount(_: Any, word: Any) -> Any:
    """The number of bits set in a 64-bit word."""
    return types.int64(word), lambda context, builder, signature, args: builder.ctpop(args[0])
