"""A node set as one machine word: up to 62 nodes."""

from typing import Any

from numba import types
from numba.extending import intrinsic

from pit_ref import sets as node_sets
from pit_ref.compiling.internals import cgutils
from pit_ref.compiling.jit import compiled_as
from pit_ref.sets.iteration import iterate_over


def _is_word(nodes: Any, *_: Any) -> bool:
    return isinstance(nodes, types.Integer)


for _as_written in (
    node_sets.plus,
    node_sets.minus,
    node_sets.contains,
    node_sets.is_empty,
    node_sets.all_but_first,
    node_sets.below,
    node_sets.digest,
):
    compiled_as(_as_written, _is_word)(_as_written)

compiled_as(node_sets.no_nodes, lambda graph: _is_word(graph.dtype))(node_sets.no_nodes)
compiled_as(node_sets.size, _is_word)(lambda nodes: popcount(nodes))
compiled_as(node_sets.first, _is_word)(lambda nodes: _trailing_zeros(nodes))
compiled_as(node_sets.last, _is_word)(lambda nodes: 63 - _leading_zeros(nodes))
iterate_over(types.Integer)


@intrinsic
def popcount(_: Any, word: Any) -> Any:
    """The number of bits set in a 64-bit word."""
    return types.int64(word), lambda context, builder, signature, args: builder.ctpop(args[0])


@intrinsic
def _trailing_zeros(_: Any, word: Any) -> Any:
    return word(word), lambda _, builder, __, args: builder.cttz(args[0], cgutils.false_bit)


@intrinsic
def _leading_zeros(_: Any, word: Any) -> Any:
    return word(word), lambda _, builder, __, args: builder.ctlz(args[0], cgutils.false_bit)
