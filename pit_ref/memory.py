"""Tables that are given room for the worst case, and take memory only as they fill."""

import mmap
import sys
from typing import Any

import numpy as np

SHARE_OF_ADDRESSES = 8  # Under `ulimit -v`, one table may reserve one part in so many.


class TableFull(Exception):
    """The search needs more memory than a table was given."""


def reserve(count: int, dtype: Any) -> np.ndarray:
    """Zeros that take memory a small page at a time, as they are written."""
    pages = mmap.mmap(-1, max(count, 1) * np.dtype(dtype).itemsize, access=mmap.ACCESS_COPY)
    return np.frombuffer(pages, dtype)


def reservable(wanted: int) -> int:
    """So many bytes, or fewer if the process has a limit on its addresses."""
    if sys.platform == "win32":
        return wanted
    import resource

    limit = resource.getrlimit(resource.RLIMIT_AS)[0]
    return wanted if limit == resource.RLIM_INFINITY else min(wanted, limit // SHARE_OF_ADDRESSES)
