"""A claim is a sentence and a predicate, side by side."""

import dis
import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from types import CodeType
from typing import Any

from hypothesis.strategies import SearchStrategy

from pit_ref import strategies
from pit_ref.errors import InputError, require_choice
from pit_ref.harness import evidence as sources
from pit_ref.harness.evidence import Evidence

Predicate = Callable[..., Any]


class Verdict(StrEnum):
    PROVED = "proved"  # By a Lean theorem, about the model that this very code was compared with
    HOLDS = "holds"  # No counterexample within the stated bounds
    REFUTED = "refuted"
    INCONCLUSIVE = "inconclusive"  # Nothing met the hypothesis, or a promised witness was not found


@dataclass(frozen=True, eq=False, repr=False)
class Claim:
    """Every example that meets the hypothesis, `where`, satisfies the predicate."""

    id: str
    statement: str
    predicate: Predicate
    where: Predicate | None
    arguments: tuple[Any, ...]  # For both, after the example
    evidence: tuple[Evidence, ...]
    strategy: SearchStrategy[Any]
    about: str  # "dags", "knowledge", "hidden" or "values"
    recorded: Verdict
    theorem: str | None
    patient: bool  # Its author chose its evidence, so the predicate may take as long as it needs.

    def holds_on(self, example: Any) -> bool | str:
        """True, False, or the message of an assertion that failed."""
        try:
            answer = self.predicate(example, *self.arguments)
        except AssertionError as error:
            return str(error).partition("\n")[0].removeprefix("assert ") or False
        return True if answer is None and self._asserts else _truth(answer, "the predicate")

    def applies_to(self, example: Any) -> bool:
        if self.where is None:
            return True
        return _truth(self.where(example, *self.arguments[: self._where_takes]), "`where`")

    @property
    def file(self) -> Path:
        return Path(self.predicate.__code__.co_filename)

    @cached_property
    def _asserts(self) -> bool:
        return _has_assert(self.predicate.__code__)

    @cached_property
    def _where_takes(self) -> int:
        return len(inspect.signature(self.where).parameters) - 1 if self.where else 0

    def __repr__(self) -> str:
        return f"<claim {self.id}>"


class Claims(tuple[Claim, ...]):
    """Those that one predicate states, through `each`."""


def claim(
    predicate: Predicate | None = None,
    /,
    *,
    where: Predicate | None = None,
    id: str | None = None,
    each: Iterable[Any] | None = None,
    examples: SearchStrategy[Any] | None = None,
    knowledge: bool = False,
    hidden: bool = False,
    values: SearchStrategy[Any] | None = None,
    evidence: Sequence[Evidence] | None = None,
    recorded: str = "holds",
    theorem: str | None = None,
) -> Any:
    """Make a claim of a function. Its docstring is the sentence.

    The function takes a `Case`, and returns True or False, or else asserts. It must give the same
    answer whenever it reads the same things.

    where: the hypothesis, a function of the case.
    id: the function's name by default.
    each: further arguments, one claim for each. They fill the `{fields}` of its id and sentence.
    examples: a Hypothesis strategy for DAGs; `strategies.dags()` by default.
    knowledge: each case comes with background knowledge that its DAG fits.
    hidden: some nodes of each case may be hidden.
    values: a strategy for JSON values, which the functions then take in place of a case.
    evidence: what to try beside Hypothesis: see `pit_ref.evidence`.
    recorded, theorem: the verdict to expect, and the Lean theorem behind it.

    >>> @claim(where=lambda case: case.n > 1)
    ... def pit_is_cheaper(case):
    ...     '''PIT always runs fewer tests than PC.'''
    ...     return case.run("pit").n_tests < case.run("pc").n_tests
    >>> pit_is_cheaper.id, pit_is_cheaper.statement
    ('pit_is_cheaper', 'PIT always runs fewer tests than PC.')
    """
    require_choice("recorded verdict", recorded, ("proved", "holds", "refuted"))
    if recorded == "proved" and not theorem:
        raise InputError(f"{id or 'the claim'} is recorded as proved, but names no theorem")
    if not (where is None or callable(where)):
        raise InputError(f"where must be a function of the case, not {where!r}")
    if knowledge and hidden:
        raise InputError("knowledge is not supported beside hidden nodes")
    about = "knowledge" if knowledge else "hidden" if hidden else "dags"
    usual = strategies.hidden_causes() if hidden else strategies.dags()
    strategy = usual if examples is None else examples
    if values is not None:
        about, strategy = "values", values
    if not isinstance(strategy, SearchStrategy):
        raise InputError(f"examples must be a Hypothesis strategy, not {type(strategy).__name__}")
    if about == "knowledge":
        strategy = strategies.with_knowledge(strategy)
    elif about == "hidden":
        strategy = strategies.with_hidden(strategy)
    chosen = sources.USUAL[about] if evidence is None else tuple(evidence)
    if any(
        not isinstance(source, Evidence) or source.about not in (about, None) for source in chosen
    ):
        raise InputError(f"evidence must list sources from pit_ref.evidence that are about {about}")

    def decorate(function: Any) -> Claim | Claims:
        earlier = Claims(
            [function]
            if isinstance(function, Claim)
            else function
            if isinstance(function, Claims)
            else []
        )
        function = earlier[0].predicate if earlier else function
        if not inspect.isfunction(function):
            raise InputError(f"a claim is made from a function, not {type(function).__name__}")
        made = []
        for value in [()] if each is None else each:
            arguments = value if isinstance(value, tuple) else (value,)
            name = id or "/".join(map(str, (function.__name__, *arguments)))
            sentence = " ".join((function.__doc__ or function.__name__).split())
            if arguments:
                fields = dict(
                    zip(list(inspect.signature(function).parameters)[1:], arguments, strict=False)
                )
                name, sentence = name.format_map(fields), sentence.format_map(fields)
            parts = function, where, arguments, chosen, strategy, about, Verdict(recorded), theorem
            made.append(Claim(name, sentence, *parts, patient=evidence is not None))
        return made[0] if each is None and not earlier else Claims([*made, *earlier])

    return decorate if predicate is None else decorate(predicate)


def _truth(answer: Any, who: str) -> bool:
    """A generator or a forgotten `return` must not pass for an answer."""
    if not (isinstance(answer, int) or getattr(answer, "shape", None) == ()):
        raise TypeError(f"{who} must return True or False, not {type(answer).__name__}")
    return bool(answer)


def _has_assert(code: CodeType) -> bool:
    """Also as pytest rewrites it."""
    return any(
        step.opname == "LOAD_ASSERTION_ERROR" or "AssertionError" in step.argrepr
        for step in dis.get_instructions(code)
    )
