"""A node set as a vector of words, held by value: no allocation, and SIMD where there is any.

The number of words is part of the type, so each width is compiled once. The widths hold 512,
2,048, 8,192, ... nodes.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model, typeof_impl

from pit_ref import sets as node_sets
from pit_ref.compiling.internals import cgutils
from pit_ref.compiling.jit import compiled_as
from pit_ref.sets import narrow  # noqa: F401 (compiled code may use both kinds)
from pit_ref.sets.iteration import iterate_over

WORD = ir.IntType(64)


class Sets(np.ndarray):
    """A one-dimensional array of wide sets, such as a graph."""

    __numba_array_subtype_dispatch__ = True


def empty_sets(count: int, n: int) -> Sets:
    """`count` empty sets, each with room for n nodes."""
    width = 8
    while 64 * width < n:
        width *= 4
    return np.zeros(count, f"V{8 * width}").view(Sets)


def to_sets(sets: Sequence[node_sets.NodeSet], n: int) -> Sets:
    kind = empty_sets(0, n).dtype
    packed = bytearray().join(nodes.to_bytes(kind.itemsize, "little") for nodes in sets)
    return np.frombuffer(packed, kind).view(Sets)


def from_sets(sets: np.ndarray) -> list[node_sets.NodeSet]:
    return [int.from_bytes(packed, "little") for packed in sets.tolist()]


class Wide(types.Type):
    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"Wide{width}")


@register_model(Wide)
class _WideModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Wide) -> None:
        super().__init__(manager, kind, ir.VectorType(WORD, kind.width))

    # In memory the vector is packed, since a list or an array need not be aligned to its size.

    def get_data_type(self) -> Any:
        return ir.LiteralStructType([self.get_value_type()], packed=True)

    def as_data(self, builder: Any, value: Any) -> Any:
        return builder.insert_value(self.get_data_type()(ir.Undefined), value, 0)

    def from_data(self, builder: Any, value: Any) -> Any:
        return builder.extract_value(value, 0)


@typeof_impl.register(Sets)
def _typeof_sets(sets: Sets, _: Any) -> Any:
    return types.Array(Wide(sets.itemsize // 8), 1, "C", aligned=False)


class _Lanes:
    """Builds the instructions that act on all the words of a set at once."""

    def __init__(self, builder: Any, width: int) -> None:
        self.ir, self.width = builder, width
        self.vector = ir.VectorType(WORD, width)
        self.index = self.vector([WORD(i) for i in range(width)])

    def each(self, word: Any) -> Any:
        if isinstance(word, int):
            return self.vector([WORD(word)] * self.width)
        one = self.ir.insert_element(self.vector(None), word, WORD(0))
        return self.ir.shuffle_vector(one, one, ir.VectorType(ir.IntType(32), self.width)(None))

    def split(self, v: Any) -> tuple[Any, Any]:
        """The word that holds node v, and its bit there."""
        return self.ir.lshr(v, WORD(6)), self.ir.shl(WORD(1), self.ir.and_(v, WORD(63)))

    def where(self, relation: str, i: Any, chosen: Any, otherwise: Any) -> Any:
        """`chosen` in the words whose index has that relation to i."""
        selected = self.ir.icmp_signed(relation, self.index, self.each(i))
        return self.ir.select(selected, chosen, otherwise)

    def single(self, v: Any) -> Any:
        i, bit = self.split(v)
        return self.where("==", i, self.each(bit), self.each(0))

    def occupied(self, nodes: Any) -> Any:
        """One bit for each word that is not zero."""
        flags = self.ir.icmp_signed("!=", nodes, self.each(0))
        return self.ir.bitcast(flags, ir.IntType(self.width))

    def count_zeros(self, count: Any, number: Any) -> Any:
        zeros = count(number, cgutils.false_bit)
        return (self.ir.zext if number.type.width < 64 else self.ir.trunc)(zeros, WORD)

    def call(self, name: str, result: Any, words: Any) -> Any:
        kind = ir.FunctionType(result, [self.vector])
        function = cgutils.get_or_insert_function(self.ir.module, kind, f"{name}.v{self.width}i64")
        return self.ir.call(function, [words])

    def total(self, words: Any) -> Any:
        return self.call("llvm.vector.reduce.add", WORD, words)


def _are_wide(*kinds: Any) -> bool:
    return all(isinstance(kind, Wide) for kind in kinds)


def _emits(function: Callable[..., Any], result: Any = None, sets: int = 1) -> Callable[[Any], Any]:
    """Compile `function` with `emit`. It takes so many wide sets, and after one perhaps a node."""

    def register(emit: Callable[..., Any]) -> Callable[..., Any]:
        def typed(nodes: Wide, *other: Any) -> Any:
            other = tuple(kind if kind == nodes else types.int64 for kind in other)
            return (result or nodes)(nodes, *other), lambda _, builder, __, args: emit(
                _Lanes(builder, nodes.width), *args
            )

        unary = intrinsic(lambda _, nodes: typed(nodes))
        binary = intrinsic(lambda _, nodes, other: typed(nodes, other))
        forms: dict[int, Any] = {
            2: lambda nodes: unary(nodes),
            3: lambda nodes, other: binary(nodes, other),
        }
        form = forms[emit.__code__.co_argcount]
        form.__qualname__ = f"wide_{function.__name__}"
        compiled_as(function, lambda *kinds: _are_wide(*kinds[:sets]))(form)
        return emit

    return register


for _and, _or, _xor in (
    (operator.and_, operator.or_, operator.xor),
    (operator.iand, operator.ior, operator.ixor),
):
    _emits(_and, sets=2)(lambda lanes, a, b: lanes.ir.and_(a, b))
    _emits(_or, sets=2)(lambda lanes, a, b: lanes.ir.or_(a, b))
    _emits(_xor, sets=2)(lambda lanes, a, b: lanes.ir.xor(a, b))
_emits(operator.invert)(lambda lanes, a: lanes.ir.xor(a, lanes.each(-1)))
_emits(node_sets.plus)(lambda lanes, nodes, v: lanes.ir.or_(nodes, lanes.single(v)))
compiled_as(bool, _are_wide)(lambda nodes: not node_sets.is_empty(nodes))
compiled_as(operator.not_, _are_wide)(lambda nodes: node_sets.is_empty(nodes))
compiled_as(operator.eq, _are_wide)(lambda a, b: node_sets.is_empty(a ^ b))
compiled_as(operator.ne, _are_wide)(lambda a, b: not node_sets.is_empty(a ^ b))
iterate_over(Wide)


@_emits(node_sets.minus)
def _minus(lanes: _Lanes, nodes: Any, v: Any) -> Any:
    return lanes.ir.and_(nodes, lanes.ir.xor(lanes.single(v), lanes.each(-1)))


@_emits(node_sets.contains, types.boolean)
def _contains(lanes: _Lanes, nodes: Any, v: Any) -> Any:
    i, bit = lanes.split(v)
    return lanes.ir.icmp_signed(
        "!=", lanes.ir.and_(lanes.ir.extract_element(nodes, i), bit), WORD(0)
    )


@_emits(node_sets.is_empty, types.boolean)
def _is_empty(lanes: _Lanes, nodes: Any) -> Any:
    return lanes.ir.icmp_signed("==", lanes.call("llvm.vector.reduce.or", WORD, nodes), WORD(0))


@_emits(node_sets.size, types.int64)
def _size(lanes: _Lanes, nodes: Any) -> Any:
    return lanes.total(lanes.call("llvm.ctpop", lanes.vector, nodes))


@_emits(node_sets.first, types.int64)
def _first(lanes: _Lanes, nodes: Any) -> Any:
    i = lanes.count_zeros(lanes.ir.cttz, lanes.occupied(nodes))
    bit = lanes.count_zeros(lanes.ir.cttz, lanes.ir.extract_element(nodes, i))
    return lanes.ir.add(lanes.ir.shl(i, WORD(6)), bit)


@_emits(node_sets.last, types.int64)
def _last(lanes: _Lanes, nodes: Any) -> Any:
    occupied = lanes.occupied(nodes)
    occupied = lanes.ir.or_(occupied, occupied.type(1))  # An empty set falls to word 0, and -1.
    i = lanes.ir.sub(WORD(lanes.width - 1), lanes.count_zeros(lanes.ir.ctlz, occupied))
    zeros = lanes.count_zeros(lanes.ir.ctlz, lanes.ir.extract_element(nodes, i))
    return lanes.ir.add(lanes.ir.shl(i, WORD(6)), lanes.ir.sub(WORD(63), zeros))


@_emits(node_sets.all_but_first)
def _all_but_first(lanes: _Lanes, nodes: Any) -> Any:
    i = lanes.count_zeros(lanes.ir.cttz, lanes.occupied(nodes))
    return lanes.where("==", i, lanes.ir.and_(nodes, lanes.ir.sub(nodes, lanes.each(1))), nodes)


@_emits(node_sets.below)
def _below(lanes: _Lanes, nodes: Any, v: Any) -> Any:
    i, bit = lanes.split(v)
    part = lanes.where("==", i, lanes.each(lanes.ir.sub(bit, WORD(1))), lanes.each(0))
    return lanes.ir.and_(nodes, lanes.where("<", i, lanes.each(-1), part))


@_emits(node_sets.digest, types.int64)
def _digest(lanes: _Lanes, nodes: Any) -> Any:
    """The sum of each salted word's SplitMix64 hash. That is one-to-one within a word."""
    build = lanes.ir
    words = build.add(nodes, build.mul(lanes.index, lanes.each(0x9E3779B97F4A7C15)))
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        words = build.mul(
            build.xor(words, build.lshr(words, lanes.each(shift))), lanes.each(factor)
        )
    return lanes.total(words)


@intrinsic
def _nothing(_: Any, graph: Any) -> Any:
    vector = ir.VectorType(WORD, graph.dtype.width)
    return graph.dtype(graph), lambda *_: vector(None)


compiled_as(node_sets.no_nodes, lambda graph: isinstance(graph.dtype, Wide))(
    lambda graph: _nothing(graph)
)
