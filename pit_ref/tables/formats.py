"""A data file as raw columns: delimited text, Parquet or Excel, compressed or not."""

import bz2
import csv
import gzip
import lzma
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Collection, Iterable
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa

from pit_ref.decoding import TextReader
from pit_ref.errors import InputError, require_choice
from pit_ref.tables.delimited import read_delimited
from pit_ref.tables.frames import raw_table
from pit_ref.tables.raw import RawTable, require_size
from pit_ref.tables.spelling import Spelling

STANDARD_INPUT = "-"

# By first bytes, since standard input has no extension.
_DECOMPRESSORS: dict[Any, Any] = {
    b"\x1f\x8b": gzip.open,
    tuple(b"BZh%d1" % level for level in range(1, 10)): bz2.open,
    b"\xfd7zXZ": lzma.open,
    b"\x28\xb5\x2f\xfd": lambda file: pa.CompressedInputStream(file, "zstd"),
}
_ZIP, _PARQUET, _OLD_EXCEL = b"PK\x03\x04", b"PAR1\x15", b"\xd0\xcf\x11\xe0"
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, pa.ArrowException)


def read_file(
    path: str | Path,
    *,
    separator: str | None = None,
    header: int | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    missing: Iterable[str] = (),
    decimal: str | None = None,
    categorical: Collection[str] = (),
) -> RawTable:
    """For `as_table`, which must be given the same `missing`, `decimal` and `categorical`."""
    if separator is not None and not (len(separator) == 1 and separator.isascii()):
        raise InputError(f"the separator must be one ASCII character, not {separator!r}")
    if header is not None and header < 0:
        raise InputError(f"the header is a row number, or 0 for none, not {header}")
    options = header, Spelling.of(missing, decimal), categorical
    try:
        with ExitStack() as stack:
            file = _seekable(path, stack)
            magic = file.read(8)
            file.seek(0)
            if magic.startswith(_ZIP):
                archive = zipfile.ZipFile(file)
                if "xl/workbook.xml" in archive.namelist():
                    return _read_workbook(file, sheet, options)
                file = _only_member(archive)
            if magic.startswith(_OLD_EXCEL):
                raise InputError("an .xls or password-protected workbook: save it as .xlsx or CSV")
            if sheet is not None:
                raise InputError("only an Excel workbook has sheets")
            if magic.startswith(_PARQUET):
                return _read_parquet(file)
            for start, decompress in _DECOMPRESSORS.items():
                file = decompress(file) if magic.startswith(start) else file
            return read_delimited(TextReader(file, encoding), separator, *options)
    except (InputError, UnicodeError, *_DAMAGE) as error:
        cause = getattr(error, "strerror", None) or error
        damaged = "" if cause is not error or isinstance(error, InputError) else "cannot be read: "
        source = "standard input" if path == STANDARD_INPUT else path
        raise InputError(f"{source}: {damaged}{cause}") from None


def _seekable(path: str | Path, stack: ExitStack) -> Any:
    if path == STANDARD_INPUT:
        file: Any = sys.stdin.buffer
    else:
        file = stack.enter_context(Path(path).open("rb"))  # noqa: SIM115
        if file.seekable():
            return file
    copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    shutil.copyfileobj(file, copy)
    copy.seek(0)
    return copy


def _only_member(archive: zipfile.ZipFile) -> Any:
    names = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
    if len(names) != 1:
        raise InputError(f"an archive of {len(names)} files, not one table or an .xlsx workbook")
    try:
        return archive.open(names[0])
    except RuntimeError as error:  # A password, or an unknown method of compression
        raise InputError(str(error)) from None


def _read_parquet(file: Any) -> RawTable:
    from pyarrow.parquet import ParquetFile

    parquet = ParquetFile(file)
    require_size(parquet.metadata.num_rows, parquet.metadata.num_columns)
    return raw_table(parquet.read(use_threads=False))._replace(first_row=1)


def _read_workbook(file: Any, sheet: str | None, options: tuple[Any, ...]) -> RawTable:
    """The sheet goes through text, so that one reader finds titles, headers and types."""
    with tempfile.TemporaryFile("w+", encoding="utf-8") as text:
        try:
            notes = _write_sheet(file, sheet, csv.writer(text, lineterminator="\n"))
        except InputError:
            raise
        except Exception as error:  # openpyxl has no error of its own for a damaged workbook.
            raise InputError(f"the workbook is damaged: {error}") from None
        text.seek(0)
        raw = read_delimited(TextReader(text.buffer, "utf-8"), ",", *options)
    return raw._replace(notes=[*notes, *raw.notes])


def _write_sheet(file: Any, name: str | None, writer: Any) -> list[str]:
    from openpyxl import load_workbook

    book = load_workbook(file, read_only=True, data_only=True)
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    for sheet in sheets.values():
        sheet.reset_dimensions()  # Some writers state them wrongly, which would lose rows.
    if name is None:
        name = next((title for title in sheets if _holds_table(sheets[title])), next(iter(sheets)))
    require_choice("sheet", name, sheets)
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="") as ragged:
        width, spool = 0, csv.writer(ragged)
        for row in sheets[name].values:
            width = max(width, len(row))
            spool.writerow(row)
        ragged.seek(0)
        writer.writerows(row + [""] * (width - len(row)) for row in csv.reader(ragged))
    others = ", ".join(title for title in sheets if title != name)
    return [f"Read the sheet {name!r}, and not {others}. --sheet chooses."] if others else []


def _holds_table(sheet: Any) -> bool:
    rows = islice(sheet.values, 50)
    full = sum(sum(cell is not None for cell in row) > 1 for row in rows)
    return sheet.sheet_state == "visible" and full > 5
