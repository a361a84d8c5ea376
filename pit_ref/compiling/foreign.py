"""Compiling a function from outside the package, with the plain functions that it calls.

numba freezes the global values that a function reads. So nothing here is kept on disk, and within
a process a function is compiled again whenever it, a helper or one of those values has changed.
"""

import dis
import re
import sysconfig
import warnings
from collections.abc import Callable, Iterator
from functools import lru_cache
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.extending import register_jitable

from pit_ref.compiling.internals import NO_PYTHON_WRAPPER
from pit_ref.compiling.kernel import type_of

_LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
_CHECKED = {"boundscheck": True}  # A bad index raises, as in Python.


class NotCompilable(Exception):
    """The message gives numba's reason, in one line."""


def foreign_callback(function: Callable[..., Any], *arguments: Any) -> Any:
    """As `Kernel.callback_for`. Raises `NotCompilable`."""
    if numba.config.DISABLE_JIT:
        raise NotCompilable("NUMBA_DISABLE_JIT is set")
    try:
        frozen = _freeze(function, _package_of(function))
    except RecursionError:
        raise NotCompilable("it is recursive") from None
    built = _compile(frozen, tuple(map(type_of, arguments)))
    if isinstance(built, str):
        raise NotCompilable(built)
    return built


Bindings = tuple[tuple[str, Any], ...]


class _Function(NamedTuple):
    code: CodeType
    defaults: Any
    cells: tuple[Any, ...]
    names: Bindings


class _Module(NamedTuple):
    name: str
    names: Bindings


class _Value:
    """Equal to another if compiled code would read the same from both."""

    def __init__(self, value: Any) -> None:
        self.value, self._key = value, _content(value)

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Value) and self._key == other._key


def _content(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes()
    if isinstance(value, tuple):
        return type(value), *map(_content, value)
    return (type(value), value) if isinstance(value, int | float | str) else id(value)


def _freeze(value: Any, package: str, names: tuple[str, ...] = ()) -> Any:
    """A snapshot of the value and all that it reads. Of a module, that is the listed `names`."""
    if isinstance(value, FunctionType) and _is_users(value, value.__code__.co_filename, package):
        reads, scope = dict.fromkeys(_reads_in(value.__code__)), value.__globals__
        names, package = tuple(name for name, _ in reads), _package_of(value)
        cells = (_freeze(cell.cell_contents, package, names) for cell in value.__closure__ or ())
        used = [name for name, is_global in reads if is_global and name in scope]
        bound = ((name, _freeze(scope[name], package, names)) for name in used)
        return _Function(value.__code__, _Value(value.__defaults__), tuple(cells), tuple(bound))
    if isinstance(value, ModuleType) and _is_users(value, vars(value).get("__file__"), package):
        scope = vars(value)
        bound = ((name, _freeze(scope[name], package, names)) for name in names if name in scope)
        return _Module(value.__name__, tuple(bound))
    return _Value(value)


def _is_users(thing: Any, file: str | None, package: str) -> bool:
    """Whether numba has yet to be told of it. Of ours, that is only a wrapper of a user's code."""
    if _package_of(thing) == "pit_ref":
        return getattr(thing, "__closure__", None) is not None
    return file is not None and (_package_of(thing) == package or not file.startswith(_LIBRARIES))


def _package_of(thing: Any) -> str:
    module = thing.__name__ if isinstance(thing, ModuleType) else thing.__module__
    return str(module).partition(".")[0]


def _reads_in(code: CodeType) -> Iterator[tuple[str, bool]]:
    """Each name, and whether it is read as a global. `search.separate` is no call of `separate`."""
    for instruction in dis.get_instructions(code):
        if instruction.opcode in dis.hasname:
            yield instruction.argval, instruction.opname == "LOAD_GLOBAL"
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _reads_in(constant)


@lru_cache(maxsize=64)
def _compile(frozen: Any, signature: tuple[Any, ...]) -> Any:
    """The callback, or why there is none."""
    try:
        with warnings.catch_warnings(action="ignore"):
            dispatcher = numba.njit(_thaw(frozen), **_CHECKED, **NO_PYTHON_WRAPPER)
            dispatcher.compile(signature)
    except Exception as error:  # numba raises many kinds.
        lines = re.sub(r"\x1b\[\d+m", "", str(error)).splitlines()
        causes = [
            line for line in lines if re.search("Untyped global|Unknown attr|nsupported", line)
        ]
        causes += [line for line in lines if line.strip() and "Failed in" not in line]
        return (causes or [type(error).__name__])[0].strip(" :")[:200]
    return dispatcher


def _thaw(frozen: Any) -> Any:
    """A new copy, of which numba remembers nothing."""
    if isinstance(frozen, _Value):
        return frozen.value
    scope = {name: _thaw(value) for name, value in frozen.names}
    if isinstance(frozen, _Module):
        module = ModuleType(frozen.name)
        vars(module).update(scope)
        return module
    cells = tuple(CellType(_thaw(cell)) for cell in frozen.cells)
    copy = FunctionType(frozen.code, {"__name__": __name__, **scope}, None, None, cells)
    copy.__defaults__ = frozen.defaults.value
    return register_jitable(**_CHECKED)(copy)
