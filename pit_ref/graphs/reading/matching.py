"""Which column a name in a file refers to."""

import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable


class Matcher:
    """A name matches exactly, or else loosely, if it is then like only one column.

    Loosely means in any letter case, and with a point or an underscore for a space, as R and
    Tetrad rewrite names.

    >>> matcher = Matcher(["Blood pressure", "xy", "XY"])
    >>> matcher.find("blood.pressure"), matcher.find("XY"), matcher.find("Xy")
    ('Blood pressure', 'XY', None)
    """

    def __init__(self, columns: Iterable[Hashable]) -> None:
        self.exact = {str(column): column for column in columns}
        alike = Counter(map(loosely, self.exact))
        self._loose = {loosely(t): c for t, c in self.exact.items() if alike[loosely(t)] == 1}

    def find(self, name: Hashable) -> Hashable | None:
        return self.exact.get(str(name), self._loose.get(loosely(str(name))))


def loosely(text: str) -> str:
    return re.sub(r"[\s._]", " ", unicodedata.normalize("NFKC", text).casefold())
