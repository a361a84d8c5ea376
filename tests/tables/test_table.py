"""`as_table`: the type of each column, and what is refused."""

import datetime
import decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import pit_ref
from pit_ref import InputError
from pit_ref.compiling.fingerprint import dependencies
from pit_ref.tables.assembly import as_table
from pit_ref.tables.raw import MAX_COLUMNS

N = 120
RANDOM = np.random.default_rng(0)
NOISE = RANDOM.normal(size=N).round(3)
COUNTS = RANDOM.integers(100, 9000, N)


def cycled(*values):
    return [values[i % len(values)] for i in range(N)]


def beside_noise(values, name="x", **options):
    return as_table(pd.DataFrame({name: values, "noise": NOISE}), **options)


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        (cycled(0, 1, 2), [0, 1, 2]),
        (cycled(3, 1, 2), [2, 0, 1]),
        (cycled(-100, 100, 7), [0, 2, 1]),
        (cycled(1.0, 2.0, np.nan), [0, 1, -1]),
        (pd.array(cycled(5, None, 6), "Int8"), [0, -1, 1]),
        (cycled(True, False), [1, 0]),
        (cycled("10", "9", "1.0", "1"), [2, 1, 0, 0]),
        (cycled("b", "a", None), [1, 0, -1]),
        (pd.Series(cycled("b", pd.NA, "a", np.nan), dtype=object), [1, -1, 0, -1]),
        (cycled("Mild", "None", "Severe"), [0, 1, 2]),
        (cycled("1", "2", "None"), [0, 1, 2]),
        (cycled("a", "NA", "?", "", "b", "*"), [0, -1, -1, -1, 1, -1]),
        (cycled("+", "-", "++"), [0, 2, 1]),
        (cycled("Yes", "yes ", "NO", "no", "YES."), [1, 1, 0, 0, 1]),
        (cycled("male", "female", "male."), [1, 0, 1]),
        (cycled("AA", "Aa", "aa"), [0, 1, 2]),
        (pd.Categorical(cycled("NA", "EU", None), ["unused", "EU", "NA"]), [1, 0, -1]),
    ],
)
def test_categories(values, codes):
    table = beside_noise(values)
    assert table.columns[0].tolist() == cycled(*codes)
    assert table.columns[0].dtype == np.int8
    assert table.levels == (max(codes) + 1, 0)


@pytest.mark.parametrize(
    ("spell", "values"),
    [
        (str, NOISE),
        (decimal.Decimal, NOISE),
        (lambda v: f" {v:.6e}", NOISE),
        (lambda v: str(v).replace(".", ","), NOISE),
        (lambda v: str(v).replace("-", "−"), NOISE),
        (lambda v: f"({-v})" if v < 0 else str(v), NOISE),
        (lambda v: f"{v} kg", NOISE),
        (lambda v: f"{v:.1%}", NOISE),
        (lambda v: f"${v:,.2f}", COUNTS),
        (lambda v: f"{v:,}".replace(",", "\xa0"), COUNTS),
        (lambda v: f"{v:,}".replace(",", ".") + ",00 €", COUNTS),
    ],
)
def test_numbers_stored_as_text(spell, values):
    table = beside_noise([spell(value) for value in values.tolist()])
    assert table.levels[0] == 0
    np.testing.assert_allclose(table.columns[0], values)


@pytest.mark.parametrize("marker", ["", "NA", "?", "*", ".", "None", "missing", "#DIV/0!", None])
def test_a_marker_among_numbers_is_missing(marker):
    table = beside_noise([marker, *map(str, NOISE[1:])])
    np.testing.assert_array_equal(table.columns[0], [np.nan, *NOISE[1:]])


def test_own_markers():
    table = beside_noise([-999, *NOISE[1:]], missing=-999)
    np.testing.assert_array_equal(table.columns[0], [np.nan, *NOISE[1:]])
    assert beside_noise(cycled("a", "refused", "b"), missing="refused").levels[0] == 2


