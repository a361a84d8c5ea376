"""A file as people save it gives the table of a clean one, or a message with the cause."""

import bz2
import gzip
import io
import lzma
import re
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

from pit_ref import InputError
from pit_ref.tables import delimited
from pit_ref.tables.assembly import as_table
from pit_ref.tables.formats import read_file

RANDOM = np.random.default_rng(0)
FRAME = pd.DataFrame(
    {
        "weight": RANDOM.normal(0, 50, 300).round(2),
        "income": RANDOM.integers(200, 5000, 300),
        "dose": RANDOM.integers(1, 4, 300),
        "pain": RANDOM.choice(["None", "Mild", "Sévère"], 300),
    }
)
CLEAN = FRAME.to_csv(index=False, lineterminator="\n")
HEADER, *ROWS = CLEAN.splitlines(keepends=True)


@pytest.fixture(params=[1 << 20, 700], ids=["whole", "in pieces"])
def read(request, tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "PIECE", request.param)
    monkeypatch.setattr(delimited, "PIECE_PER_COLUMN", 0)

    def table_of(content, choices=None, **options):
        path = tmp_path / "data"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return as_table(read_file(path, **options), **(choices or {}))

    return table_of


def assert_holds(table, frame=FRAME):
    expected = as_table(frame)
    assert (table.names, table.levels) == (expected.names, expected.levels)
    np.testing.assert_array_equal(table.columns, expected.columns)


def with_line(text, at):
    return "".join([HEADER, *ROWS[: at - 2], text + "\n", *ROWS[at - 2 :]])


def zipped(*names):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(name, CLEAN)
    return file.getvalue()


def workbook():
    file = io.BytesIO()
    with pd.ExcelWriter(file) as book:
        pd.DataFrame(["Read me"]).to_excel(book, sheet_name="About")
        FRAME.to_excel(book, sheet_name="Data", index=False, startrow=2, startcol=1)
        book.sheets["Data"]["A1"] = "A title"
        FRAME[:50].to_excel(book, sheet_name="Pilot", index=False)
    return file.getvalue()


def sized_as_one_cell(book):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(book)) as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(rb'(<dimension ref=)"[^"]*"', rb'\1"A1"', old.read(name)))
    return file.getvalue()


def with_uuids():
    file, keys = io.BytesIO(), pa.array([RANDOM.bytes(16) for _ in range(300)], pa.uuid())
    parquet.write_table(pa.table(FRAME).append_column("key", keys), file)
    return file.getvalue()


