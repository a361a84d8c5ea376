"""Claims by name: the paper's, which `properties/` states, and those in a user's file."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from pit_ref.algorithms.rules import Algorithm
from pit_ref.errors import InputError
from pit_ref.harness.claim import Claim, Claims, claim
from pit_ref.learning.catalogue import OURS, is_ours
from pit_ref.loading import load_file, load_module, load_object

_PACKAGE = Path(__file__).parents[1]
# Inside an installed package, and beside that of a checkout
FOLDER = next(filter(Path.is_dir, (_PACKAGE / "properties", _PACKAGE.parent / "properties")))

_ORDER = "lemma", "algorithm", "theorem", "proposition", "table", "example"  # As in the paper


def statements() -> list[str]:
    """Each has a file, and is the first part of the ids in it."""
    names = [path.stem[5:].replace("_", "-") for path in sorted(FOLDER.glob("test_*.py"))]
    rank = {kind: i for i, kind in enumerate(_ORDER)}
    return sorted(names, key=lambda name: rank.get(name.split("-")[0], len(rank)))


@cache
def claims_of(statement: str) -> list[Claim]:
    return claims_in(load_file(FOLDER / f"test_{statement.replace('-', '_')}.py"))


def claims_in(module: ModuleType) -> list[Claim]:
    stated = (each for each in vars(module).values() if isinstance(each, Claim | Claims))
    return list(dict.fromkeys(one for each in stated for one in as_claims(each)))


def as_claims(subject: Any) -> list[Claim]:
    """An algorithm stands for Theorem 1 about it."""
    if isinstance(subject, Claim | Claims):
        return [subject] if isinstance(subject, Claim) else list(subject)
    if not isinstance(subject, Algorithm):
        kind = "a plain function" if callable(subject) else type(subject).__name__
        raise InputError(f"expected a pit_ref.claim or a pit_ref.algorithm, not {kind}")
    statement = "hidden" if subject.allows_hidden else "theorem-1"
    stated = claims_of(statement) if is_ours(subject) else []
    if found := [each for each in stated if each.id == f"{statement}/{subject}"]:
        return found

    @claim(id="theorem-1/{algorithm}", each=[subject])
    def returns_the_cpdag(case: Any, algorithm: Algorithm) -> bool:
        """{algorithm} returns the CPDAG."""
        return case.run(algorithm).correct

    return list(returns_the_cpdag)


def select(selectors: Iterable[str]) -> list[Claim]:
    """The claims that are named, or that lie under a name. No name selects all the paper's."""
    chosen = dict.fromkeys(
        each for selector in selectors or statements() for each in _named(selector)
    )
    ids = [each.id for each in chosen]
    if repeated := [id for id in ids if ids.count(id) > 1]:
        raise InputError(f"two claims have the id {repeated[0]!r}")
    return list(chosen)


def _named(selector: str) -> list[Claim]:
    if selector.endswith(".py"):
        module = load_module(selector)
        algorithms = dict.fromkeys(a for a in vars(module).values() if isinstance(a, Algorithm))
        if not (found := claims_in(module) or [c for a in algorithms for c in as_claims(a)]):
            raise InputError(f"{selector} has no pit_ref.claim and no pit_ref.algorithm")
        return found
    if ":" in selector:
        return as_claims(load_object(selector))
    if selector in OURS:
        return as_claims(OURS[selector])
    statement = selector.split("/")[0]
    siblings = claims_of(statement) if statement in statements() else []
    if not (found := [c for c in siblings if f"{c.id}/".startswith(selector.rstrip("/") + "/")]):
        choices = ", ".join([each.id for each in siblings] or statements())
        raise InputError(f"unknown claim {selector!r}; the choices are {choices}")
    return found
