"""Rescue what can be read from a damaged database. The damaged file is kept as it was."""

import shutil
import sqlite3
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any

from trodden.errors import sqlite_code
from trodden.storage.database import Database, Schema, open_database, writing

_TABLES = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite_%'"
_SIDE_FILES = ("-wal", "-shm")
_HEADER_BYTES = 100
_PAGE_COUNT = slice(28, 32)


def is_damaged(path: Path, schema: Schema) -> bool:
    try:
        with closing(open_database(path, schema)) as db:
            return bool(db.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",))
    except sqlite3.DatabaseError as error:
        if sqlite_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return True
        raise


def kept_aside(path: Path) -> list[Path]:
    return sorted(path.parent.glob(f"{path.name}.damaged-*"))


def salvage(path: Path, schema: Schema, rebuild: Callable[[Database], None] | None = None) -> Path:
    """Put a sound file with every readable row in its place, and return where the old one is."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix="salvage-") as scratch:
        copy, sound = Path(scratch, "damaged"), Path(scratch, "sound")
        open_database(sound, schema).close()
        _copy_with_fresh_header(path, copy, sound)
        with closing(open_database(sound, schema)) as new, closing(sqlite3.connect(copy)) as old:
            old.execute("PRAGMA writable_schema = ON")  # read on, though the file is cut short
            _copy_tables(old, new)
            if rebuild:
                rebuild(new)
        aside = path.with_name(f"{path.name}.damaged-{time.time_ns() // 1000}")
        for suffix in ("", *_SIDE_FILES):
            with suppress(FileNotFoundError):
                Path(f"{path}{suffix}").rename(f"{aside}{suffix}")
        sound.replace(path)
    return aside


def _copy_with_fresh_header(path: Path, copy: Path, sound: Path) -> None:
    """Trodden's files all start alike, so a header that was overwritten can be put back."""
    shutil.copyfile(path, copy)
    with suppress(FileNotFoundError):
        shutil.copyfile(f"{path}-wal", f"{copy}-wal")
    header = bytearray(sound.read_bytes()[:_HEADER_BYTES])
    header[_PAGE_COUNT] = bytes(4)  # zero makes SQLite go by the size of the file
    with copy.open("r+b") as file:
        file.write(header)


def _copy_tables(old: Database, new: Database) -> None:
    with writing(new):
        # The counts that triggers keep are copied too, and must not be added again.
        triggers = new.execute(
            "SELECT name, sql FROM sqlite_schema WHERE type = 'trigger'"
        ).fetchall()
        for name, _ in triggers:
            new.execute(f'DROP TRIGGER "{name}"')
        for (table,) in new.execute(_TABLES).fetchall():
            _copy_rows(old, new, table)
        for _, definition in triggers:
            new.execute(definition)


def _copy_rows(old: Database, new: Database, table: str) -> None:
    columns = new.execute("SELECT name, pk FROM pragma_table_info(?)", (table,)).fetchall()
    key = next((name for name, place in columns if place == 1), "rowid")
    names = [f'"{name}"' for name in dict.fromkeys([key, *(name for name, _ in columns)])]
    listed, marks = ", ".join(names), ", ".join("?" * len(names))
    for row in _readable_rows(old, f'SELECT {listed} FROM "{table}"', names[0]):
        new.execute(f'INSERT OR IGNORE INTO "{table}" ({listed}) VALUES ({marks})', row)


class _Scan:
    """A query's rows up to the first damage. Each row starts with its key."""

    def __init__(self, db: Database, query: str, *parameters: int) -> None:
        self._run = partial(db.execute, query, parameters)
        self.last_key: object = None
        self.finished = False

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        with suppress(sqlite3.DatabaseError):
            for row in self._run():
                self.last_key = row[0]
                yield row
            self.finished = True


def _readable_rows(db: Database, select: str, key: str) -> Iterator[tuple[Any, ...]]:
    """Read from both ends; where keys are numbers, also leap over each damaged stretch."""
    yield from (scan := _Scan(db, f"{select} ORDER BY 1"))
    if not scan.finished:
        yield from _Scan(db, f"{select} ORDER BY 1 DESC")
    reached, leap = scan.last_key or 0, 1
    while not scan.finished and isinstance(reached, int) and (landing := reached + leap) < 2**63:
        yield from (scan := _Scan(db, f"{select} WHERE {key} > ? ORDER BY 1", landing))
        leapt_over = f"{select} WHERE {key} BETWEEN ? AND ? ORDER BY 1 DESC"
        yield from _Scan(db, leapt_over, reached, landing)
        if isinstance(scan.last_key, int) and scan.last_key > reached:
            reached, leap = scan.last_key, 1
        else:
            leap *= 2
