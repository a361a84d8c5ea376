"""A table ready for testing: every column is category codes or measurements.

Compiled tests import this module, so it imports none of the code that reads tables: an edit to
that code would have them compiled again.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace

import numpy as np

COPIED_CELLS = 1 << 23


@dataclass(frozen=True)
class Table:
    """The columns may be views of the caller's data, and strided: never write to them."""

    names: tuple[Hashable, ...]
    columns: tuple[np.ndarray, ...]  # Codes 0..k-1 with -1 for missing, or float64 with NaN
    levels: tuple[int, ...]  # k for a categorical column, 0 for a continuous one
    # For categories that have an order, or may have: the number behind each code, rising. That is
    # the value of a whole number, or the place of a label among a frame's ordered categories.
    numbers: tuple[np.ndarray | None, ...]
    n_rows: int
    set_aside: dict[Hashable, str] = field(default_factory=dict)  # name → reason
    notes: list[str] = field(default_factory=list)
    unused: tuple[Hashable, ...] = ()  # The source's other columns: dropped, set aside or counts
    declared: frozenset[Hashable] = frozenset()  # The columns whose type the user gave

    def compact(self) -> "Table":
        """With a copy of each strided column, which is far faster to read, unless it is large."""
        if len(self.columns) * self.n_rows > COPIED_CELLS:
            return self
        return replace(self, columns=tuple(map(np.ascontiguousarray, self.columns)))

    @property
    def ordered(self) -> tuple[bool, ...]:
        """False for measurements, for text, and for a column that the user declared categorical."""
        return tuple(numbers is not None for numbers in self.numbers)
