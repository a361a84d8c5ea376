"""The text of a user's file, whichever of the usual encodings it was saved in."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

from pit_ref.errors import InputError

# Other code pages cannot be told from Windows-1252 by a few names among numbers.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
MAX_TEXT = 1 << 26  # Bytes, for a file that is read whole


class TextReader:
    r"""Decodes a binary stream a block at a time. Every line ends in \n.

    >>> reader = TextReader(io.BytesIO("Größe,Alter\r\n".encode("cp1252")))
    >>> reader.read(100), reader.encoding
    ('Größe,Alter\n', 'Windows-1252')
    """

    def __init__(self, file: Any, encoding: str | None = None) -> None:
        self.encoding = encoding  # Unless it is given, None while the text is all ASCII
        self.ended, self.n_lines = False, 0
        self._file, self._newlines = file, io.IncrementalNewlineDecoder(None, translate=True)
        self._decoder = _decoder(encoding or "utf-8")

    def read(self, size: int) -> str:
        data = self._file.read(size)
        self.ended = len(data) < size
        if self.encoding is None and (not data.isascii() or b"\0" in data):
            import chardet

            data += self._file.read(3)  # So that the first such character is whole
            guess = chardet.detect(data, max_bytes=len(data), include_encodings=ENCODINGS)
            self.encoding = guess["encoding"] or "utf-8"
            self._decoder = _decoder(self.encoding)
        text = self._newlines.decode(self._decoder.decode(data, self.ended), self.ended)
        if ("\0" in text or not text.isascii()) and (bad := re.search("[\0\udc80-\udcff]", text)):
            line = self.n_lines + text.count("\n", 0, bad.start()) + 1
            raise InputError(
                f"line {line} is not {self.encoding} text: the file is binary, or in another "
                "encoding"
            )
        text = text if self.n_lines else text.removeprefix("\ufeff")
        self.n_lines += text.count("\n")
        return text

    @property
    def notes(self) -> list[str]:
        if codecs.lookup(self.encoding or "utf-8").name.startswith("utf-8"):
            return []
        return [f"The file was read as {self.encoding} text. --encoding chooses another."]


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "".encode(encoding)  # Refuses a codec that is not for text, such as base64
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}; try utf-8, utf-16 or cp1252") from None
    return codecs.getincrementaldecoder(encoding)("surrogateescape")


@contextmanager
def text_of(path: str | PathLike[str]) -> Iterator[str]:
    """A small file, plain or gzipped. An `InputError` within the block gains the file's name."""
    try:
        opener: Any = gzip.open if Path(path).suffix.lower() == ".gz" else open
        with opener(path, "rb") as file:
            reader = TextReader(file)
            text = reader.read(MAX_TEXT + 1)
        if not reader.ended:
            raise InputError(f"the file is past the limit of {MAX_TEXT:,} bytes")
        yield text
    except (InputError, OSError, EOFError, UnicodeError, zlib.error) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
