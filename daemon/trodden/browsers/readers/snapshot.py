"""Reading a database that a running browser holds locked, without touching it."""

import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from trodden.errors import TroddenError
from trodden.storage.database import Database

# The latest visits may be only in the write-ahead log; a journal undoes a half-written change.
_SUFFIXES = ("", "-wal", "-journal")
_ATTEMPTS = 20
_SECONDS_BETWEEN_ATTEMPTS = 0.1


@contextmanager
def snapshot(path: Path) -> Iterator[Database]:
    """A private copy of the database, as it stood at one moment."""
    with tempfile.TemporaryDirectory(prefix="trodden-") as scratch:
        copy = Path(scratch, "history")
        _copy_at_rest(path.resolve(), copy)
        with closing(sqlite3.connect(copy)) as db:
            db.text_factory = partial(str, encoding="utf-8", errors="replace")
            db.executescript(
                "PRAGMA trusted_schema = OFF; PRAGMA synchronous = OFF; PRAGMA temp_store = MEMORY;"
                "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = OFF"
            )
            # The log is now folded in. Where an open file can be removed, that leaves no copy of
            # someone's history behind even if this process is killed.
            shutil.rmtree(scratch, ignore_errors=True)
            yield db


def columns(db: Database) -> set[str]:
    """Every column of every table, as `table.column`. Browsers add some with most releases."""
    query = """
        SELECT tables.name || '.' || columns.name
        FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns
        WHERE tables.type = 'table' AND tables.rootpage > 0"""
    return {name for (name,) in db.execute(query)}


def _copy_at_rest(source: Path, copy: Path) -> None:
    """Copy until the browser has left the files alone from start to end."""
    for _ in range(_ATTEMPTS):
        before = _state(source)
        with suppress(FileNotFoundError):  # a log comes and goes
            for suffix in _SUFFIXES:
                Path(f"{copy}{suffix}").unlink(missing_ok=True)
                if suffix in before:
                    shutil.copyfile(f"{source}{suffix}", f"{copy}{suffix}")
            if _state(source) == before:
                return
        time.sleep(_SECONDS_BETWEEN_ATTEMPTS)
    raise TroddenError(f"The browser keeps writing to {source}. Try again in a moment.", "busy")


def _state(source: Path) -> dict[str, tuple[int, int]]:
    state = {}
    for suffix in _SUFFIXES:
        with suppress(FileNotFoundError):
            status = Path(f"{source}{suffix}").stat()
            state[suffix] = (status.st_size, status.st_mtime_ns)
    return state
