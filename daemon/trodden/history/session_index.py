"""Sessions, and the index of which sessions hold which page, kept in step with the visits.

One routine serves a live visit, a late one, an import and an erasure: it cuts the visits around the
change into sessions again and stores the difference. So the order of arrival cannot matter.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from trodden.history.schema import SECOND
from trodden.history.state import count_up
from trodden.history.summaries import summarize_pages
from trodden.history.trail import Trail, pack_trail
from trodden.sessions import GAP_SECONDS, MAX_PAGES
from trodden.storage.database import Database

GAP = GAP_SECONDS * SECOND
_END_OF_TIME = 2**62

_Session = tuple[int, int, int, bytes]  # a row of `sessions`
_View = tuple[int, int, int, int]  # time, page, site, parent


def relearn(db: Database, moments: Iterable[int], pages: Iterable[int]) -> None:
    """Bring the index up to date after visits to `pages` were added or removed at `moments`."""
    touched, settled = set(pages), -1
    for moment in sorted(moments):
        if moment > settled:
            settled = _recut(db, moment, touched)
    if settled >= 0:
        count_up(db, "changes")
    summarize_pages(db, touched)


def _recut(db: Database, moment: int, touched: set[int]) -> int:
    """Cut sessions anew from the one that `moment` may belong to; return how far that reached."""
    before = db.execute(
        "SELECT start, end FROM sessions WHERE start < ? ORDER BY start DESC LIMIT 1", (moment,)
    ).fetchone()
    start = before[0] if before and moment - before[1] <= GAP else moment
    views, end = _views_until_settled(db, start, moment)
    new = set(_cut(views))
    old = set(db.execute("SELECT * FROM sessions WHERE start BETWEEN ? AND ?", (start, end)))
    _store_difference(db, old - new, new - old, touched)
    return end


def _views_until_settled(db: Database, start: int, moment: int) -> tuple[list[_View], int]:
    """Views from `start` to the first gap after `moment` at which a stored session begins."""
    views: list[_View] = []
    latest = -_END_OF_TIME
    for view in db.execute(
        "SELECT at, page, site, coalesce(parent, 0) FROM visits JOIN pages ON pages.id = page"
        " WHERE at >= ? AND NOT hop ORDER BY at",
        (start,),
    ):
        at = view[0]
        after_gap = at - latest > GAP and at > moment
        if after_gap and db.execute("SELECT 1 FROM sessions WHERE start = ?", (at,)).fetchone():
            return views, at - 1
        views.append(view)
        latest = at
    return views, _END_OF_TIME


def _cut(views: list[_View]) -> Iterator[_Session]:
    numbers: list[int] = []
    distinct: set[int] = set()
    start = end = 0
    for at, page, site, parent in views:
        full = len(distinct) == MAX_PAGES and page not in distinct
        if numbers and (at - end > GAP or full):
            yield _session(start, end, distinct, numbers)
            numbers, distinct = [], set()
        if not numbers:
            start = at
        if not numbers or numbers[-3] != page:
            numbers += page, site, parent
            distinct.add(page)
        end = at
    if numbers:
        yield _session(start, end, distinct, numbers)


def _session(start: int, end: int, distinct: set[int], numbers: list[int]) -> _Session:
    return start, end, len(distinct), pack_trail(numbers)


def _store_difference(
    db: Database, old: set[_Session], new: set[_Session], touched: set[int]
) -> None:
    (old_pages, old_sites), (new_pages, new_sites) = _memberships(old), _memberships(new)
    left, joined = old_pages - new_pages, sorted(new_pages - old_pages)
    db.executemany("DELETE FROM sessions WHERE start = ?", [row[:1] for row in old])
    db.executemany("INSERT INTO sessions VALUES (?, ?, ?, ?)", sorted(new))
    db.executemany(
        "DELETE FROM page_sessions WHERE page = ? AND session = ?", [row[:2] for row in left]
    )
    db.executemany("INSERT INTO page_sessions VALUES (?, ?, ?)", joined)
    db.executemany(
        "DELETE FROM site_sessions WHERE site = ? AND session = ?", old_sites - new_sites
    )
    db.executemany("INSERT INTO site_sessions VALUES (?, ?)", sorted(new_sites - old_sites))
    gained = Counter(row[0] for row in joined)
    gained.subtract(row[0] for row in left)
    db.executemany(
        "UPDATE pages SET sessions = sessions + ? WHERE id = ?",
        [(count, page) for page, count in gained.items() if count],
    )
    touched.update(gained)


def _memberships(
    sessions: set[_Session],
) -> tuple[set[tuple[int, int, bool]], set[tuple[int, int]]]:
    pages: set[tuple[int, int, bool]] = set()
    sites: set[tuple[int, int]] = set()
    for start, _, _, packed in sessions:
        trail = Trail(packed)
        pages.update((page, start, entered) for page, entered in trail.entries().items())
        sites.update((site, start) for site in set(trail.sites))
    return pages, sites
