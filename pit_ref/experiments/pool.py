"""Worker processes, kept from one cell to the next and replaced when one ends."""

import contextlib
import json
import os
import pickle
import subprocess
import sys
import threading
from typing import Any

from pit_ref.errors import InputError
from pit_ref.experiments.cells import CRASHED, TIME_LIMIT, Cell, Measurement

Job = tuple[Cell, list[Measurement]]  # A cell and its runs so far

_COMMAND = [sys.executable, "-P", "-m", "pit_ref.experiments.worker"]
_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}


class Pool:
    """A process for each thread that calls `finish`."""

    def __init__(self) -> None:
        self._processes: dict[int, subprocess.Popen] = {}
        self._lock = threading.Lock()
        self._closed = False

    def finish(self, job: Job) -> Job:
        cell, runs = job
        while cell.wants_more(runs):
            seed = cell.seed + len(runs)
            runs = [*runs, {"seed": seed, **self._run(cell, seed)}]
        return cell, runs

    def close(self) -> None:
        """End every process at once, even in the middle of a run."""
        with self._lock:
            self._closed = True
            for process in self._processes.values():
                _end(process)

    def _run(self, cell: Cell, seed: int) -> Measurement:
        process = self._process()
        with contextlib.suppress(BrokenPipeError):  # Then there is no answer either.
            pickle.dump((cell, seed), process.stdin)
            process.stdin.flush()
        line = process.stdout.readline()
        if line.startswith(b"{"):
            answer = json.loads(line)
            if "error" in answer:
                raise InputError(f"{cell.method} on {cell.network.name}: {answer['error']}")
            return answer
        if line.startswith(b"Timeout"):
            _end(process)
            return {"status": TIME_LIMIT, "seconds": cell.limit}
        if process.wait() == 1:  # An exception, which the next cell would only meet again
            raise InputError(f"{cell.method} on {cell.network.name}: the worker failed, as above")
        return {"status": CRASHED, "seconds": 0.0}  # Killed, most likely for want of memory

    def _process(self) -> Any:
        thread = threading.get_ident()
        with self._lock:
            if self._closed:
                raise RuntimeError("the pool is closed")
            if thread not in self._processes or self._processes[thread].poll() is not None:
                self._processes[thread] = subprocess.Popen(
                    _COMMAND,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(sys.path)},
                    start_new_session=True,  # Ctrl-C is for the caller, who closes the pool.
                )
            return self._processes[thread]


def _end(process: subprocess.Popen) -> None:
    process.kill()
    process.wait()


_cluster_pool = Pool()


def finish_on_cluster(job: Job) -> Job:
    """What a Dask worker runs. Its processes end when it does, as their input closes."""
    return _cluster_pool.finish(job)
