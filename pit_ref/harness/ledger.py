"""Every claim, in the order of the papers."""

from collections.abc import Iterable

from pit_ref.errors import InputError
from pit_ref.harness.claim import Claim
from pit_ref.harness.claims import (
    copula,
    example_1,
    lemma_4,
    lemmas,
    proposition_1,
    proposition_2,
    stability,
    table_1,
    theorem_1,
)

_MODULES = (
    lemmas,
    lemma_4,
    theorem_1,
    proposition_1,
    proposition_2,
    table_1,
    example_1,
    stability,
    copula,
)

CLAIMS: dict[str, Claim] = {claim.id: claim for module in _MODULES for claim in module.CLAIMS}


def select(selectors: Iterable[str]) -> list[Claim]:
    """The claims that are named, or that lie under a name. No name selects them all."""
    chosen = set()
    for selector in selectors:
        if not (found := {id for id in CLAIMS if is_under(selector, id)}):
            raise InputError(f"unknown claim {selector!r}; the choices are {_choices(selector)}")
        chosen |= found
    return [claim for id, claim in CLAIMS.items() if id in chosen or not chosen]


def is_under(selector: str, id: str) -> bool:
    return f"{id}/".startswith(selector.rstrip("/") + "/")


def _choices(selector: str) -> str:
    """The claims under the same statement if there is one, or else the statements."""
    statement = selector.split("/")[0]
    siblings = [id for id in CLAIMS if id.split("/")[0] == statement]
    return ", ".join(siblings or dict.fromkeys(id.split("/")[0] for id in CLAIMS))
