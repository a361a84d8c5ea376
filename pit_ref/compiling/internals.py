"""Everything that pit-ref takes from numba beyond its public interface.

No other module imports from `numba.core`, so a new release of numba can break only this list.
"""

import pickle
from typing import Any

from numba.core import cgutils, event
from numba.core.caching import FunctionCache
from numba.core.compiler_lock import global_compiler_lock
from numba.core.imputils import RefType, iternext_impl

__all__ = ["RefType", "cgutils", "event", "iternext_impl"]

# Options of `njit`. Counting references to arrays would cost more than a test does, and each
# wrapper that nobody calls would lengthen the first run.
NO_REFERENCE_COUNTS = {"_nrt": False}
NO_PYTHON_WRAPPER = {"no_cpython_wrapper": True}
NO_C_WRAPPER = {"no_cfunc_wrapper": True}


def enable_cache(dispatcher: Any) -> None:
    """Like `cache=True`, with the two differences of `_Cache`."""
    dispatcher._cache = _Cache(dispatcher.py_func)


class _Cache(FunctionCache):
    """Loads machine code without importing the parts of numba that only compiling needs, and
    compiles again if a file is damaged."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return self._load_overload(signature, context)
        except (EOFError, OSError, pickle.UnpicklingError):
            self.flush()
            return None


def is_compiling() -> bool:
    """Whether this thread is inside numba's compiler."""
    return global_compiler_lock.is_locked()


def value_of(structure: Any) -> Any:
    """The LLVM value that one of `cgutils`' structures holds."""
    return structure._getvalue()
