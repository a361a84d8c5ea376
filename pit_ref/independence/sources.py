"""From whatever a user hands to `learn` to something that answers questions."""

from typing import Any

from pit_ref.errors import InputError
from pit_ref.independence.source import Source


def as_source(data: Any, **options: Any) -> Source:
    """`options` are those of `learn` that concern a table and that the user gave."""
    if isinstance(data, Source):
        if options:
            raise InputError(f"{', '.join(options)}: not an option for {type(data).__name__}")
        return data

    # An oracle has no use for the libraries that these import.
    from pit_ref.independence.data import DataTest
    from pit_ref.tables.matrices import Correlations, as_correlations

    if "rows" not in options and not isinstance(data, Correlations):
        return DataTest(data, **options)
    from pit_ref.independence.correlations import CorrelationTest

    testing = {name: options.pop(name) for name in ("test", "alpha") if name in options}
    return CorrelationTest(as_correlations(data, **options), **testing)
