"""How often `auto` rejects a null that is hard to see: the limits in docs/independence-tests.md.

X and Y are each one function of some standard normal conditions, plus standard normal noise.
Run as: python -m bench.hard_nulls
"""

from inspect import signature

import numpy as np

from bench.markdown import show
from pit_ref.independence.data import DataTest

ALPHA, TRIALS, ROWS = 0.05, 100, (100, 1000, 10_000)
FUNCTIONS = {
    "z + w + zw / 2": lambda z, w: z + w + z * w / 2,
    "z + w + zw / 4": lambda z, w: z + w + z * w / 4,
    "z + w + v + zwv / 2": lambda z, w, v: z + w + v + z * w * v / 2,
    "z + w + v + 0.3 (z² − 1) w": lambda z, w, v: z + w + v + 0.3 * (z * z - 1) * w,
    "z + 0.7 sin 5z": lambda z: z + 0.7 * np.sin(5 * z),
    "2 tanh(⅔ of the sum of five)": lambda a, b, c, d, e: 2 * np.tanh((a + b + c + d + e) / 1.5),
    "The largest of three": lambda z, w, v: np.max([z, w, v], axis=0),
    "1.5 if z > 0 and w > 0": lambda z, w: 1.5 * ((z > 0) & (w > 0)),
}


def rejected_share(name, rows, test="auto"):
    function, rejected = FUNCTIONS[name], 0
    count = len(signature(function).parameters)
    for seed in range(TRIALS):
        random = np.random.default_rng(seed)
        given = random.normal(size=(count, rows))
        table = np.vstack([function(*given) + random.normal(size=(2, rows)), given]).T
        rejected += DataTest(table, test).outcome(0, 1, range(2, count + 2)).p <= ALPHA
    return rejected / TRIALS


if __name__ == "__main__":
    for name in FUNCTIONS:
        show(name, *(f"{rejected_share(name, rows):.0%}" for rows in ROWS))
