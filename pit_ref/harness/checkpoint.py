"""Finished shards on disk, so that a killed census resumes and counts nothing twice."""

import json
import sqlite3
import sys
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NoReturn

from pit_ref.compiling.fingerprint import digest_of, fingerprint
from pit_ref.errors import InputError
from pit_ref.harness.account import accepted, to_json
from pit_ref.harness.census import Shard
from pit_ref.harness.claim import Claim
from pit_ref.harness.judging import Tally
from pit_ref.loading import sources_behind

VERSION = 2

_PACKAGE = fingerprint(__name__)


def code_of(claims: Sequence[Claim]) -> str:
    """Changes with whatever decides what a sweep finds: the package, and the claims' own code."""
    modules = (sys.modules.get(claim.predicate.__module__) for claim in claims)
    arguments = (each for claim in claims for each in claim.arguments)
    return digest_of([_PACKAGE, *sources_behind([*modules, *arguments])])


def default_checkpoint(claims: Sequence[Claim]) -> Path:
    """Named after the claims, so that a census of other claims starts its own."""
    ids = " ".join(claim.id for claim in claims)
    return Path(".pit", f"census-{zlib.crc32(ids.encode()):08x}.sqlite")


class Checkpoint:
    """An SQLite file: one row of settings, and one row for each finished shard."""

    def __init__(self, path: Path, claims: Sequence[Claim], code: str) -> None:
        self.path, self.claims = path, claims
        ids = " ".join(claim.id for claim in claims)
        with self._database() as database:
            if not database.execute("SELECT name FROM sqlite_master").fetchall():
                database.execute("BEGIN IMMEDIATE")
                database.execute("CREATE TABLE IF NOT EXISTS census (version, code, claims)")
                database.execute("CREATE TABLE IF NOT EXISTS shards (shard PRIMARY KEY, tallies)")
                database.execute("INSERT INTO census VALUES (?, ?, ?)", (VERSION, code, ids))
            settings = database.execute("SELECT version, code, claims FROM census").fetchone()
        if settings is None:
            self._refuse("does not say what it was made for")
        if settings[2] != ids:
            self._refuse("was made for other claims")
        if settings[:2] != (VERSION, code):
            self._refuse("was made by other code")

    def finished(self) -> Iterator[tuple[Shard, list[Tally]]]:
        with self._database() as database:
            rows = database.execute("SELECT * FROM shards").fetchall()
        for shard, tallies in rows:
            try:
                yield self._read(Shard(*json.loads(shard)), json.loads(tallies))
            except (TypeError, ValueError):
                self._refuse(f"is damaged: the shard {shard} lacks a sound tally for each claim")

    def save(self, shard: Shard, tallies: list[Tally]) -> None:
        stored = [tally._replace(first=to_json(tally.first)) for tally in tallies]
        with self._database() as database:
            row = json.dumps(shard), json.dumps(stored)
            database.execute("INSERT OR IGNORE INTO shards VALUES (?, ?)", row)

    def _read(self, shard: Shard, stored: Any) -> tuple[Shard, list[Tally]]:
        tallies = []
        for claim, tally in zip(self.claims, (Tally(*each) for each in stored), strict=True):
            adds_up = tally.tried + tally.skipped == shard.classes and tally.skipped >= 0
            if not (adds_up and 0 <= tally.failed <= tally.met <= tally.tried):
                raise ValueError
            tallies.append(
                tally._replace(first=accepted(claim, tally.first) if tally.failed else None)
            )
        return shard, tallies

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=60)) as database, database:
                yield database
        except (sqlite3.Error, OSError, ValueError) as error:
            raise InputError(f"cannot use {self.path} as a checkpoint: {error}") from None

    def _refuse(self, reason: str) -> NoReturn:
        raise InputError(
            f"the checkpoint {self.path} {reason}; delete it, or name another with --checkpoint"
        ) from None
