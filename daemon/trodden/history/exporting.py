"""Write the history as JSON Lines. docs/files.md describes the format."""

from collections.abc import Iterator
from typing import IO, Any

import msgspec

from trodden.history.catalog import count_visits
from trodden.history.schema import SECOND
from trodden.progress import Advance
from trodden.settings import Settings
from trodden.storage.database import Database, reading

FORMAT = 1
_LINES_AT_ONCE = 5000


def export_visits(db: Database, file: IO[bytes], advance: Advance) -> int:
    """Write every visit, earliest first, and return how many there were."""
    with reading(db):
        total, done = count_visits(db), 0
        rows = db.execute(
            "SELECT pages.url, pages.title, captured, logged, parents.url, links.url, hop"
            " FROM visits JOIN pages ON pages.id = page"
            " LEFT JOIN pages AS parents ON parents.id = parent"
            " LEFT JOIN pages AS links ON links.id = link ORDER BY at"
        )
        while batch := rows.fetchmany(_LINES_AT_ONCE):
            file.write(msgspec.json.Encoder().encode_lines([_visit(*row) for row in batch]))
            done += len(batch)
            advance(done, total)
    return done


def other_records(db: Database, settings: Settings) -> Iterator[dict[str, Any]]:
    """What `--all` adds. Settings come first, so that they govern the import of the rest."""
    yield {"kind": "settings", "format": FORMAT, "settings": settings}
    bookmarks = db.execute("SELECT url, title, bookmarked FROM pages WHERE bookmarked IS NOT NULL")
    for url, title, at in bookmarks:
        yield {"kind": "bookmark", "url": url, "title": title, "time": at / SECOND}
    for kind, query in _PAIRS.items():
        for source, url, at in db.execute(query):
            yield {"kind": kind, "from": source, "url": url, "time": at / SECOND}


_PAIRS = {
    "link": "SELECT sources.url, targets.url, first_seen FROM links"
    " JOIN pages AS sources ON sources.id = page"
    " LEFT JOIN pages AS targets ON targets.id = target",
    "dismissal": "SELECT sources.url, targets.url, at FROM dismissals"
    " LEFT JOIN pages AS sources ON sources.id = shown_on"
    " LEFT JOIN pages AS targets ON targets.id = page",
}


def _visit(
    url: str,
    title: str,
    captured: int | None,
    logged: int | None,
    parent: str | None,
    link: str | None,
    hop: bool,
) -> dict[str, Any]:
    at = (logged or 0) if captured is None else captured
    line: dict[str, Any] = {"url": url, "title": title, "time": at / SECOND}
    if parent:
        line["from"] = parent
    if link:
        line["link"] = link
    if hop:
        line["hop"] = True
    if captured is not None:
        line["live"] = True
        if logged is not None:
            line["logged"] = logged / SECOND
    return line
