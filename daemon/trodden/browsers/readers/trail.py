"""From a browser's table of loads to the visits that a person made.

Each browser's reader is one query with these columns:

    id, url, title, time   the load, in Unix seconds
    source                 the id of the load that led to it
    parent                 the address of the page whose link was followed, if one was
    role                   PAGE, HOP or IGNORED
    position               the browser's own indexed time, to sort by
"""

from collections.abc import Iterator

from trodden.history.records import Visit
from trodden.storage.database import Database

IGNORED = 0
"""A frame, a download or an error page."""
PAGE = 1
HOP = 2
"""A redirect, which the next load continues."""

_NO_ORIGIN = (None, None)


def count_visits(db: Database, query: str) -> int:
    total: int = db.execute(f"SELECT count(*) FROM {_readable(query)} AND role").fetchone()[0]
    return total


def read_visits(db: Database, query: str) -> Iterator[Visit]:
    """Stream the visits in time order, crediting a redirect's click to the page at its end."""
    loads = db.execute(f"""
        SELECT id, url, coalesce(CAST(title AS TEXT), ''), time, source, parent, role
        FROM {_readable(query)} ORDER BY position, id""")
    # For each load that nobody saw: the page that was left for it, and the address clicked there.
    unseen: dict[int, tuple[str | None, str | None]] = {}
    for load, url, title, time, source, parent, role in loads:
        link = None
        if source in unseen:
            parent, link = unseen[source]
        if role == PAGE:
            yield Visit(url, time, title, parent, link)
        elif role == HOP:
            unseen[load] = (parent, link or url) if parent else _NO_ORIGIN
            yield Visit(url, time, hop=True)
        else:
            unseen[load] = _NO_ORIGIN


def _readable(query: str) -> str:
    return f"({query}) WHERE typeof(url) = 'text' AND time > 0"
