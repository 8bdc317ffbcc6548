"""Whatever a user offers for import: a profile folder, a history database or a bookmark file."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path

import msgspec

from trodden.browsers.readers import chromium, firefox, netscape, safari, trail
from trodden.browsers.readers.snapshot import columns, snapshot
from trodden.errors import TroddenError
from trodden.history.records import Bookmark, Visit
from trodden.storage.database import Database

HISTORY_FILES = ("History", "places.sqlite", "History.db")
_BOOKMARK_FILES = ("Bookmarks", "AccountBookmarks", "Bookmarks.plist")
MAX_BOOKMARK_FILE_BYTES = 256_000_000
_HEAD_BYTES = 4096


class Source:
    """One browser's history and bookmarks. It is usable while `open_source` holds it open."""

    def __init__(self, bookmark_files: list[Path], history: "_History | None") -> None:
        self._bookmark_files = bookmark_files
        self._history = history

    @cached_property
    def total(self) -> int:
        """How many visits `visits` yields."""
        return self._history.count() if self._history else 0

    def visits(self) -> Iterator[Visit]:
        """Every page view and redirect hop, earliest first."""
        return self._history.visits() if self._history else iter(())

    def bookmarks(self) -> list[Bookmark]:
        found = self._history.bookmarks() if self._history else []
        for path in self._bookmark_files:
            with _reading(path):
                found += _read_bookmark_file(path)
        return found


@contextmanager
def open_source(path: Path) -> Iterator[Source]:
    """Recognise a file by its content, or a profile by its files. Neither is ever changed."""
    with ExitStack() as stack:
        with _reading(path):
            database, bookmark_files = _profile_files(path) if path.is_dir() else _one_file(path)
            history = (
                _History(database, stack.enter_context(snapshot(database))) if database else None
            )
        yield Source(bookmark_files, history)


class _History:
    def __init__(self, path: Path, db: Database) -> None:
        self._path, self._db, self._columns = path, db, columns(db)
        if self._columns >= chromium.COLUMNS:
            self._query = chromium.visits_query(self._columns)
        elif self._columns >= firefox.COLUMNS:
            self._query = firefox.visits_query(self._columns)
        elif self._columns >= safari.COLUMNS:
            self._query = safari.visits_query(self._columns)
        else:
            raise TroddenError(
                f"{path} is a database, but not a browser's history. "
                f"That is named {', '.join(HISTORY_FILES[:-1])} or {HISTORY_FILES[-1]}."
            )

    def count(self) -> int:
        with _reading(self._path):
            return trail.count_visits(self._db, self._query)

    def visits(self) -> Iterator[Visit]:
        with _reading(self._path):
            yield from trail.read_visits(self._db, self._query)

    def bookmarks(self) -> list[Bookmark]:
        with _reading(self._path):
            return firefox.read_bookmarks(self._db) if "moz_bookmarks.fk" in self._columns else []


def _profile_files(folder: Path) -> tuple[Path | None, list[Path]]:
    names = {child.name for child in folder.iterdir()}
    database = next((folder / name for name in HISTORY_FILES if name in names), None)
    bookmark_files = [folder / name for name in _BOOKMARK_FILES if name in names]
    if database or bookmark_files:
        return database, bookmark_files
    inside = sorted(str(file.parent) for name in HISTORY_FILES for file in folder.glob(f"*/{name}"))
    hint = f" Name a profile inside it: {', '.join(inside)}" if inside else ""
    raise TroddenError(f"{folder} is not a browser profile: it has no history or bookmarks.{hint}")


def _one_file(path: Path) -> tuple[Path | None, list[Path]]:
    if path.exists() and not path.is_file():
        raise TroddenError(f"{path} is not an ordinary file. Save it as one, and import that.")
    if _head(path).startswith(b"SQLite format 3\0"):
        return path, []
    _bookmark_format(path)  # refuse now, before anything is stored
    return None, [path]


def _bookmark_format(path: Path) -> str:
    head = _head(path)
    if b"netscape-bookmark-file" in head.lower():
        return "html"
    if head.startswith(b"bplist"):
        return "plist"
    if b'"roots"' in head:
        return "json"
    if not head:
        raise TroddenError(f"{path} is empty.")
    raise TroddenError(
        f"{path} is not something that Trodden can import: a browser's profile folder or history "
        "database, bookmarks exported as HTML in UTF-8, or a file from `trodden export`."
    )


def _read_bookmark_file(path: Path) -> list[Bookmark]:
    if path.stat().st_size > MAX_BOOKMARK_FILE_BYTES:
        limit = MAX_BOOKMARK_FILE_BYTES // 1_000_000
        raise TroddenError(f"{path} is larger than {limit} MB, the limit for a bookmark file.")
    match _bookmark_format(path):
        case "html":
            return netscape.read_bookmarks(path.read_bytes())
        case "plist":
            return safari.read_bookmarks(path.read_bytes())
        case _:
            return chromium.read_bookmarks(path.read_text(encoding="utf-8-sig"))


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_HEAD_BYTES)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    """Name the user's file in a failure, which would else pass for one of Trodden's own data."""
    try:
        yield
    except FileNotFoundError as error:
        raise TroddenError(f"{error.filename} does not exist.") from error
    except PermissionError as error:
        remedy = ""
        if "Safari" in path.parts:
            remedy = (
                " Give Full Disk Access to your terminal (System Settings, Privacy & Security) "
                "and run `trodden import` there."
            )
        raise TroddenError(f"Trodden is not allowed to read {path}.{remedy}") from error
    except (sqlite3.DatabaseError, msgspec.DecodeError, ValueError, RecursionError) as error:
        raise TroddenError(f"{path} is damaged and cannot be read: {error}") from error
