"""`for v in members(nodes)` in compiled code, where a generator would be too slow."""

from typing import Any

from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

from pit_ref import sets as node_sets
from pit_ref.compiling.internals import RefType, cgutils, iternext_impl, value_of


class _Members(types.SimpleIteratorType):
    def __init__(self, nodes: Any) -> None:
        self.nodes = nodes
        super().__init__(f"members({nodes})", types.int64)


@register_model(_Members)
class _MembersModel(models.StructModel):
    def __init__(self, manager: Any, kind: _Members) -> None:
        super().__init__(manager, kind, [("rest", types.EphemeralPointer(kind.nodes))])


def iterate_over(kind: type) -> None:
    """Make `members` work on this kind of set."""

    @type_callable(node_sets.members)
    def _(context: Any) -> Any:
        return lambda nodes: _Members(types.unliteral(nodes)) if isinstance(nodes, kind) else None

    @lower_builtin(node_sets.members, kind)
    def _(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        iterator = context.make_helper(builder, signature.return_type)
        rest = context.get_value_as_data(builder, signature.return_type.nodes, args[0])
        iterator.rest = cgutils.alloca_once_value(builder, rest)
        return value_of(iterator)


@lower_builtin("iternext", _Members)
@iternext_impl(RefType.UNTRACKED)
def _advance(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    members = signature.args[0]
    iterator = context.make_helper(builder, members, args[0])
    rest = context.unpack_value(builder, members.nodes, iterator.rest)

    def call(function: Any) -> Any:
        typed = context.typing_context.resolve_value_type(function)
        call_type = typed.get_call_type(context.typing_context, (members.nodes,), {})
        return context.get_function(typed, call_type)(builder, [rest])

    result.set_valid(builder.not_(call(node_sets.is_empty)))
    with builder.if_then(result.is_valid()):
        result.yield_(call(node_sets.first))
        context.pack_value(builder, members.nodes, call(node_sets.all_but_first), iterator.rest)
