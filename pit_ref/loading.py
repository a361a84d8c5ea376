"""A user's Python, named on the command line as FILE.py:NAME or MODULE:NAME."""

import sys
import traceback
from functools import cache
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any

from pit_ref.errors import InputError


def load_object(reference: str) -> Any:
    place, _, name = reference.rpartition(":")
    module = load_module(place)
    try:
        return attrgetter(name)(module)
    except AttributeError:
        raise InputError(f"{place} has nothing called {name!r}") from None


def load_module(place: str) -> ModuleType:
    """A file or module. It can import its neighbours, as when it is run as a script."""
    path = Path(place)
    is_file = place.endswith(".py") or "/" in place
    if is_file and not path.is_file():
        raise InputError(f"there is no file {place}")
    for folder in map(str, (Path.cwd(), path.resolve().parent)):
        if folder not in sys.path:
            sys.path.insert(0, folder)
    try:
        return _run(path.resolve(), path.read_bytes()) if is_file else import_module(place)
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot load {place}: {described(error)}") from None


def described(error: BaseException) -> str:
    """An error in a user's code, with the last line of theirs that it passed."""
    reason = "".join(traceback.format_exception_only(error)).strip()
    ours = str(Path(__file__).parent), sys.prefix, sys.base_prefix, "<frozen"
    frames = [
        f for f in traceback.extract_tb(error.__traceback__) if not f.filename.startswith(ours)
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
    exec(compile(source, path, "exec"), vars(module))
    return module
