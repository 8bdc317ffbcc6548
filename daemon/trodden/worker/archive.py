"""Trodden's own export, written and read back. docs/files.md describes the format."""

import codecs
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any, Literal

import msgspec

from trodden.errors import TroddenError
from trodden.history.catalog import count_visits
from trodden.history.exporting import FORMAT, export_visits, other_records
from trodden.history.recording import add_bookmarks
from trodden.history.records import Bookmark, Visit
from trodden.history.restoring import Pair, restore_pairs
from trodden.privacy.controls import settings_in_force
from trodden.progress import Advance
from trodden.settings import (
    PATTERN_LISTS,
    Settings,
    change_settings,
    checked_settings,
    settings_path,
)
from trodden.sites.configuring import Choices, export_choices, restore_choices
from trodden.storage.database import Database

MAX_LINE_BYTES = 64 * 2**20  # the settings line may hold a very long list of exclusions


class _Line(msgspec.Struct):
    kind: Literal["visit", "bookmark", "link", "dismissal", "settings", "site"] = "visit"
    url: str | None = None
    time: float | None = None
    title: str | None = None
    parent: str | None = msgspec.field(default=None, name="from")
    link: str | None = None
    hop: bool = False
    live: bool = False
    logged: float | None = None
    format: int = FORMAT
    settings: dict[str, Any] = {}
    site: Choices | None = None


def write_export(db: Database, file: IO[bytes], everything: bool, advance: Advance) -> int:
    """Returns the number of visits written."""
    if everything:
        sites = ({"kind": "site", "site": choices} for choices in export_choices())
        for record in chain(other_records(db, settings_in_force(db)), sites):
            file.write(msgspec.json.encode(record) + b"\n")
    return export_visits(db, file, advance)


def read_export(
    db: Database, file: IO[bytes], counts: Counter[str], problems: list[str]
) -> Iterator[Visit]:
    """Yield the visits, and store the rest. A line that cannot be read is noted in `problems`."""
    bookmarks: list[Bookmark] = []
    pairs: list[Pair] = []
    for line in _lines(file, problems):
        url, time, title = line.url or "", line.time or 0, line.title or ""
        if line.kind == "visit":
            yield Visit(url, time, title, line.parent, line.link, line.hop, line.live, line.logged)
        elif line.kind == "bookmark":
            bookmarks.append(Bookmark(url, time, title))
        elif line.kind == "settings":
            _restore_settings(db, line.settings)
        elif line.kind != "site":
            pairs.append(Pair(line.kind, line.parent, line.url, time))
        elif line.site:
            restore_choices(line.site)
    counts["bookmarks"] += add_bookmarks(db, bookmarks, settings_in_force(db))
    restore_pairs(db, pairs, settings_in_force(db))


def _lines(file: IO[bytes], problems: list[str]) -> Iterator[_Line]:
    decoder = msgspec.json.Decoder(_Line, strict=False)
    for number, text in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES), b""), 1):
        if len(text) == MAX_LINE_BYTES:
            raise TroddenError(
                f"Line {number} is longer than the limit of {MAX_LINE_BYTES:,} bytes."
            )
        if not (text := text.removeprefix(codecs.BOM_UTF8).strip()):
            continue
        try:
            line = decoder.decode(text)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            problems.append(f"line {number}: {error}")
            continue
        if line.format > FORMAT:
            raise TroddenError(f"This export has format {line.format}, and needs a newer Trodden.")
        if line.kind == "visit" and (line.url is None or line.time is None):
            problems.append(f"line {number}: a visit needs `url` and `time`")
        else:
            yield line


def _restore_settings(db: Database, saved: dict[str, Any]) -> None:
    """A new home takes them all. One in use only gains patterns, which can lose it nothing."""
    is_new = not settings_path().exists() and not count_visits(db)

    def merged(own: Settings) -> dict[str, Any]:
        return {
            name: list(dict.fromkeys([*getattr(own, name), *getattr(theirs, name)]))
            for name in PATTERN_LISTS
        }

    theirs = checked_settings(saved)
    change_settings(lambda own: saved if is_new else merged(own))
