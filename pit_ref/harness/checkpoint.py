"""Finished shards on disk, so that a killed census resumes and counts nothing twice."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from pit_ref.errors import InputError
from pit_ref.harness.census import CODE, Shard, Tally

VERSION = 1


class Checkpoint:
    """An SQLite file: one row of settings, and one row for each finished shard."""

    def __init__(self, path: Path, claims: Sequence[str]) -> None:
        self.path = path
        with self._database() as database:
            tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
            if not tables:
                database.execute("BEGIN IMMEDIATE")
                database.execute("CREATE TABLE IF NOT EXISTS census (version, code, claims)")
                database.execute("CREATE TABLE IF NOT EXISTS shards (shard PRIMARY KEY, tallies)")
                database.execute(
                    "INSERT INTO census VALUES (?, ?, ?)", (VERSION, CODE, " ".join(claims))
                )
            version, code, stored = database.execute("SELECT * FROM census").fetchone()
        if version != VERSION:
            self._refuse(f"has version {version}, and this release reads {VERSION}")
        if code != CODE:
            self._refuse("was made by other code")
        if stored.split() != list(claims):
            self._refuse("was made for other claims")

    def finished(self) -> Iterator[tuple[Shard, list[Tally]]]:
        with self._database() as database:
            for shard, tallies in database.execute("SELECT * FROM shards"):
                yield Shard(*json.loads(shard)), [Tally(*tally) for tally in json.loads(tallies)]

    def save(self, shard: Shard, tallies: list[Tally]) -> None:
        with self._database() as database:
            row = json.dumps(shard), json.dumps(tallies)
            database.execute("INSERT OR IGNORE INTO shards VALUES (?, ?)", row)

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=60)) as database, database:
                yield database
        except (sqlite3.Error, OSError, ValueError) as error:
            raise InputError(f"cannot use {self.path} as a checkpoint: {error}") from None

    def _refuse(self, reason: str) -> None:
        raise InputError(
            f"the checkpoint {self.path} {reason}; delete it, or name another with --checkpoint"
        )