@pytest.mark.parametrize(("grouping", "mark"), [",.", ".,"])
def test_a_mark_that_could_be_either_is_not_guessed(grouping, mark):
    texts = [f"{count:,}".replace(",", grouping) for count in COUNTS]
    with pytest.raises(InputError, match="decimals or thousands"):
        beside_noise(texts)
    assert beside_noise(texts, decimal=mark).columns[0].tolist() == COUNTS.tolist()


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("x", range(1, N + 1), "a row number"),
        ("patient_id", COUNTS, "an identifier"),
        ("userId", np.repeat(np.arange(40), 3), "an identifier"),
        ("id", [*map(str, COUNTS[1:]), "18b"], "an identifier"),
        (
            "ticket",
            [f"PC {v}" if i % 6 == 0 else str(v) for i, v in enumerate(COUNTS)],
            "an identifier",
        ),
        ("x", [f"P{i}" for i in range(N)], "an identifier"),
        ("x", [f"seen by nurse {i}" for i in range(N)], "free text"),
        ("x", pd.date_range("2020", periods=N, tz="UTC"), "dates or times"),
        ("x", cycled(datetime.date(2020, 1, 2), datetime.date(2020, 1, 3)), "dates or times"),
        ("x", cycled("31/01/2020", "1 Feb 2020 10:30"), "dates or times"),
        ("visit_date", 20200101 + COUNTS % 28, "dates or times"),
        ("x", [np.nan] * N, "no values"),
        ("x", [[1, 2]] * N, "neither numbers nor text"),
    ],
)
def test_set_aside(name, values, reason):
    table = beside_noise(values, name)
    assert table.names == ("noise",)
    assert table.set_aside == {name: reason}
    assert f"{name} ({reason})" in table.notes[0]


@pytest.mark.parametrize("name", ["lipid", "paid", "RAPID", "update"])
def test_a_name_that_only_ends_like_an_identifier_is_kept(name):
    assert beside_noise(COUNTS + 10_000, name).levels == (0, 0)


def test_twenty_whole_numbers_are_codes_only_in_a_table_without_measurements():
    values = cycled(*range(3, 43, 2))
    assert as_table({"x": values, "y": cycled(0, 1)}).levels == (20, 2)
    assert beside_noise(values).columns[0].tolist() == values


def test_overrides_and_choice():
    frame = pd.DataFrame({"row": range(N), "code": cycled(1, 2), "dose": cycled(0.5, 1.5), "z": 1})
    table = as_table(frame, continuous=["row", "code"], categorical="dose", drop="z")
    assert (table.names, table.levels) == (("row", "code", "dose"), (0, 0, 2))
    assert as_table(frame, columns=["z", "code", "z"]).names == ("z", "code")


def test_every_kind_of_frame_gives_one_table():
    polars = pytest.importorskip("polars")
    data = {"a": [None, *NOISE[1:].tolist()], "b": cycled("x", None, "y"), "c": cycled(True, False)}
    frame, expected = pd.DataFrame(data), as_table(data)
    categories = polars.DataFrame(data).with_columns(polars.col("b").cast(polars.Categorical))
    arrow = frame.convert_dtypes(dtype_backend="pyarrow")
    for other in (frame, frame.to_numpy(), arrow, polars.DataFrame(data), categories):
        table = as_table(other)
        assert table.levels == expected.levels == (0, 2, 2)
        np.testing.assert_array_equal(table.columns, expected.columns)


def test_masked_values_are_missing():
    data = np.ma.masked_greater(np.c_[NOISE, NOISE[::-1] - 9], 1)
    assert np.isnan(as_table(data).columns[0]).tolist() == (NOISE > 1).tolist()


