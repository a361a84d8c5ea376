"""Calling one kernel from another through its address.

numba copies a callee into each function above it and optimises it again every time. For a
statistical test under the search loop, that would double the wait of a first run.
"""

from typing import Any

import numba
from numba.core import cgutils, types
from numba.extending import intrinsic

from pit_ref.compiling.jit import Kernel


def address_of(kernel: Kernel, like: Any, *arguments: Any) -> int:
    """For `call_at`, which must be given arguments of these types. `like` is a sample result."""
    built = kernel.compile_for(*arguments)
    if built.signature.return_type != numba.typeof(like):
        raise TypeError(f"{kernel.function.__name__} returns {built.signature.return_type}")
    return built.library.get_pointer_to_function(built.fndesc.llvm_func_name)


@intrinsic
def call_at(_: Any, address: Any, like: Any, arguments: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        convention, kinds = context.call_conv, list(arguments)
        function = builder.inttoptr(
            values[0], convention.get_function_type(like, kinds).as_pointer()
        )
        passed = cgutils.unpack_tuple(builder, values[2])
        status, result = convention.call_function(builder, function, like, kinds, passed)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    return like(types.int64, like, arguments), build
