"""A frequency table gives what its full table gives."""

import numpy as np
import pandas as pd
import pytest

from pit_ref import InputError
from pit_ref.tables.assembly import as_table

RANDOM = np.random.default_rng(0)
FULL = pd.DataFrame(
    {"a": RANDOM.choice(["no", "yes"], 500), "b": RANDOM.integers(2, size=500)}
).assign(c=lambda frame: frame.b ^ (RANDOM.random(500) < 0.2))
COUNTED = FULL.value_counts().reset_index(name="Freq")


@pytest.mark.parametrize("full", [FULL, FULL.assign(ward=RANDOM.integers(14, size=500))])
def test_counts_give_the_full_table(full):
    counted = full.value_counts().sort_index().reset_index(name="Freq")
    counted.loc[len(counted)] = {**counted.iloc[0], "a": "unseen", "Freq": 0}
    table = as_table(counted.reset_index(), counts="Freq")
    expected = as_table(full.sort_values(list(full)))
    assert (table.names, table.levels, table.n_rows) == (expected.names, expected.levels, 500)
    np.testing.assert_array_equal(table.columns, expected.columns)


@pytest.mark.parametrize(
    "frame",
    [
        COUNTED,
        COUNTED[:-1][["Freq", "a", "b", "c"]],
        COUNTED.rename(columns={"Freq": "Anzahl"}),
        pd.DataFrame(RANDOM.integers(2, size=(200, 14)))
        .add_prefix("x")
        .value_counts()
        .reset_index(),
    ],
)
def test_counts_that_are_not_named_are_asked_about(frame):
    (name,) = {"Freq", "Anzahl", "count"} & set(frame)
    with pytest.raises(InputError, match=f"use --counts {name}"):
        as_table(frame)
    assert name in as_table(frame, continuous=name).names


def test_a_variable_may_be_called_count():
    wide = pd.DataFrame(RANDOM.integers(2, size=(500, 40))).add_prefix("x")
    for frame in (FULL, wide):
        assert "count" in as_table(frame.assign(count=RANDOM.poisson(9, 500))).names


@pytest.mark.parametrize(
    ("count", "cause"),
    [
        (-1, "row 2, column 'Freq': a count is a whole number from 0, not -1"),
        (0.5, "not 0.5"),
        (np.nan, "not an empty cell"),
        (1e30, "limit of 50,000,000 rows"),
    ],
)
def test_a_bad_count_is_refused(count, cause):
    with pytest.raises(InputError, match=cause):
        as_table(COUNTED.assign(Freq=[5, 5, count, 5, 5, 5, 5, 5]), counts="Freq")
