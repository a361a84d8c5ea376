"""A kernel bound to its first argument, a record, so that callers need not know the record's type.

They are then compiled once for all such records, and pass an address in place of all its fields.
"""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from pit_ref.compiling.kernel import Kernel, Pointer

ROOM = 4096  # Bytes for one record


class Bound(types.WrapperAddressProtocol):
    """Compiled code calls it with `address`, then the other arguments. It keeps the record alive.

    The kernel reads its record with `load`, and must raise no exception.
    """

    def __init__(self, kernel: Kernel, record: Any, *others: Any) -> None:
        self._record, self._room = record, np.empty(ROOM, np.uint8)
        self.address = self._room.ctypes.data
        _copy_to(self.address, record)
        (compiled,) = kernel.callback_for(Pointer(record), *others).overloads.values()
        self._entry = types.CompileResultWAP(compiled).address
        result, (_, *kinds) = compiled.signature.return_type, compiled.signature.args
        self._numba_type_ = types.FunctionType(result(types.intp, *kinds))

    def __wrapper_address__(self) -> int:
        return self._entry

    def signature(self) -> Any:
        return self._numba_type_.signature


@intrinsic
def load(_: Any, pointer: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return context.unpack_value(builder, pointer.dtype, arguments[0], align=1)

    return pointer.dtype(pointer), emit


@intrinsic
def _store(_: Any, address: Any, record: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        layout = context.get_data_type(record)
        assert context.get_abi_sizeof(layout) <= ROOM
        place = builder.inttoptr(arguments[0], layout.as_pointer())
        context.pack_value(builder, record, arguments[1], place, align=1)

    return types.none(address, record), emit


@Kernel
def _copy_to(address: int, record: Any) -> None:
    _store(address, record)
