"""`learn` with its defaults, from any checkout of the project, in a process of its own."""

import math
import os
import pickle
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import networkx as nx

HERE = Path(__file__).parents[1]


class Learned(NamedTuple):
    graph: nx.DiGraph  # An undirected edge stands as both arcs.
    seconds: float  # Of CPU on one thread, the best of the rounds


def learn_with(checkout, frames, rounds=1):
    threads = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
    output = subprocess.check_output(
        [sys.executable, "-P", __file__],
        input=pickle.dumps((frames, rounds)),
        env=os.environ | threads | {"PYTHONPATH": str(checkout)},
    )
    return [Learned(*each) for each in pickle.loads(output)]


def _learn(frame, rounds):
    import pit_ref

    best = math.inf
    for _ in range(rounds):
        start = time.process_time()
        result = pit_ref.learn(frame, threads=1)
        best = min(best, time.process_time() - start)
    return result.to_networkx(), best


if __name__ == "__main__":
    frames, rounds = pickle.load(sys.stdin.buffer)
    pickle.dump([_learn(frame, rounds) for frame in frames], sys.stdout.buffer)
