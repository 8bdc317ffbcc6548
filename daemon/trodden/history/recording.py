"""Store visits and bookmarks, once each, and bring what is learned from them up to date."""

from collections import Counter
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import NamedTuple

from trodden.history.admission import LATEST_TIME, Admission
from trodden.history.catalog import (
    add_pages,
    describe_pages,
    find_page,
    find_viewed_page,
    set_title,
)
from trodden.history.records import Bookmark, Visit
from trodden.history.schema import SECOND, microseconds
from trodden.history.session_index import relearn
from trodden.history.summaries import summarize_pages
from trodden.pages.identity import canonical
from trodden.settings import Settings
from trodden.storage.database import Database, writing

# The extension and the browser's own history put their times on one visit this far apart at most.
_TWIN_WINDOW = 10 * SECOND
# A page left sooner than this was not read, unless the extension says that a person left it.
_HOP_WINDOW = SECOND
_REDIRECT_WINDOW = 60 * SECOND


class Arrival(NamedTuple):
    """What the extension knows about a visit beyond the visit itself."""

    uid: str | None = None
    tab: int | None = None
    kind: str | None = None


def add_visits(db: Database, visits: Iterable[Visit], settings: Settings) -> Counter[str]:
    """Store a batch. The counts are of `added`, `known`, and each reason for leaving one out."""
    with writing(db):
        admission = Admission(db, settings)
        admitted = [clean for visit in visits if (clean := admission.visit(visit))]
        added = store_visits(db, admitted)
    return admission.refused + Counter(added=added, known=len(admitted) - added)


def add_live_visit(
    db: Database, visit: Visit, arrival: Arrival, settings: Settings
) -> Visit | None:
    """Store what the extension saw. Returns it as stored, or None if it is refused or a resend."""
    uid = None if arrival.uid is None else _short_hash(arrival.uid)
    with writing(db):
        if settings.paused or db.execute("SELECT 1 FROM visits WHERE uid = ?", (uid,)).fetchone():
            return None
        if (clean := Admission(db, settings, live=True).visit(visit)) is None:
            return None
        _pass_over_hop(db, clean, arrival)
        store_visits(db, [clean], uid, arrival.tab)
    return clean


def store_visits(
    db: Database, visits: Sequence[Visit], uid: int | None = None, tab: int | None = None
) -> int:
    """Store visits that were admitted, and return how many were new."""
    ids = add_pages(db, (url for v in visits for url in (v.url, v.parent, v.link) if url))
    titles: dict[int, tuple[int, str]] = {}
    moments = []
    for visit in visits:
        at, page = microseconds(visit.time), ids[visit.url]
        captured = at if visit.live else None
        logged = microseconds(visit.logged) if visit.logged else None if visit.live else at
        parent, link = ids.get(visit.parent or ""), ids.get(visit.link or "")
        if visit.title and at >= titles.get(page, (0, ""))[0]:
            titles[page] = at, visit.title
        if _merge_with_twin(db, at, page, captured, logged, uid):
            continue
        row = (page, parent, link, visit.hop, captured, logged, uid, tab)
        while not db.execute(
            "INSERT OR IGNORE INTO visits VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", (at, *row)
        ).rowcount:
            at = _next_free_moment(db, at)
        moments.append(at)
    for page, (at, title) in titles.items():
        set_title(db, page, title, at)
    relearn(db, moments, {ids[visit.url] for visit in visits} if moments else ())
    return len(moments)


def add_bookmarks(db: Database, bookmarks: Iterable[Bookmark], settings: Settings) -> int:
    """Store bookmarks, and return how many were new."""
    with writing(db):
        admission = Admission(db, settings)
        admitted: dict[str, tuple[int, str]] = {}
        for bookmark in bookmarks:
            at = microseconds(bookmark.time) if 0 <= bookmark.time < LATEST_TIME else 0
            if url := admission.page(bookmark.url, at):
                admitted.setdefault(url, (at, bookmark.title))
        ids, added = add_pages(db, admitted), 0
        for url, (at, title) in admitted.items():
            added += db.execute(
                "UPDATE pages SET bookmarked = ? WHERE id = ? AND bookmarked IS NULL",
                (at, ids[url]),
            ).rowcount
            set_title(db, ids[url], title, at=0)
        summarize_pages(db, ids.values())
    return added


def correct_title(db: Database, url: str, title: str, settings: Settings) -> None:
    """Take a title that came after its visit. A page that was not visited gets none."""
    page = canonical(url)
    if page and settings.records(page) and not settings.paused:
        with writing(db):
            if viewed := find_viewed_page(db, page):
                set_title(db, viewed, title)


def _merge_with_twin(
    db: Database,
    at: int,
    page: int,
    captured: int | None,
    logged: int | None,
    uid: int | None,
) -> bool:
    """Whether this visit is stored already. Each stored one is the twin of one other at most."""
    near = db.execute(
        "SELECT at, captured, logged FROM visits"
        " WHERE page = ? AND hop IN (0, 1) AND at BETWEEN ? AND ?",
        (page, at - _TWIN_WINDOW, at + _TWIN_WINDOW),
    ).fetchall()
    if not near:
        return False
    if any(
        was == now is not None
        for row in near
        for was, now in zip(row[1:], (captured, logged), strict=True)
    ):
        return True
    halves = [
        stored
        for stored, was_captured, was_logged in near
        if None in (was_captured, captured) and None in (was_logged, logged)
    ]
    if not halves:
        return False
    twin = min(halves, key=lambda stored: abs(stored - at))
    db.execute(
        "UPDATE visits SET captured = coalesce(captured, ?), logged = coalesce(logged, ?),"
        " uid = coalesce(uid, ?) WHERE at = ?",
        (captured, logged, uid, twin),
    )
    return True


def _next_free_moment(db: Database, taken: int) -> int:
    """Just after the visits of this second, so that many with one time keep their order."""
    latest = "SELECT max(at) FROM visits WHERE at BETWEEN ? AND ?"
    free: int = db.execute(latest, (taken, taken + SECOND - 1)).fetchone()[0] + 1
    return free


def _pass_over_hop(db: Database, visit: Visit, arrival: Arrival) -> None:
    """If the visit's parent only redirected, mark it so, and credit the page that linked to it."""
    if visit.parent is None or arrival.kind not in (None, "redirect"):
        return
    at = microseconds(visit.time)
    window = _REDIRECT_WINDOW if arrival.kind else _HOP_WINDOW
    hop = db.execute(
        "SELECT at, page, parent, coalesce(link, page) FROM visits WHERE page = ? AND hop = 0"
        " AND at > ? AND at < ? AND tab IS ? ORDER BY at DESC LIMIT 1",
        (find_page(db, visit.parent), at - window, at + bool(arrival.kind), arrival.tab),
    ).fetchone()
    if hop is None:
        return
    hop_at, page, parent, link = hop
    db.execute("UPDATE visits SET hop = 1 WHERE at = ?", (hop_at,))
    relearn(db, [hop_at], [page])
    urls = {page: shown["url"] for page, shown in describe_pages(db, [parent or 0, link]).items()}
    visit.parent = None if urls.get(parent) == visit.url else urls.get(parent)
    visit.link = None if urls[link] == visit.url else urls[link]


def _short_hash(uid: str) -> int:
    return int.from_bytes(blake2b(uid.encode(), digest_size=8).digest(), signed=True)
