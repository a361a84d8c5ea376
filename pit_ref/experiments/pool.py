"""The processes in which runs are timed. Pebble keeps them, and replaces one that ends.

Its time limit covers a whole task, so a run is two tasks for the same process: the preparation,
with no limit, and then the work.
"""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from typing import Any

from pebble import ProcessExpired, ProcessPool

from pit_ref.errors import InputError
from pit_ref.experiments.cells import CRASHED, FINISHED, TIME_LIMIT, Cell, Job, Measurement

GRACE_SECONDS = 5  # For our learners to stop by themselves, which saves starting a new process
BRIEF_SECONDS, BRIEF_TIMINGS = 0.02, 3  # A run this brief takes the least of several timings.


class Pool:
    """A process for each thread that calls `finish`."""

    def __init__(self) -> None:
        self._processes: dict[int, ProcessPool] = {}
        self._codes: dict[tuple[int, str], str] = {}  # What each thread's process last loaded
        self._lock = threading.Lock()
        self._closed = False

    def finish(self, job: Job) -> Job:
        cell, runs = job
        thread = threading.get_ident()
        if self._codes.get((thread, cell.recipe), cell.code) != cell.code:
            self._end(thread)  # On a cluster, a process outlives an edit to what it imported.
        self._codes[thread, cell.recipe] = cell.code
        while cell.wants_more(runs):
            seed = cell.seed + len(runs)
            runs = [*runs, {"seed": seed, **self._run(cell, seed)}]
        return cell, runs

    def close(self) -> None:
        """End every process at once, even in the middle of a run."""
        with self._lock:
            self._closed = True
        for thread in list(self._processes):
            self._end(thread)

    def _end(self, thread: int) -> None:
        if process := self._processes.pop(thread, None):
            process.stop()
            process.join()

    def _run(self, cell: Cell, seed: int) -> Measurement:
        run = self._timing(cell, seed)
        if run["status"] == FINISHED and run["seconds"] < BRIEF_SECONDS:
            again = [self._timing(cell, seed) for _ in range(BRIEF_TIMINGS - 1)]
            finished = [each for each in (run, *again) if each["status"] == FINISHED]
            run = min(finished, key=lambda each: each["seconds"])
        return run

    def _timing(self, cell: Cell, seed: int) -> Measurement:
        from pit_ref.experiments import worker  # Not above: see `_set_up`.

        try:
            self._call(worker.prepare, (cell, seed), None)
            return self._call(worker.measure, (), cell.limit + GRACE_SECONDS)
        except TimeoutError:
            return {"status": TIME_LIMIT, "seconds": cell.limit}
        except (ProcessExpired, MemoryError):  # Killed, most likely for want of memory
            return {"status": CRASHED, "seconds": 0.0}
        except (Exception, SystemExit) as error:  # The next cell would only meet it again.
            cause = error if isinstance(error, InputError) else getattr(error, "traceback", error)
            raise InputError(f"{cell.method} on {cell.network.name}: {cause}".strip()) from error

    def _call(self, function: Callable, arguments: tuple, limit: float | None) -> Any:
        thread = threading.get_ident()
        with self._lock:
            if self._closed:
                raise RuntimeError("the pool is closed")
            if thread not in self._processes:
                spawn = multiprocessing.get_context("spawn")
                self._processes[thread] = ProcessPool(1, initializer=_set_up, context=spawn)
            future = self._processes[thread].schedule(function, arguments, timeout=limit)
        return future.result()


def _set_up() -> None:
    """Runs first in each process: before numpy loads, which is when it chooses its threads."""
    os.environ.update({f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")})
    os.dup2(2, 1)  # What a library prints stays out of the command's own output.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # A handler would wait for compiled code.
    logging.basicConfig(format="%(message)s")
    logging.getLogger("pit_ref").setLevel(logging.INFO)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


_cluster_pool = Pool()


def finish_on_cluster(job: Job) -> Job:
    """What a Dask worker runs."""
    # Dask marks its workers as daemons, which may start no process, lest it outlive them. Ours
    # end with their parent.
    multiprocessing.current_process().daemon = False
    return _cluster_pool.finish(job)
