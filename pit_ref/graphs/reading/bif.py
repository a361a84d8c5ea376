"""Networks in the Bayesian Interchange Format, parsed by pgmpy once and then read from a cache."""

import contextlib
import gzip
import hashlib
import logging
import re
import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np
import platformdirs
import pyarrow as pa
from pyarrow import feather

from pit_ref.errors import InputError
from pit_ref.files import replacing

INSTALL = "pip install 'pit-ref[bench]'"
CACHE_VERSION = 1
ROUNDING = 0.02  # How far from 1 a printed row of probabilities may sum

log = logging.getLogger("pit_ref")


class Variable(NamedTuple):
    name: str
    states: list[str]
    parents: list[str]
    probabilities: list[float]  # A row for each setting of the parents, the last varying fastest


def read_bif(path: Path) -> tuple[list[Variable], str]:
    """The variables in the file's order, and a digest of its text."""
    try:
        opener = gzip.open if path.suffix.lower() == ".gz" else open
        with opener(path, "rt", encoding="utf-8-sig") as file:
            text = file.read()
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', '') or error}") from None
    digest = hashlib.sha256(text.encode()).hexdigest()[:32]
    cached = platformdirs.user_cache_path("pit-ref") / f"networks-{CACHE_VERSION}" / digest
    with contextlib.suppress(OSError, pa.ArrowException):
        return [Variable(**row) for row in feather.read_table(cached).to_pylist()], digest

    variables = _parse(text, path)
    with contextlib.suppress(OSError, InputError):  # No folder can be written: parse each time.
        cached.parent.mkdir(parents=True, exist_ok=True)
        with replacing(cached) as draft:
            feather.write_feather(pa.Table.from_pylist([v._asdict() for v in variables]), draft)
    return variables, digest


def _parse(text: str, path: Path) -> list[Variable]:
    log.info("Parsing %s; later runs reuse it.", path.name)
    try:
        from pgmpy.readwrite import BIFReader
    except ImportError:
        raise InputError(f"reading a network needs pgmpy: {INSTALL}") from None
    try:
        # pgmpy sees the end of a block only where a line break follows its brace.
        reader = BIFReader(string=re.sub(r"(?m)\}[ \t]*(?=$|//|/\*)", "}\n", text))
    except Exception as error:  # It has no error of its own for bad syntax.
        raise InputError(f"{path} is not a discrete network in BIF: {error!r}") from None

    states, tables = reader.variable_states, reader.variable_cpds
    if not states:
        raise InputError(f"{path} is not a discrete network in BIF: it declares no variable")
    variables = []
    for name in reader.variable_names:
        if name not in tables or reader.variable_names.count(name) > 1:
            raise InputError(f"{path}: {name!r} needs one declaration and one probability block")
        parents, rows = reader.variable_parents[name], tables[name].T
        if len(set(states[name])) < len(states[name]):
            raise InputError(f"{path}: {name!r} has two states of one name")
        if len(rows) != np.prod([len(states.get(parent, ())) for parent in parents]):
            raise InputError(f"{path}: the table of {name!r} does not fit its declared parents")
        if (rows < 0).any() or not np.allclose(rows.sum(axis=1), 1, atol=ROUNDING):
            raise InputError(f"{path}: each row of {name!r} must be given and sum to 1")
        variables.append(Variable(name, states[name], parents, rows.ravel().tolist()))
    return variables
