"""Verified reference implementations of PC, PIT, BPIT and Opt-BPIT."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pit_ref.errors import InputError

if TYPE_CHECKING:
    from pit_ref.copula.search import copula_search
    from pit_ref.dispatch import learn
    from pit_ref.independence.custom import CustomTest
    from pit_ref.independence.oracle import Oracle
    from pit_ref.learners.result import Result
    from pit_ref.verification.check.api import check

# Imported on first use, so that `pit --help` does not wait for numpy, pandas and numba.
_HOMES = {
    "CustomTest": "independence.custom",
    "Oracle": "independence.oracle",
    "Result": "learners.result",
    "check": "verification.check.api",
    "copula_search": "copula.search",
    "learn": "dispatch",
}

__all__ = ["CustomTest", "InputError", "Oracle", "Result", "check", "copula_search", "learn"]


def __getattr__(name: str) -> Any:
    if name == "strategies":
        return import_module("pit_ref.strategies")
    if name not in _HOMES:
        raise AttributeError(f"module 'pit_ref' has no attribute {name!r}")
    return getattr(import_module(f"pit_ref.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
