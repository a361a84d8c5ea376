"""From whatever a user hands to `learn` to something that answers questions."""

from typing import Any

from pit_ref.errors import InputError
from pit_ref.independence.source import Source


def as_source(data: Any, **options: Any) -> Source:
    """`options` are those of `learn` that concern a table and that the user gave."""
    if not isinstance(data, Source):
        from pit_ref.independence.data import DataTest  # An oracle has no use for its libraries.

        return DataTest(data, **options)
    if options:
        raise InputError(f"{', '.join(options)}: not an option for {type(data).__name__}")
    return data