def test_floats_and_ready_codes_are_not_copied():
    for data in (np.c_[NOISE, -NOISE], np.array([cycled(0, 1), cycled(0, 1, 2)], np.int8).T):
        assert np.shares_memory(as_table(data).columns[1], data)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (pd.DataFrame(), {}, "no columns"),
        (pd.DataFrame({"a": []}), {}, "no rows"),
        ({"a": [1.5], "b": [2]}, {}, "only one row"),
        (pd.DataFrame(np.eye(3), columns=list("aba")), {}, "columns 1 and 3 are both named 'a'"),
        ({"a": np.array([0.5, 1, -np.inf])}, {}, "row 2, column 'a': the value is infinite"),
        ({"a": [*map(str, NOISE), "<0.1"]}, {}, f"row {N}, column 'a': '<0.1' is not a number"),
        ({"a": ["x", "y"]}, {"continuous": "a"}, "row 0, column 'a': 'x' is not a number"),
        ({"a": NOISE}, {"drop": "A"}, "no column is named 'A'; there are a"),
        ({"a": NOISE}, {"categorical": "a", "continuous": "a"}, "both"),
        ({"a": np.arange(N)}, {}, r"no column is left .* a \(a row number\)"),
        ({"a": np.arange(2000)}, {"categorical": "a"}, "limit of 1,000 categories"),
        (np.zeros((2, MAX_COLUMNS + 1)), {}, "limit of 10,000 columns"),
        (np.broadcast_to(0.0, (10**8, 2)), {}, "limit of 50,000,000 rows"),
        (NOISE, {}, "2 dimensions"),
        ([[1, 2], [3]], {}, "rows of equal length"),
        ("data.csv", {}, "not str"),
    ],
)
def test_bad_input(data, options, message):
    with pytest.raises(InputError, match=message):
        as_table(data, **options)


@pytest.mark.parametrize("convert", [pd.DataFrame, pa.table])
def test_whole_numbers_and_ordered_categories_keep_their_order(convert):
    sizes = pd.CategoricalDtype(["small", "medium", "large", "huge"], ordered=True)
    frame = pd.DataFrame(
        {
            "score": [5, 1, 2, 1] * 3,
            "size": pd.Series(["huge", "small", "medium", None] * 3, dtype=sizes),
            "code": [5, 1, 2, 1] * 3,
            "text": list("abab") * 3,
            "weight": np.linspace(0, 1, 12),
        }
    )
    table = as_table(convert(frame), categorical="code")
    assert table.declared == {"code"}
    assert table.ordered == (True, True, False, False, False)
    assert [numbers.tolist() for numbers in table.numbers[:2]] == [[1, 2, 5], [0, 1, 3]]
    assert table.columns[1][:4].tolist() == [2, 0, 1, -1]


def test_no_compiled_test_depends_on_the_code_that_reads_tables():
    package = Path(pit_ref.__file__).parent
    compiled = [p for p in package.glob("independence/**/*.py") if b"compiling" in p.read_bytes()]
    assert compiled
    for path in compiled:
        module = ".".join(path.relative_to(package.parent).with_suffix("").parts)
        used = {name for name in dependencies(module) if name.startswith("pit_ref.tables")}
        assert used <= {"pit_ref.tables.table"}, module


def test_series_are_aligned_by_their_indexes():
    a = pd.Series(NOISE)
    table = as_table({"a": a, "b": a[:0:-1] * 2})
    np.testing.assert_array_equal(table.columns[1], [np.nan, *NOISE[1:] * 2])
    with pytest.raises(InputError, match="cannot be aligned"):
        as_table({"a": a, "b": a.set_axis([0] * N)})


def test_a_record_batch_and_its_reader_are_tables():
    batch = pa.record_batch({"a": cycled(1.5, None, 2.5), "b": cycled("x", "y")})
    for data in (batch, pa.RecordBatchReader.from_batches(batch.schema, [batch])):
        assert as_table(data).levels == (0, 2)


def test_polars_types_that_arrow_lacks():
    pl = pytest.importorskip("polars")
    columns = [
        pl.Series("huge", COUNTS, pl.Int128),
        pl.Series("object", cycled("a", 1), pl.Object),
        pl.Series("size", cycled("S", "L"), pl.Enum(["S", "M", "L"])),
        pl.Series("list", cycled([1], [2]), pl.List(pl.Int128)),
    ]
    table = as_table(pl.DataFrame(columns))
    assert (table.levels, table.ordered[2], list(table.set_aside)) == ((0, 2, 2), True, ["list"])


@pytest.mark.parametrize("entries", [["ok", "redo", "ok", "late", "ok"], [1.5, 2.5, 0.5, 7, 3]])
def test_a_nearly_empty_column_is_set_aside_unless_its_type_is_given(entries):
    comment = pd.Series(entries).reindex(range(N))
    table = beside_noise(comment, "comment")
    assert (table.names, table.set_aside) == (("noise",), {"comment": "only 5 values"})
    assert "comment (only 5 values)" in table.notes[0]
    assert beside_noise(comment, categorical="x").names == ("x", "noise")
