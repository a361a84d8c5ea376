"""Calls of one object's methods, shared among forked processes.

Most predicates are plain Python, which threads could not run at once. A fork also inherits a
user's lambdas, which could not be pickled. Where there is no fork, the caller does the work.
"""

import multiprocessing
import os
import threading
import warnings
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from time import monotonic
from typing import Any

from pit_ref.compiling.jit import CORES
from pit_ref.errors import InputError

Call = tuple[Any, ...]  # The method's name, then its arguments

_served: Any = None  # In a worker: its copy of the object


class Workers:
    """Each has the object as it was at the first call."""

    def __init__(self, served: Any) -> None:
        self._served, self._pool = served, None
        self._others = set(multiprocessing.active_children())
        can_fork = "fork" in multiprocessing.get_all_start_methods()
        if can_fork and not multiprocessing.current_process().daemon:
            self._pool = ProcessPoolExecutor(
                CORES, multiprocessing.get_context("fork"), _move_in, (served,)
            )

    def results(
        self, calls: Iterable[Call], deadline: float | None = None
    ) -> Iterator[tuple[Call, Any]]:
        """As each ends. Those unfinished at the deadline are left out."""
        if self._pool is None:
            for call in calls:
                if deadline is None or monotonic() < deadline:
                    yield call, getattr(self._served, call[0])(*call[1:])
            return
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            # Python warns of forking beside any thread, such as BLAS's.
            pending = {self._pool.submit(_serve, *call): call for call in calls}
        try:
            with suppress(TimeoutError):
                for future in as_completed(list(pending), deadline and deadline - monotonic()):
                    yield pending.pop(future), future.result()
        except BrokenProcessPool:
            raise InputError(
                "a worker process ended: it crashed, exited or ran out of memory"
            ) from None
        finally:
            for future in pending:
                future.cancel()

    def close(self) -> None:
        """At once, even in the middle of compiled code."""
        if self._pool:
            for worker in set(multiprocessing.active_children()) - self._others:
                worker.kill()
            self._pool.shutdown(cancel_futures=True)


def _move_in(served: Any) -> None:
    global _served
    _served = served
    os.setsid()  # Ctrl-C is for the caller, who closes the pool.
    threading.Thread(target=_end_with_the_caller, daemon=True).start()


def _end_with_the_caller() -> None:
    caller = os.getppid()
    while os.getppid() == caller:
        threading.Event().wait(1)
    os._exit(1)


def _serve(method: str, *arguments: Any) -> Any:
    return getattr(_served, method)(*arguments)