SAME = {
    "clean": CLEAN,
    "Windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "UTF-16": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, unmarked": CLEAN.encode("utf-16-be"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "aligned": FRAME.to_string(index=False),
    "spaces after commas": CLEAN.replace(",", ", "),
    "quotes after spaces": FRAME.to_csv(index=False, quoting=1).replace('","', '", "'),
    "decimal commas": FRAME.to_csv(index=False, sep=";", decimal=","),
    "all quoted": FRAME.to_csv(index=False, quoting=1),
    "title": 'Trial 7,,,\n"Wards 1,\n2 and 3"\n\n' + CLEAN,
    "comments": "# Exported: today\n" + with_line("# checked", 200),
    "numpy header": "# " + CLEAN,
    "Excel hint": "sep=,\n" + CLEAN,
    "empty rows": with_line("\n  \n,,,", 150) + ",,,\n\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators below": HEADER + "".join(ROWS).replace("\n", ",\n"),
    "totals": CLEAN + "Total,1,2,\n",
    "pandas index": FRAME.to_csv(),
    "R row names": FRAME.to_csv(index_label=False),
    "free text": FRAME.assign(n=[f'a "b",\nc d e {i}' for i in range(300)]).to_csv(index=False),
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    "zstd": pa.compress(CLEAN.encode(), "zstd", asbytes=True),
    "zip": zipped("data.csv", "__MACOSX/._data.csv"),
    "Parquet": FRAME.to_parquet(),
    "Parquet with UUIDs": with_uuids(),
    "Excel": workbook(),
    "Excel, sized wrongly": sized_as_one_cell(workbook()),
}


@pytest.mark.parametrize("form", SAME)
def test_same_table(read, form):
    assert_holds(read(SAME[form]))


def test_an_encoding_that_shows_late_is_found_and_named(read):
    text = with_line("1,1,1,Größe", 290).replace("Sévère", "Severe")
    table = read(text.encode("cp1252"))
    assert (table.levels[3], "Windows-1252" in table.notes[0]) == (4, True)
    assert read(text).notes == []
    with pytest.raises(InputError, match="line 290 is not utf-8"):
        read(text.encode("cp1252"), encoding="utf-8")


@pytest.mark.parametrize("columns", [list(FRAME), ["pain", "dose"]])
def test_a_first_row_of_values_is_not_lost(read, columns):
    table = read(FRAME[columns].to_csv(header=False, index=False).replace(",", ", "))
    assert_holds(table, FRAME[columns].set_axis(["X1", "X2", "X3", "X4"][: len(columns)], axis=1))


def test_one_number_among_names_is_a_name(read):
    assert read(CLEAN.replace("income", "2019")).names == ("weight", "2019", "dose", "pain")
    assert read(FRAME[["pain", "weight"]].to_csv(index=False, header=["p", 2019])).n_rows == 300


@pytest.mark.parametrize("ordered", [False, True])
def test_integer_categories_stay_categories_in_parquet(read, ordered):
    codes = pd.Categorical([None, *np.arange(299) % 28 * 3], ordered=ordered)
    table = read(FRAME.assign(ward=codes).to_parquet())
    assert (table.levels[4], table.ordered[4], table.columns[4][0]) == (28, ordered, -1)


def test_options(read):
    assert_holds(read(CLEAN.encode("utf-16"), encoding="utf-16"))
    assert_holds(read(CLEAN.replace(",", ":"), separator=":"))
    assert_holds(read("a,b,c,d\n" + CLEAN, header=2))
    assert_holds(read(SAME["Excel"], sheet="Pilot"), FRAME[:50])
    assert_holds(read("".join(ROWS), header=0), FRAME.set_axis(["X1", "X2", "X3", "X4"], axis=1))


@pytest.mark.parametrize(("separator", "decimal"), [",.", ";,"])
@pytest.mark.parametrize("marker", ["", "NA", "*", "None"])
def test_gaps_early_and_late(read, marker, separator, decimal):
    frame = FRAME.copy()
    frame.loc[[0, 290], ["weight", "income"]] = np.nan
    assert_holds(
        read(frame.to_csv(index=False, na_rep=marker, sep=separator, decimal=decimal)), frame
    )


@pytest.mark.parametrize(("grouping", "mark"), [",.", ".,"])
def test_thousands_that_appear_late_are_not_misread(read, grouping, mark):
    frame = FRAME.assign(income=np.r_[np.arange(200, 900, 3), np.arange(1001, 1067)])
    text = frame.assign(income=[f"{v:,}".replace(",", grouping) for v in frame.income])
    text = text.drop(columns="weight").to_csv(index=False, sep="\t")
    with pytest.raises(InputError, match=r"row 236, column 'income': '1.001' could show"):
        read(text)
    assert_holds(read(text, {"decimal": mark}, decimal=mark), frame.drop(columns="weight"))


def test_codes_that_look_like_numbers_can_be_kept_as_text(read):
    text = "code,x\n" + "".join(f"{i % 140},0.5\n" for i in range(600)) + "V01,0.5\n01,0.5\n"
    assert read(text, {"categorical": "code"}, categorical=["code"]).levels == (142, 0)


def test_a_fault_in_a_dropped_column_is_none(read):
    assert read(with_line("oops,1,1,Mild", 250), {"drop": "weight"}).n_rows == 301


def test_an_inch_mark_opens_no_quote(read):
    assert read(with_line('1,1,1,5" nail', 9)).levels[3] == 4


BAD = {
    "the file is empty": " \n\n",
    "no rows": HEADER,
    "only one row": HEADER + ROWS[0] + "\n\n",
    "columns 1 and 3 are both named 'weight'": CLEAN.replace("dose", "weight"),
    "row 250 has 3 fields where the header has 4": with_line("1,2,3", 250),
    "row 2 has 5 fields where the header has 4": with_line("1,2,3,Mild,5", 2),
    "row 250, column 'weight': the value is infinite": with_line("inf,1,1,Mild", 250),
    "row 252, column 'income': 'x' is not": with_line("# a\n\n1,x,1,Mild", 250),
    "line 250 opens a quote": with_line('1,1,1,"Mild', 250),
    "binary": bytes(range(256)) * 9,
    "row 1 holds numbers, not column names": FRAME.iloc[:, :3].to_csv(header=False, index=False),
    "use --header 0 if the file has no": "39, Rare, Other one\n"
    + "".join(f"{i}, Usual, name {i}\n" for i in range(30)),
    "such as 'kg', above numbers": with_line("kg,EUR,mg,", 2),
    "if these are its names": "0,1\n1,0\n0,0\n1,1\n" * 20,
    "such as 'f', recur": "".join(f"p{i},{'fm'[i % 2]}\n" for i in range(40)),
    "recur as values": "a,x\nb,y\n" * 20,
    "this is JSON": FRAME.to_json(orient="records"),
    "cannot be read": SAME["gzip"][:-20],
    "Parquet": SAME["Parquet"][:-20],
    "an archive of 2 files": zipped("a.csv", "b.csv"),
    "workbook is damaged": zipped("xl/workbook.xml"),
    "limit of 10,000 columns": ",".join(f"v{i}" for i in range(10_001)),
}


@pytest.mark.parametrize("message", BAD)
def test_refused_with_cause_and_place(read, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(BAD[message])
