"""A user's Python, named on the command line as FILE.py:NAME or MODULE:NAME."""

import inspect
import sys
import traceback
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any

from pit_ref.errors import InputError

_NOT_THE_USERS = str(Path(__file__).parent), sys.prefix, sys.base_prefix, "<frozen"
_loaded: set[str] = set()  # The files that were named, wherever they lie


def load_object(reference: str) -> Any:
    place, _, name = reference.rpartition(":")
    module = load_module(place)
    try:
        return attrgetter(name)(module)
    except AttributeError:
        raise InputError(f"{place} has nothing called {name!r}") from None


def load_module(place: str) -> ModuleType:
    """A file or module, which can also import from the current folder."""
    is_file = place.endswith(".py") or "/" in place
    if is_file and not Path(place).is_file():
        raise InputError(f"there is no file {place}")
    _look_in(Path.cwd())
    try:
        return load_file(Path(place)) if is_file else import_module(place)
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot load {place}: {described(error)}") from None


def load_file(path: Path) -> ModuleType:
    """It can import its neighbours, as when it is run as a script."""
    _look_in(path.resolve().parent)
    return _run(path.resolve(), path.read_bytes())


def _look_in(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))


def described(error: BaseException) -> str:
    """An error in a user's code, with the last line of theirs that it passed."""
    reason = "".join(traceback.format_exception_only(error)).strip()
    frames = [
        f
        for f in traceback.extract_tb(error.__traceback__)
        if not f.filename.startswith(_NOT_THE_USERS)
    ]
    return (
        f"{reason} ({Path(frames[-1].filename).name}, line {frames[-1].lineno})"
        if frames
        else reason
    )


@cache
def _run(path: Path, source: bytes) -> ModuleType:
    """From its text, since Python's own cache can miss an edit made within the same second."""
    name = f"_loaded_{path.stem}" if path.stem in sys.modules else path.stem
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    _loaded.add(str(path))
    exec(compile(source, path, "exec"), vars(module))
    return module


def sources_behind(things: Iterable[Any]) -> list[str]:
    """The text of each file of the user's that these modules, functions or algorithms refer to."""
    files: dict[str, None] = {}
    waiting = list(things)
    while waiting:
        thing = waiting.pop()
        waiting += getattr(thing, "notation", ())  # The functions of an algorithm
        module = thing if isinstance(thing, ModuleType) else inspect.getmodule(thing)
        file = getattr(module, "__file__", None) or ""
        is_users = file.endswith(".py") and not file.startswith(_NOT_THE_USERS)
        if file not in files and (is_users or file in _loaded):
            files[file] = None
            waiting += vars(module).values()
    return [Path(file).read_text(encoding="utf-8") for file in files]
