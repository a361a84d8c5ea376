"""Decorators that let plain Python be compiled without a second copy.

A `jitable` function or a `record` stays ordinary Python. It is compiled when a `Kernel` reaches it.
"""

import contextlib
import inspect
import logging
import threading
import zlib
from collections.abc import Callable, Iterator
from functools import cache
from types import FunctionType
from typing import Any, TypeVar

import numba
import numpy as np
from numba.core import event, types
from numba.core.caching import FunctionCache
from numba.extending import overload, overload_method, register_jitable

from pit_ref.compiling.fingerprint import dependencies, fingerprint

F = TypeVar("F", bound=Callable[..., Any])
R = TypeVar("R", bound=type)

# Division by zero gives inf or nan, as in numpy, and nothing is wrapped for C or Python callers.
OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
HELPER = {**OPTIONS, "no_cpython_wrapper": True}
INLINE = {**HELPER, "forceinline": True}

CORES: int = numba.config.NUMBA_DEFAULT_NUM_THREADS  # Those this process may use

log = logging.getLogger("pit_ref")


def jitable(function: F) -> F:
    """Let compiled code call this function."""
    dependencies(function.__module__)  # Read the source as it is now, not after a later edit.
    return register_jitable(**HELPER)(function)


def inlined(function: F) -> F:
    """A `jitable` step of a hot loop, which the compiler must merge into its caller."""
    dependencies(function.__module__)
    return register_jitable(**INLINE)(function)


def record(cls: R) -> R:
    """Let compiled code call the public methods of a NamedTuple of numbers and arrays.

    Methods of one name take the same arguments in every record, and are `inlined`.
    """
    dependencies(cls.__module__)
    for name, method in inspect.getmembers(cls, inspect.isfunction):
        if not name.startswith("_"):
            _register_method(name, tuple(inspect.signature(method).parameters))
    return cls


@cache
def _register_method(name: str, parameters: tuple[str, ...]) -> None:
    def resolve(self: Any, *_: Any) -> Any:
        return getattr(self.instance_class, name)

    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    signature = inspect.Signature([inspect.Parameter(each, kind) for each in parameters])
    resolve.__signature__ = signature  # type: ignore[attr-defined]
    overload_method(types.BaseNamedTuple, name, jit_options=INLINE, strict=False)(resolve)


def compiled_as(function: Callable[..., Any], when: Callable[..., bool]) -> Callable[[F], F]:
    """Give compiled code its own form of `function`, for the argument types `when` accepts."""

    def register(form: F) -> F:
        @overload(function, jit_options=INLINE, strict=False)
        def choose(*argument_types: Any) -> Any:
            return form if when(*argument_types) else None

        return form

    return register


class Kernel:
    """An entry point into compiled code: built on first use, cached on disk, free of the GIL.

    The code may not create arrays. In return it counts no references, which would cost more than
    a test does.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        dependencies(function.__module__)
        self.function = function
        self._built: dict[Any, Any] = {}
        self._lock = threading.Lock()

    def __call__(self, *arguments: Any) -> Any:
        return self.built_for(*arguments)(*arguments)

    def built_for(self, *arguments: Any) -> Callable[..., Any]:
        return self.compile_for(*arguments).entry_point

    def compile_for(self, *arguments: Any) -> Any:
        kind = _kind_of(arguments)
        with self._lock:
            if kind not in self._built:
                signature = tuple(map(numba.typeof, arguments))
                dispatcher = self._dispatcher(signature, set(_records_in(arguments)))
                with event.install_listener("numba:compile", _Announcer()):
                    dispatcher.compile(signature)
                self._built[kind] = dispatcher.overloads[signature]
        return self._built[kind]

    def _dispatcher(self, signature: tuple[Any, ...], records: set[type]) -> Any:
        # numba names its cache files after the function, so the name carries the fingerprint.
        # With one signature to a file, two first runs at once can only write the same thing.
        source = self.function
        digest = fingerprint(source.__module__, *(cls.__module__ for cls in records))
        twin = FunctionType(source.__code__, source.__globals__, argdefs=source.__defaults__)
        twin.__qualname__ = f"{source.__name__}_{digest}_{zlib.crc32(str(signature).encode()):x}"
        dispatcher = numba.njit(twin, nogil=True, **OPTIONS)
        with contextlib.suppress(RuntimeError):  # No folder can be written: compile each time.
            dispatcher._cache = _QuickCache(twin)
        return dispatcher


class _QuickCache(FunctionCache):
    """Loads machine code without first importing the rest of numba, which only compiling needs."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


def _kind_of(value: Any) -> Any:
    """Tells apart all that `numba.typeof` does, far faster."""
    if isinstance(value, np.ndarray):
        flags = value.flags
        return value.dtype, value.ndim, flags.c_contiguous, flags.f_contiguous, flags.writeable
    if isinstance(value, tuple):
        return type(value), *map(_kind_of, value)
    return type(value)


def _records_in(values: tuple[Any, ...]) -> Iterator[type]:
    for value in values:
        if isinstance(value, tuple):
            yield type(value)
            yield from _records_in(value)


class _Announcer(event.Listener):
    """Says once that the wait is a compilation. A load from the cache says nothing."""

    said = False

    def on_start(self, event: Any) -> None:
        if not _Announcer.said:
            log.info("Compiling the search for this machine; later runs reuse it.")
        _Announcer.said = True

    def on_end(self, event: Any) -> None:
        pass
