"""What waits to be sent. Nothing reaches the hub but through `disclose`."""

import time
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from trodden.hub.messages import MAX_BATCH, Batch, Erasure, Reading, fingerprint
from trodden.pages.identity import site_of
from trodden.storage.database import Database, reading, writing
from trodden.team.membership import Membership, current, is_shared, required

MAX_WAITING = 1_000_000
"""Past this many visits, the oldest are dropped."""

# With addresses of the greatest length, a batch still passes a proxy's usual limit of 1 MB.
_CHARACTERS_AT_ONCE = 200_000


class Parcel(NamedTuple):
    to: Membership
    body: Erasure | Batch
    last_id: int


def share(db: Database, site: str, past: Iterable[Reading] | None) -> None:
    """With no `past`, only what is read from now on is shared."""
    with writing(db):
        required(db)
        db.execute(
            "INSERT INTO sites VALUES (?1, ?2) ON CONFLICT DO UPDATE SET since = min(since, ?2)",
            (site, time.time() if past is None else 0),
        )
        disclose(db, past or ())


def disclose(db: Database, readings: Iterable[Reading]) -> int:
    """Queue the readings that are on shared sites, and count them. Addresses are canonical."""

    @cache
    def admit(page: str) -> bool:
        if shared := is_shared(db, page):
            db.execute(
                "INSERT OR IGNORE INTO disclosed VALUES (?, ?)", (fingerprint(page), site_of(page))
            )
        return shared

    with writing(db):
        rows = [
            (r.url, r.time, r.title or "", r.parent if r.parent and admit(r.parent) else None)
            for r in readings
            if is_shared(db, r.url, r.time or 0) and admit(r.url)
        ]
        db.executemany("INSERT INTO outbox (url, time, title, parent) VALUES (?, ?, ?, ?)", rows)
        db.execute(
            "DELETE FROM outbox WHERE id <= (SELECT max(id) FROM outbox) - ?", (MAX_WAITING,)
        )
    return len(rows)


def next_parcel(db: Database) -> Parcel | None:
    """Erasures go first: a visit that still waits is later than any erasure of its page."""
    with reading(db):
        if not (membership := current(db)):
            return None
        owed = dict(db.execute("SELECT * FROM erasures ORDER BY id LIMIT ?", (MAX_BATCH,)))
        if owed:
            return Parcel(membership, Erasure(list(owed.values())), max(owed))
        rows = db.execute("SELECT * FROM outbox ORDER BY id LIMIT ?", (MAX_BATCH,)).fetchall()
    visits, size = {}, 0
    for number, url, at, title, parent in rows:
        visits[number] = Reading(url, at, title, parent)
        size += len(url) + len(title) + len(parent or "")
        if size > _CHARACTERS_AT_ONCE:
            break
    return Parcel(membership, Batch(list(visits.values())), max(visits)) if visits else None


def delivered(db: Database, parcel: Parcel) -> None:
    table = "erasures" if isinstance(parcel.body, Erasure) else "outbox"
    db.execute(f"DELETE FROM {table} WHERE id <= ?", (parcel.last_id,))
