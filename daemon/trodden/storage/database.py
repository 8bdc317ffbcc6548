"""The one way in which Trodden opens and writes a SQLite file."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec

from trodden.errors import TroddenError, sqlite_code

Database = sqlite3.Connection

BUSY_SECONDS = 30


class Schema(NamedTuple):
    """A stored format. Its version is the number of migrations; released ones never change."""

    migrations: tuple[str, ...]

    @property
    def version(self) -> int:
        return len(self.migrations)


def open_database(path: Path, schema: Schema) -> Database:
    """Open a private file, creating or migrating it. One from a newer Trodden is left untouched."""
    if not path.exists():
        path.touch(mode=0o600)
    db = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)
    try:
        version = _version(db, path, schema)
        _use_write_ahead_log(db)
        # With a write-ahead log, NORMAL survives a killed process and spares a sync per commit.
        # A checkpoint does sync, so they are made rare enough not to be felt.
        db.executescript(
            "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;"
            "PRAGMA wal_autocheckpoint = 6000; PRAGMA journal_size_limit = 25000000"
        )
        if version < schema.version:
            _migrate(db, path, schema)
    except BaseException:
        db.close()
        raise
    return db


def open_in_memory(schema: Schema) -> Database:
    db = sqlite3.connect(":memory:", isolation_level=None)
    db.executescript("".join(schema.migrations))
    return db


@contextmanager
def writing(db: Database) -> Iterator[None]:
    """All of the block's changes or none. A nested block joins the outer one."""
    with _transaction(db, "BEGIN IMMEDIATE"):
        yield


@contextmanager
def reading(db: Database) -> Iterator[None]:
    """One consistent view for several queries, while other processes write."""
    with _transaction(db, "BEGIN"):
        yield


def as_list(values: Iterable[int | str]) -> str:
    """Any number of values as one SQL parameter, for `IN (SELECT value FROM json_each(?))`."""
    return msgspec.json.encode(list(values)).decode()


def scrub(db: Database) -> None:
    """Remove deleted rows from the file's bytes.

    `secure_delete` alone misses the copies that SQLite leaves behind when it rebalances pages.
    """
    db.execute("VACUUM")
    (blocked, _, _) = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if blocked:
        raise TroddenError(
            "Another Trodden process is still reading the erased data. Try again when it is done.",
            "busy",
        )


def settle_scrub(db: Database, debt: str) -> None:
    """Scrub if the row `debt` of the table `state` is not 0. Being stored, it outlasts a crash.

    An erasure that comes meanwhile changes the row, and so stays owed.
    """
    owed = db.execute("SELECT value FROM state WHERE name = ? AND value", (debt,)).fetchone()
    if owed:
        scrub(db)
        db.execute("UPDATE state SET value = 0 WHERE name = ? AND value = ?", (debt, *owed))


@contextmanager
def _transaction(db: Database, begin: str) -> Iterator[None]:
    if db.in_transaction:
        yield
        return
    db.execute(begin)
    with db:
        yield


def _version(db: Database, path: Path, schema: Schema) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > schema.version:
        raise TroddenError(
            f"{path} was written by a newer Trodden (format {version}; this one reads up to "
            f"{schema.version}). It has not been changed. Upgrade Trodden to open it.",
            "newer_format",
        )
    return version


def _use_write_ahead_log(db: Database) -> None:
    try:
        db.execute("PRAGMA journal_mode = WAL")
    except sqlite3.OperationalError as error:
        # When two processes create the file at once, SQLite refuses one rather than let it wait.
        if sqlite_code(error) != sqlite3.SQLITE_BUSY:
            raise
        db.executescript("BEGIN IMMEDIATE; COMMIT; PRAGMA journal_mode = WAL")


def _migrate(db: Database, path: Path, schema: Schema) -> None:
    with writing(db):
        # Read again under the lock: another process may have migrated meanwhile.
        for migration in schema.migrations[_version(db, path, schema) :]:
            for statement in _statements(migration):
                db.execute(statement)
        db.execute(f"PRAGMA user_version = {schema.version}")


def _statements(script: str) -> Iterator[str]:
    """`executescript` would commit first, so a migration is run a statement at a time."""
    statement = ""
    for piece in script.split(";"):
        statement += piece + ";"
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
