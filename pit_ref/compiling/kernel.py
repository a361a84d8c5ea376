"""Entry points into compiled code: built on first use, cached on disk, free of the GIL."""

import contextlib
import logging
import mmap
import threading
import zlib
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from types import FunctionType
from typing import Any, NamedTuple

import numba
import numpy as np
from llvmlite import binding
from numba import types
from numba.extending import is_jitted

from pit_ref.compiling.fingerprint import dependencies, fingerprint
from pit_ref.compiling.internals import NO_C_WRAPPER, NO_PYTHON_WRAPPER, enable_cache, event
from pit_ref.compiling.jit import OPTIONS
from pit_ref.errors import InputError

log = logging.getLogger("pit_ref")


class Pointer(NamedTuple):
    """Among the arguments of `callback_for`, it stands for the address of such a record."""

    record: Any


class Kernel:
    """A function of this package, compiled for each kind of arguments that it is given.

    The code may not create arrays. In return it counts no references.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        dependencies(function.__module__)  # Read the source as it is now, not after a later edit.
        self.function = function
        self._built: dict[Any, Any] = {}
        self._lock = threading.Lock()

    def __call__(self, *arguments: Any) -> Any:
        return self.built_for(*arguments)(*arguments)

    def built_for(self, *arguments: Any) -> Callable[..., Any]:
        """For Python to call, with arguments of these types."""
        return self._build(arguments, NO_C_WRAPPER)[1]

    def callback_for(self, *arguments: Any) -> Any:
        """For another kernel to be given as an argument, and to call with these types.

        That kernel is compiled once for all such functions, and holds no copy of them.
        """
        return self._build(arguments, NO_PYTHON_WRAPPER)[0]

    def _build(self, arguments: tuple[Any, ...], wrapper: dict[str, bool]) -> tuple[Any, Any]:
        key = *wrapper, _kind_of(arguments)
        with self._lock:
            if key not in self._built:
                if numba.config.DISABLE_JIT:
                    raise InputError("this needs compiled code: unset NUMBA_DISABLE_JIT")
                signature = tuple(map(type_of, arguments))
                records = {record.__module__ for record in _records_in(arguments)}
                dispatcher = self._dispatcher(wrapper, signature, records)
                with event.install_listener("numba:compile", _Announcer()):
                    self._built[key] = dispatcher, dispatcher.compile(signature)
        return self._built[key]

    def _dispatcher(self, wrapper: dict[str, bool], signature: Any, records: set[str]) -> Any:
        # numba names a cache file after its function, so the name tells all that the code depends
        # on. Two processes that write one file at once can then only write the same thing.
        source = self.function
        variant = zlib.crc32(repr((wrapper, signature, _processor())).encode())
        twin = FunctionType(source.__code__, source.__globals__, argdefs=source.__defaults__)
        twin.__qualname__ = (
            f"{source.__name__}_{fingerprint(source.__module__, *records)}_{variant}"
        )
        dispatcher = numba.njit(twin, nogil=True, **OPTIONS, **wrapper)
        with contextlib.suppress(RuntimeError):  # No folder can be written: compile each time.
            enable_cache(dispatcher)
        return dispatcher


def type_of(value: Any) -> Any:
    """As `numba.typeof`, but a callback is known by its signature, and a type stands for itself."""
    if is_jitted(value):
        return types.FunctionType(value.nopython_signatures[0])
    if isinstance(value, Pointer):
        return types.CPointer(type_of(value.record))
    if isinstance(value, tuple):
        return types.BaseTuple.from_types([type_of(each) for each in value], type(value))
    return value if isinstance(value, types.Type) else numba.typeof(value)


def _kind_of(value: Any) -> Any:
    """Tells apart all that `type_of` does, far faster."""
    if isinstance(value, np.ndarray):
        flags = value.flags
        return value.dtype, value.ndim, flags.c_contiguous, flags.f_contiguous, flags.writeable
    if isinstance(value, tuple):
        return type(value), *map(_kind_of, value)
    if is_jitted(value):
        return _signature_of(value)
    return value.name if isinstance(value, types.Type) else type(value)


@lru_cache(maxsize=256)
def _signature_of(callback: Any) -> str:
    """As text, which hashes far faster than numba's types do."""
    return str(callback.nopython_signatures[0])


def _records_in(values: tuple[Any, ...]) -> Iterator[type]:
    for value in values:
        if isinstance(value, tuple):
            yield type(value)
            yield from _records_in(value)


@cache
def _processor() -> tuple[Any, ...]:
    """Machines of several kinds may share one cache."""
    chosen = numba.config.CPU_NAME, numba.config.CPU_FEATURES
    return *chosen, binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()


class _Announcer(event.Listener):
    """Says once that the wait is a compilation. A load from the cache says nothing."""

    said = mmap.mmap(-1, 1)  # One flag, which forked workers share

    def on_start(self, event: Any) -> None:
        if not self.said[0]:
            log.info("Compiling the search for this machine; later runs reuse it.")
        self.said[0] = True

    def on_end(self, event: Any) -> None:
        pass
