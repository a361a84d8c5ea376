"""The limits that a user may set on a run."""

import math
from dataclasses import dataclass
from numbers import Integral, Real

from pit_ref.errors import InputError

MAX_NODES = 10_000  # Memory grows with the number of pairs.
ADVICE = "Bound it with max_size (--max-size) or seconds (--seconds)"


@dataclass(frozen=True)
class Limits:
    """As for `learn`. None is no limit, or the default."""

    threads: int | None = None
    max_size: int | None = None
    max_sets: float | None = None
    max_tests: int | None = None
    seconds: float | None = None

    def __post_init__(self) -> None:
        for name, least in (("threads", 1), ("max_size", 0), ("max_tests", 1)):
            require_whole(name, getattr(self, name), least)
        sets, seconds = self.max_sets, self.seconds
        if sets is not None and not (isinstance(sets, Real) and float(sets) >= 1):
            raise InputError(f"max_sets must be a number of at least 1, not {sets!r}")
        if seconds is not None and not (isinstance(seconds, Real) and float(seconds) > 0):
            raise InputError(f"seconds must be a positive number, not {seconds!r}")

    @property
    def bounds_sets(self) -> bool:
        return self.max_sets is not None and self.max_sets < math.inf

    @property
    def bounds_effort(self) -> bool:
        """Whether the user has said how long to go on, and will take an unfinished result."""
        return self.seconds is not None or self.max_tests is not None


def require_whole(name: str, value: object, least: int) -> None:
    if value is not None and not (isinstance(value, Integral) and int(value) >= least):
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")
