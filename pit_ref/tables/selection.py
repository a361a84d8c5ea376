"""The columns that the user names."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable
from typing import Any

from pit_ref.errors import InputError
from pit_ref.tables.raw import RawTable
from pit_ref.wording import some

Names = Iterable[Hashable] | str


def require_shape(raw: RawTable) -> None:
    if not len(raw.names):
        raise InputError("the table has no columns")
    if raw.n_rows < 2:
        raise InputError(f"the table has {'only one row' if raw.n_rows else 'no rows'} of data")
    if len(set(raw.names)) < len(raw.names):
        name = next(name for name, count in Counter(raw.names).items() if count > 1)
        first, second, *_ = (i + 1 for i, other in enumerate(raw.names) if other == name)
        raise InputError(f"columns {first} and {second} are both named {name!r}")


def selected(present: Collection[Hashable], columns: Names | None, drop: Names) -> list[Hashable]:
    dropped = set(known(present, drop))
    chosen = present if columns is None else dict.fromkeys(known(present, columns))
    return [name for name in chosen if name not in dropped]


def known(present: Collection[Hashable], names: Names) -> list[Hashable]:
    listed = as_list(names)
    for name in listed:
        if name not in present:
            raise InputError(f"no column is named {name!r}; there are {some(list(present), 40)}")
    return listed


def as_list(names: Any) -> list[Any]:
    """One name stands for a list of one."""
    return list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]
