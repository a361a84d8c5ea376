"""Everything that pit-ref takes from numba beyond its public interface.

No other module imports from `numba.core`, so a new release of numba can break only this list.
"""

import pickle
from typing import Any

from numba.core import cgutils, event
from numba.core.caching import FunctionCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.imputils import RefType, iternext_impl

__all__ = ["RefType", "cgutils", "event", "iternext_impl"]

# Options of `njit`. Counting references to arrays would cost more than a test does, and each
# wrapper that nobody calls would lengthen the first run.
NO_REFERENCE_COUNTS = {"_nrt": False}
NO_PYTHON_WRAPPER = {"no_cpython_wrapper": True}
NO_C_WRAPPER = {"no_cfunc_wrapper": True}


class _Unbuilt(JITCodeLibrary):
    """LLVM code that is only ever linked into other code."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _HelperCompiler(Compiler):
    """Leaves optimisation and machine code to the kernel that calls the function.

    numba would do both again at each level of calls, which nearly doubles the first run.
    """

    def compile_extra(self, function: Any) -> Any:
        context = self.state.targetctx = self.state.targetctx.subtarget()
        self.state.library = _Unbuilt(context.codegen(), function.__qualname__)
        context.get_executable = lambda *_: [].copy  # Any new built-in method serves as a key.
        return super().compile_extra(function)


ONLY_LINKED = {"pipeline_class": _HelperCompiler}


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
