"""The error for anything a user can put right."""

from collections.abc import Iterable


class InputError(ValueError):
    """Bad input. The message names the cause; the command line prints it and exits with 2."""


def require_choice(kind: str, name: object, choices: Iterable[str]) -> None:
    """Refuse an unknown name, listing the known ones."""
    known = list(choices)
    if name not in known:
        raise InputError(f"unknown {kind} {name!r}; the choices are {', '.join(known)}")
