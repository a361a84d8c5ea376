"""The node sets of `bits.py` in compiled code, as one machine word: up to 62 nodes."""

from typing import Any

from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl
from numba.cpython.unsafe.numbers import leading_zeros
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from pit_ref.compiling.jit import compiled_as
from pit_ref.graphs import bits

MAX_NODES = 62


def _is_word(nodes: Any, *_: Any) -> bool:
    return isinstance(nodes, types.Integer)


def _holds_words(graph: Any, *_: Any) -> bool:
    return isinstance(graph, types.Array) and graph.ndim == 1


for _function in (
    bits.contains,
    bits.plus,
    bits.minus,
    bits.is_empty,
    bits.same,
    bits.overlap,
    bits.before,
    bits.lowest_above,
    bits.below,
    bits.above,
    bits.digest,
):
    compiled_as(_function, _is_word)(_function)

for _table_function in (bits.no_nodes, bits.all_nodes, bits.assign, bits.discard, bits.union_over):
    compiled_as(_table_function, _holds_words)(_table_function)


@intrinsic
def popcount(_: Any, word: Any) -> Any:
    return types.int64(word), lambda context, builder, signature, args: builder.ctpop(args[0])


@compiled_as(bits.size, _is_word)
def _size(nodes: int) -> int:
    return popcount(nodes)


@compiled_as(bits.last, _is_word)
def _last(nodes: int) -> int:
    return 63 - leading_zeros(nodes)


# numba's own generators are too slow for the inner loops, so `members` is an iterator type.
class _Members(types.SimpleIteratorType):
    def __init__(self) -> None:
        super().__init__("members", types.int64)


@register_model(_Members)
class _MembersModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("rest", types.EphemeralPointer(types.int64))])


@type_callable(bits.members)
def _type_members(context: Any) -> Any:
    return lambda nodes: _Members() if _is_word(nodes) else None


@lower_builtin(bits.members, types.Integer)
def _begin(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    iterator = context.make_helper(builder, signature.return_type)
    word = context.cast(builder, args[0], signature.args[0], types.int64)
    iterator.rest = cgutils.alloca_once_value(builder, word)
    return iterator._getvalue()


@lower_builtin("iternext", _Members)
@iternext_impl(RefType.UNTRACKED)
def _advance(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    iterator = context.make_helper(builder, signature.args[0], args[0])
    rest = builder.load(iterator.rest)
    result.set_valid(builder.icmp_signed("!=", rest, rest.type(0)))
    result.yield_(builder.cttz(rest, cgutils.false_bit))
    builder.store(builder.and_(rest, builder.sub(rest, rest.type(1))), iterator.rest)
