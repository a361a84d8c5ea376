"""Columns that are linear combinations of others.

Given A and A + B, the column B has no variance left, and would pass as independent of everything.
So such a question removes no edge, and the column is named.
"""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from pit_ref.compiling.jit import inlined
from pit_ref.independence.redundancy import MAX_UNEXPLAINED
from pit_ref.wording import some


@inlined
def is_determined(unexplained: float, rows: int) -> bool:
    """Whether so small a share of the variance is left that no dependence could show in it."""
    return unexplained < MAX_UNEXPLAINED and unexplained * rows < 1


def collinearity_notes(names: Sequence[Hashable], flags: Iterable[np.ndarray]) -> list[str]:
    """`flags` marks, for each thread, the columns that it found determined."""
    found = np.flatnonzero(np.any(list(flags), axis=0)).tolist()
    if not found:
        return []
    return [
        f"Collinear: {some(sorted(str(names[v]) for v in found))}. Each is a linear combination "
        "of other columns, and was not tested given those, so some of its edges may be false. "
        "Drop any column that was computed from others."
    ]
