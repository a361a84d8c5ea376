"""Small causal models of data as people have them, each with the skeleton that it should give.

A model takes a random generator and a number of rows, and returns its columns.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit


class Model(NamedTuple):
    draw: Callable
    rows: int
    edges: str  # "a-b" must be there. "a|b-c" asks for a-c or b-c, and "a-b?" is allowed.
    null: tuple  # X, Y and conditions that make them independent
    causes: str  # "a>b" may be left undirected, but not reversed.

    def sample(self, seed, rows=None):
        return pd.DataFrame(self.draw(np.random.default_rng(seed), rows or self.rows))

    def faults(self, graph):
        """The lost edges, the false ones and the reversed ones, of a graph from `to_networkx`."""
        found = set(map(frozenset, graph.edges))
        lost, allowed = [], set()
        for edge in self.edges.split():
            starts, ends = (side.split("|") for side in edge.rstrip("?").split("-"))
            forms = {frozenset([a, b]) for a in starts for b in ends}
            allowed |= forms
            if not edge.endswith("?") and not forms & found:
                lost.append(f"lost {edge}")
        arrows = [arrow.split(">") for arrow in self.causes.split()]
        lost += [
            f"reversed {a}>{b}" for a, b in arrows if graph.has_edge(b, a) > graph.has_edge(a, b)
        ]
        return lost + sorted(f"false {'-'.join(sorted(edge))}" for edge in found - allowed)


MODELS = {}


def model(rows, edges, null="", causes=""):
    def register(draw):
        MODELS[draw.__name__.replace("_", " ")] = Model(
            draw, rows, edges, tuple(null.split()), causes
        )
        return draw

    return register


def sex(random, n):
    return random.choice(["f", "m"], n)


def fork(random, z, curve):
    x, y = curve + random.normal(size=(2, len(z)))
    return {"x": x, "y": y, "z": z}


def scale(values, points):
    return np.digitize(values / values.std(), np.linspace(-1.5, 1.5, points - 1)) + 1


FORK = "x-z y-z", "x y z"
STAR = "a-y? b-y? c-y? d-y? e-y? a|b|c|d|e-a|b|c|d|e?"  # Only its arrows are judged.


@model(1000, STAR, causes="a>y b>y c>y d>y e>y")
def five_causes(random, n):
    causes = random.normal(size=(5, n))
    return dict(zip("abcde", causes, strict=True)) | {
        "y": 0.2 * causes.sum(axis=0) + random.normal(size=n)
    }


@model(1000, STAR, causes="y>a y>b y>c y>d y>e")
def five_effects(random, n):
    y = random.normal(size=n)
    return {name: 0.2 * y + random.normal(size=n) for name in "abcde"} | {"y": y}


@model(500, *FORK)
def skewed_cause(random, n):
    z = random.normal(size=n)
    return fork(random, np.exp(z), z) | {"sex": sex(random, n)}


@model(1000, "a-b b-c", "a c b")
def outlier(random, n):
    a, b, c = random.normal(size=(3, n)).cumsum(axis=0)
    b[0] = 999
    return {"a": a, "b": b, "c": c, "sex": sex(random, n)}


@model(5000, *FORK)
def exponential_noise(random, n):
    z, x, y = random.exponential(size=(3, n))
    return {"x": z + x, "y": z + y, "z": z}


@model(2000, *FORK)
def heavy_tails(random, n):
    z, x, y = random.standard_t(2, (3, n))
    return {"x": z + x, "y": z + y, "z": z}


@model(2000, *FORK)
def parabola(random, n):
    z = random.uniform(-2, 2, n)
    return fork(random, z, z**2)


@model(2000, *FORK)
def wave(random, n):
    z = random.uniform(-np.pi, np.pi, n)
    return fork(random, z, 2 * np.sin(2 * z))


@model(2000, *FORK)
def threshold(random, n):
    z = random.normal(size=n)
    return fork(random, z, 1.5 * (z > 0.3))


@model(2000, *FORK)
def uneven_noise(random, n):
    z, x, y = random.normal(size=(3, n))
    return {"x": z + x * np.exp(z / 2), "y": z + y * np.exp(z / 2), "z": z}


@model(2000, "x-z y-z x-sex? y-sex?", "x y z sex")
def effect_modification(random, n):
    z, group = random.normal(size=n), sex(random, n)
    return fork(random, z, z * (0.3 + 0.9 * (group == "m"))) | {"sex": group}


@model(2000, "x-z y-z x-w y-w", "x y z w")
def interaction(random, n):
    z, w = random.normal(size=(2, n))
    return fork(random, z, z + w + 0.5 * z * w) | {"w": w}


@model(10_000, "a-age a-bmi a-sex b-age b-bmi b-sex", "a b age bmi sex")
def two_diseases(random, n):
    (age, bmi), male = random.normal(size=(2, n)), random.integers(2, size=n)
    a, b = random.random((2, n)) < expit(age + bmi + male - 2)
    return {"a": a, "b": b, "age": age, "bmi": bmi, "sex": male}


@model(5000, "x-a x-b x-c x-d x-e y-a y-b y-c y-d y-e a|b|c|d|e-a|b|c|d|e?", "x y a b c d e")
def five_risks(random, n):
    risks = random.normal(size=(5, n))
    x, y = random.random((2, n)) < expit(risks.sum(axis=0) - 2)
    return dict(zip("abcde", risks, strict=True), x=x, y=y)


@model(200, "a-b b-c", "a c b")
def counts(random, n):
    a = random.poisson(4, n)
    b = random.poisson(1 + 0.6 * a)
    return {"a": a, "b": b, "c": random.poisson(1 + 0.6 * b)}


@model(2000, *FORK)
def mostly_zeros(random, n):
    z = random.normal(size=n)
    x, y = (random.random((2, n)) < expit(z - 1)) * random.lognormal(z / 2, size=(2, n))
    return {"x": x, "y": y, "z": z}


@model(300, "a-y b-y c-y", "a b")
def scales(random, n):
    a, b, c, noise = random.normal(size=(4, n))
    columns = {"a": a, "b": b, "c": c, "y": 0.3 * (a + b + c) + noise}
    return {name: scale(values, 7) for name, values in columns.items()}


@model(1000, *FORK)
def category_codes(random, n):
    z = random.integers(15, size=n)
    return fork(random, z, (z * 7 % 3 - 1.0))


@model(5000, "x-w y-w", "x y")
def missing_at_random(random, n):
    x, y, noise = random.normal(size=(3, n))
    w = x + y + noise
    return {"x": np.where(random.random(n) < expit(0.8 * w - 1), np.nan, x), "y": y, "w": w}


@model(5000, "x-w y-w", "x y")
def measured_below_a_threshold(random, n):
    x, y, noise = random.normal(size=(3, n))
    w = x + y + noise
    return {"x": np.where(w > 0.5, np.nan, x), "y": y, "w": w}


@model(5000, "x-w y-w", "x y")
def missing_categories(random, n):
    x, y = random.integers(2, size=(2, n))
    w = random.random(n) < expit(2 * (x + y - 1))
    return {"x": np.where(random.random(n) < 0.1 + 0.6 * w, np.nan, x), "y": y, "w": w}


@model(1000, "diet-kg|lb kg-lb kg|lb-pressure", "diet pressure kg")
def rounded_copy(random, n):
    diet, weight, pressure = random.normal(size=(3, n)).cumsum(axis=0)
    kg = 75 + 8 * weight
    return {"diet": diet, "kg": kg.round(), "lb": (2.2046 * kg).round(), "pressure": pressure}


@model(1000, "age-square age|square-y")
def transformation(random, n):
    age = random.uniform(-2, 3, n)
    return {"age": age, "square": age**2, "y": age**2 / 4 + random.normal(size=n)}


@model(1000, "age-band band-y age-y?")
def bands(random, n):
    age = random.uniform(20, 80, n)
    band = (age // 15).astype(int)
    return {"age": age, "band": np.array([*"abcdef"])[band], "y": band / 3 + random.normal(size=n)}


@model(2000, "city-region region-y city-y?")
def nested_categories(random, n):
    city = random.integers(12, size=n)
    y = np.where(random.random(n) < 0.4, city // 4, random.integers(3, size=n))
    return {"city": [f"c{c}" for c in city], "region": city // 4, "y": y}


@model(2000, "city-region city|region-y")
def nested_codes(random, n):
    city = random.integers(20, size=n)
    return {"city": city, "region": city // 4, "y": city // 4 % 2 + random.normal(size=n)}


@model(1000, "a-total b-total a-y b-y total-y? a-b?")
def rounded_sum(random, n):
    a, b = random.lognormal(2, 0.7, (2, n))
    return {"a": a, "b": b, "total": (a + b).round(), "y": 2 * a + b + random.normal(0, 8, n)}


@model(2000, "k0|k1|k2-y y-z k0-k1|k2? k1-k2?")
def one_hot(random, n):
    k = random.integers(3, size=n)
    y = k + random.normal(size=n)
    return {f"k{i}": (k == i).astype(int) for i in range(3)} | {
        "y": y,
        "z": y + random.normal(size=n),
    }
