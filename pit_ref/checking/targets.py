"""From the name of a learner to the learner."""

import signal
import sys
import traceback
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any

from pit_ref.algorithms.rules import ALGORITHMS
from pit_ref.checking.case import Learner
from pit_ref.checking.peers import PEERS, load_peer
from pit_ref.errors import InputError
from pit_ref.independence.custom import CustomTest
from pit_ref.learning.learn import learn


def load_target(target: str, seconds: float) -> tuple[Learner, str]:
    """The learner, and what to call it in a report. A user's module has `seconds` to load."""
    place, colon, function = target.rpartition(":")
    if colon and place and function:
        return _function_in(place, function, seconds), target
    if (name := target.lower()) in ALGORITHMS:
        return algorithm_learner(name), name
    if name in PEERS:
        return load_peer(name)
    raise InputError(
        f"unknown target {target!r}; give file.py:function, module:function, or one of "
        + ", ".join([*ALGORITHMS, *PEERS])
    )


def algorithm_learner(algorithm: str) -> Learner:
    return lambda nodes, independent: learn(CustomTest(nodes, independent), algorithm).to_networkx()


def _function_in(place: str, function: str, seconds: float) -> Learner:
    def give_up(*_: Any) -> None:
        raise SystemExit(f"still loading after {seconds:g} s")

    is_file = place.endswith(".py") or "/" in place
    if is_file and not Path(place).is_file():
        raise InputError(f"there is no file {place}")
    sys.path.insert(0, str(Path.cwd()))
    signal.signal(signal.SIGALRM, give_up)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        module = _import_file(Path(place).resolve()) if is_file else import_module(place)
    except (Exception, SystemExit) as error:
        reason = "".join(traceback.format_exception_only(error)).strip()
        raise InputError(f"cannot load {place}: {reason}") from None
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
    try:
        learner = attrgetter(function)(module)
    except AttributeError:
        raise InputError(f"{place} has no function {function!r}") from None
    if not callable(learner):
        raise InputError(f"{function} in {place} is {type(learner).__name__}, not a function")
    return learner


def _import_file(path: Path) -> ModuleType:
    """It can import its neighbours, as when it is run as a script."""
    name = f"_checked_{path.stem}" if path.stem in sys.modules else path.stem
    spec = spec_from_file_location(name, path)
    if spec is None or spec.loader is None:
        raise ImportError("not a Python file")
    sys.path.insert(0, str(path.parent))
    module = sys.modules[name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
