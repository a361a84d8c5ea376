"""Node names. Varying them varies how a learner sorts and hashes, whatever the hash seed.

One DAG's names are all of one type, so a learner may sort them.
"""

from collections.abc import Callable
from random import Random
from string import ascii_lowercase, ascii_uppercase
from typing import Any

from pit_ref.checking.puzzle import NodeNames

Naming = Callable[[Random, int], NodeNames]

# Names that collide when they are joined, split, trimmed, parsed or folded to one case.
_AWKWARD = (
    *("a", "A", "b", "ab", "a b", "a,b", "a_b", "a-b", "a|b", "a.b", "b ", "a->b"),
    *("0", "1", "01", "1.0", "None", "nan", "größe", "年齢", "blood pressure (mmHg)"),
)


def positions(rng: Random, n: int) -> NodeNames:
    return tuple(range(n))


def shuffled_integers(rng: Random, n: int) -> NodeNames:
    start = rng.randrange(2)
    return tuple(rng.sample(range(start, start + n), n))


def scattered_integers(rng: Random, n: int) -> NodeNames:
    return tuple(rng.sample(range(n + 99), n))


def extreme_integers(rng: Random, n: int) -> NodeNames:
    return tuple(rng.sample(rng.choice((range(-n, n), range(-(10**12), 10**12))), n))


def letters(rng: Random, n: int) -> NodeNames:
    """A, ..., Z, AA, BB, ..."""
    return tuple(ascii_uppercase[v % 26] * (1 + v // 26) for v in range(n))


def shuffled_letters(rng: Random, n: int) -> NodeNames:
    return tuple(rng.sample(letters(rng, max(n, 26)), n))


def numbered(rng: Random, n: int) -> NodeNames:
    """X9 sorts after X10, and X1 is a part of X12."""
    prefix = rng.choice(("X", "x_", ""))
    numbers = rng.choice((range(1, n + 1), rng.sample(range(n + 12), n)))
    return tuple(f"{prefix}{number}" for number in numbers)


def words(rng: Random, n: int) -> NodeNames:
    stem = "".join(rng.choices(ascii_lowercase, k=rng.randrange(1, 13)))
    return tuple(f"{stem}{ending}" for ending in shuffled_letters(rng, n))


def awkward(rng: Random, n: int) -> NodeNames:
    return tuple(rng.sample([*_AWKWARD, *(f"a {v}" for v in range(n - len(_AWKWARD)))], n))


_INTEGERS = (positions, positions, shuffled_integers, scattered_integers, extreme_integers)
_TEXT = (letters, shuffled_letters, numbered, words, awkward)

# The simplest of each comes first.
NAMINGS: dict[str, tuple[Naming, ...]] = {
    "any": _INTEGERS + _TEXT,
    "integers": _INTEGERS,
    "text": _TEXT,
    "words": (letters, shuffled_letters, words),
    "positions": (positions,),
}


def draw_names(rng: Random, namings: tuple[Naming, ...], n: int) -> NodeNames:
    """Sometimes sorted, from either end: a shuffle of many names almost never is."""
    naming = rng.choice(namings)
    names: Any = naming(rng, n)
    if naming is positions or rng.random() < 0.75:
        return names
    return tuple(sorted(names, reverse=rng.random() < 0.6))
