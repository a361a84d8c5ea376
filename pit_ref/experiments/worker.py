"""The process in which runs are timed. It reads pickled requests and answers in lines of JSON.

A run that outlasts its limit ends the process: nothing else stops a library's compiled search.
"""

import faulthandler
import json
import logging
import os
import pickle
import sys
import time
from typing import Any, TextIO

import numpy as np

from pit_ref.errors import InputError
from pit_ref.experiments.cells import (
    CRASHED,
    FINISHED,
    MEMORY_LIMIT,
    TIME_LIMIT,
    Cell,
    Measurement,
    code_version,
)
from pit_ref.experiments.methods import METHODS, LocalSearch
from pit_ref.experiments.metrics import compare
from pit_ref.independence.oracle import Oracle
from pit_ref.learning.result import Result

GRACE_SECONDS = 5  # For our learners to stop by themselves, which saves starting a new process
BRIEF_SECONDS, BRIEF_TIMINGS = 0.02, 3  # A run this brief takes the least of several timings.


def serve() -> None:
    code = code_version()
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # What a library prints is no answer.
    logging.basicConfig(format="%(message)s")
    logging.getLogger("pit_ref").setLevel(logging.INFO)
    while sys.stdin.buffer.peek():  # type: ignore[union-attr]
        cell, seed = pickle.load(sys.stdin.buffer)
        try:
            if cell.code != code:
                raise InputError(
                    "a worker has other code or libraries than this command: "
                    f"{code}, not {cell.code}"
                )
            answer = _measure(cell, seed, answers)
        except InputError as error:
            answer = {"error": str(error)}
        except MemoryError:
            answer = {"status": CRASHED, "seconds": 0.0}
        print(json.dumps(answer), file=answers, flush=True)


def _measure(cell: Cell, seed: int, answers: TextIO) -> Measurement:
    network = cell.network
    data = network.sample(cell.rows, seed) if cell.rows else Oracle(network.dag)
    learned, seconds = _timed(cell, data, answers)
    if seconds < BRIEF_SECONDS:
        seconds = min(seconds, *(_timed(cell, data, answers)[1] for _ in range(BRIEF_TIMINGS - 1)))

    cut_short = learned.cut_short if isinstance(learned, Result) else None
    if cut_short == "memory":
        return {"status": MEMORY_LIMIT, "seconds": seconds}
    if cut_short == "seconds" or seconds > cell.limit:
        return {"status": TIME_LIMIT, "seconds": cell.limit}
    effort = _effort(learned) if isinstance(learned, Result) else {}
    scores = {name: round(x, 4) for name, x in compare(learned, network.dag)._asdict().items()}
    return {"status": FINISHED, "seconds": round(seconds, 7), **effort, **scores}


def _timed(cell: Cell, data: Any, answers: TextIO) -> tuple[Any, float]:
    method = METHODS[cell.method]
    work = method.prepare(data, cell.limit)
    grace = 0 if isinstance(method, LocalSearch) else GRACE_SECONDS
    # This watchdog needs no interpreter lock. It writes "Timeout" in place of the answer.
    faulthandler.dump_traceback_later(cell.limit + grace, exit=True, file=answers)
    try:
        start = time.perf_counter()
        return work(), time.perf_counter() - start
    finally:
        faulthandler.cancel_dump_traceback_later()


def _effort(result: Result) -> Measurement:
    if "exact_fits" in result.settings:
        return {name: result.settings[name] for name in ("exact_fits", "score_gain")}
    sizes = result.tests_by_size or [0]
    return {
        "cut_short": result.cut_short,  # The defaults bound the search around a hub.
        "tests": result.n_tests,
        "distinct_tests": result.n_distinct_tests,
        "orientation_tests": result.n_orientation_tests,
        "too_little_data": result.settings.get("too_little_data", 0),
        "mean_size": round(float(np.dot(sizes, range(len(sizes))) / max(result.n_tests, 1)), 4),
        "largest_size": len(sizes) - 1,
    }


if __name__ == "__main__":
    serve()
