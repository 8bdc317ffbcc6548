"""Store what members have read. Sending the same thing again changes nothing."""

import time
from collections.abc import Iterable

from trodden.errors import TroddenError
from trodden.hub.accounts import unknown_member
from trodden.hub.messages import Reading, fingerprint
from trodden.hub.page_lists import pack, unpack
from trodden.pages.identity import canonical, site_of
from trodden.pages.secrets import safe_title
from trodden.sessions import GAP_SECONDS, MAX_PAGES
from trodden.storage.database import Database, writing

MAX_STORED = 500_000
"""Pages and steps, for each member."""
TRAIL_LENGTH = 5


def record(db: Database, member: int, readings: Iterable[Reading]) -> None:
    """Addresses that are not http or https are passed over, as bookmarks hold many."""
    now = time.time()
    with writing(db):
        row = db.execute("SELECT stored FROM members WHERE id = ?", (member,)).fetchone()
        if not row:
            raise unknown_member()
        if row[0] >= MAX_STORED:
            raise TroddenError(
                f"The hub holds {MAX_STORED:,} of your pages and steps, which is its limit. "
                "Unshare a site to make room.",
                "too_large",
            )
        for reading in readings:
            if url := canonical(reading.url):
                _record_one(db, member, url, reading, now)
        fill_basket(db, member)


def fill_basket(db: Database, member: int) -> None:
    latest = db.execute(
        "SELECT page, time FROM readings WHERE member = ? ORDER BY time DESC, page DESC LIMIT ?",
        (member, MAX_PAGES),
    ).fetchall()
    if latest:
        pages, times = zip(*latest, strict=True)
        db.execute("REPLACE INTO baskets VALUES (?, ?, ?)", (member, times[0], pack(pages)))
    else:
        db.execute("DELETE FROM baskets WHERE member = ?", (member,))


def find_page(db: Database, url: str) -> int | None:
    row = db.execute("SELECT id FROM pages WHERE fingerprint = ?", (fingerprint(url),)).fetchone()
    return row[0] if row else None


def _record_one(db: Database, member: int, url: str, reading: Reading, now: float) -> None:
    at = now if reading.time is None else min(reading.time, now)  # none may stay the newest
    page, trail = _add_page(db, url), []
    if (parent := reading.parent and canonical(reading.parent)) and parent != url:
        source = _add_page(db, parent)
        before = db.execute(
            "SELECT trail FROM readings WHERE member = ? AND page = ? AND abs(time - ?) <= ?",
            (member, source, at, GAP_SECONDS),
        ).fetchone()
        earlier = before[0] if before else b""
        db.execute(
            "INSERT INTO steps VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
            (source, at, member, page, earlier),
        )
        trail = [source, *unpack(earlier)][:TRAIL_LENGTH]
    db.execute(
        """
        INSERT INTO readings VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
            time = max(time, excluded.time),
            trail = iif(excluded.time >= time, excluded.trail, trail),
            title = iif(excluded.title != '' AND (excluded.time >= time OR title = ''),
                excluded.title, title)
        """,
        (member, page, at, safe_title(reading.title or ""), pack(trail)),
    )


def _add_page(db: Database, url: str) -> int:
    if page := find_page(db, url):
        return page
    [(added,)] = db.execute(
        "INSERT INTO pages (fingerprint, url, site) VALUES (?, ?, ?) RETURNING id",
        (fingerprint(url), url, site_of(url)),
    )
    return int(added)
