"""Import whatever a person offers: a profile, a browser's file, or Trodden's own export."""

import codecs
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from trodden.browsers.sources import open_source
from trodden.history.recording import add_bookmarks, add_visits
from trodden.history.records import Visit
from trodden.privacy.controls import settings_in_force
from trodden.progress import Advance
from trodden.storage.database import Database
from trodden.worker.archive import read_export

KEPT = ("added", "known", "bookmarks")

# Each batch is one transaction: short enough that a browsing host hardly waits for its turn.
_BATCH = 2000
_CACHE_KILOBYTES = 200_000


class Imported(NamedTuple):
    counts: Counter[str]
    """Of each of `KEPT`, and of each reason for which visits were left out."""
    problems: list[str]
    """Lines of an export that could not be read."""


def left_out(counts: Counter[str]) -> dict[str, int]:
    return {reason: count for reason, count in counts.items() if reason not in KEPT}


def import_path(db: Database, path: Path, advance: Advance) -> Imported:
    db.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
    if _is_export(path):
        counts, problems = Counter[str](), list[str]()
        with path.open("rb") as file:
            size = path.stat().st_size
            visits = read_export(db, file, counts, problems)
            counts.update(_add_in_batches(db, visits, lambda _: advance(file.tell(), size)))
        return Imported(counts, problems)
    with open_source(path) as source:
        counts = _add_in_batches(db, source.visits(), lambda done: advance(done, source.total))
        counts["bookmarks"] = add_bookmarks(db, source.bookmarks(), settings_in_force(db))
    return Imported(counts, [])


def _add_in_batches(
    db: Database, visits: Iterable[Visit], advance: Callable[[int], None]
) -> Counter[str]:
    counts, remaining = Counter[str](), iter(visits)
    advance(0)
    while batch := list(islice(remaining, _BATCH)):
        counts += add_visits(db, batch, settings_in_force(db))
        advance(counts.total())
    return counts


def _is_export(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        head = file.read(4096).removeprefix(codecs.BOM_UTF8).lstrip()
    return not head or (head.startswith(b"{") and b'"roots"' not in head)
