"""Decorators that let plain Python be compiled without a second copy.

A `jitable` function or a `record` stays ordinary Python. It is compiled when a `Kernel` reaches it.
"""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import numba
from numba import types
from numba.extending import overload, overload_method, register_jitable

from pit_ref.compiling.fingerprint import dependencies
from pit_ref.compiling.internals import (
    NO_C_WRAPPER,
    NO_PYTHON_WRAPPER,
    NO_REFERENCE_COUNTS,
    ONLY_LINKED,
)

F = TypeVar("F", bound=Callable[..., Any])
R = TypeVar("R", bound=type)

OPTIONS = {"error_model": "numpy", **NO_REFERENCE_COUNTS}  # Division by zero gives inf or nan.
HELPER = {**OPTIONS, **NO_C_WRAPPER, **NO_PYTHON_WRAPPER, **ONLY_LINKED}
INLINE = {**HELPER, "forceinline": True}

CORES: int = numba.config.NUMBA_DEFAULT_NUM_THREADS  # Those this process may use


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
