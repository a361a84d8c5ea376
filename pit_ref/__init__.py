"""Verified reference implementations of PC, PIT, BPIT and Opt-BPIT."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pit_ref.errors import InputError

if TYPE_CHECKING:
    from pit_ref import sets, strategies
    from pit_ref.checking.api import check
    from pit_ref.comparing.duel import compare
    from pit_ref.graphs import definitions
    from pit_ref.graphs.knowledge import Knowledge
    from pit_ref.graphs.reading.knowledge_files import read_knowledge
    from pit_ref.harness import evidence
    from pit_ref.harness.claim import claim
    from pit_ref.harness.gate import verify
    from pit_ref.independence.custom import CustomTest
    from pit_ref.independence.oracle import Oracle
    from pit_ref.learning.catalogue import algorithm
    from pit_ref.learning.learn import learn
    from pit_ref.learning.result import Result
    from pit_ref.learning.score.copula_search import copula_search
    from pit_ref.learning.score.regression import Regression

# Imported on first use, so that `pit --help` does not wait for numpy, pandas and numba.
_HOMES = {
    "CustomTest": "independence.custom",
    "Knowledge": "graphs.knowledge",
    "Oracle": "independence.oracle",
    "Regression": "learning.score.regression",
    "Result": "learning.result",
    "algorithm": "learning.catalogue",
    "check": "checking.api",
    "claim": "harness.claim",
    "compare": "comparing.duel",
    "copula_search": "learning.score.copula_search",
    "learn": "learning.learn",
    "read_knowledge": "graphs.reading.knowledge_files",
    "verify": "harness.gate",
}
_MODULES = {
    "definitions": "graphs.definitions",
    "evidence": "harness.evidence",
    "sets": "sets",
    "strategies": "strategies",
}

__all__ = [
    "CustomTest",
    "InputError",
    "Knowledge",
    "Oracle",
    "Regression",
    "Result",
    "algorithm",
    "check",
    "claim",
    "compare",
    "copula_search",
    "definitions",
    "evidence",
    "learn",
    "read_knowledge",
    "sets",
    "strategies",
    "verify",
]


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return import_module(f"pit_ref.{_MODULES[name]}")
    if name not in _HOMES:
        raise AttributeError(f"module 'pit_ref' has no attribute {name!r}")
    return getattr(import_module(f"pit_ref.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
