"""The Link Analyzer on a person's own history: the evidence about each link of a page."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from trodden.history.admission import Admission
from trodden.history.catalog import (
    add_pages,
    count_views,
    describe_pages,
    find_page,
    find_pages,
    find_viewed_page,
)
from trodden.history.long_rules import THRESHOLDS, longer_rules_from
from trodden.history.schema import microseconds
from trodden.history.suggestions.suggesting import is_suggestable
from trodden.history.trail import Trail
from trodden.mining.rules import NO_LONGER_RULES, PairScore, score_pair
from trodden.pages.assets import is_asset
from trodden.pages.identity import site_of
from trodden.sessions import MIN_PAGES
from trodden.settings import Settings
from trodden.storage.database import Database, as_list, reading, writing
from trodden.verdicts.anchors import Anchors, is_frame
from trodden.verdicts.evidence import Evidence, Usage
from trodden.verdicts.judge import Judge, Method

ANALYZED = 0
"""As a link's target, marks when its page was last analyzed."""

_SESSIONS_FOR_TRIPS = 200
_PAGES_FOR_FRAME = 20
_MISSING_LINKS = 5
_LEAST_TRIPS = 3


def analyze(
    db: Database, url: str, links: Sequence[str], method: Method, time: float, settings: Settings
) -> dict[str, Any]:
    """The `links`, `views` and `missing` of an `analyze` reply. `url` is canonical."""

    def is_download(address: str, _name: str) -> bool:
        """An address that ends like a file may still be a page, such as an article on Node.js."""
        return is_asset(address) and not find_viewed_page(db, address)

    anchors, now = Anchors(url, links, is_download=is_download), microseconds(time)
    if not settings.paused:
        _remember_links(db, url, anchors.targets, now, settings)
    with reading(db):
        page, ids = find_page(db, url) or -1, find_pages(db, anchors.targets)
        use = _PageUse(db, page, now)
        scores, frame = pair_scores(db, page, ids.values()), _frame(db, url, ids.values())
        evidence = {target: use.evidence(ids.get(target, -1)) for target in anchors.targets}
        for target, number in ids.items():
            link = evidence[target]
            link.frame = frame.get(number)
            if score := scores.get(number):
                link.pr, link.nr, link.correlated = score.pr, score.nr, score.correlation > 0
        missing = _missing(db, url, use.trips, set(ids.values()), settings)
    return {
        "links": anchors.marks(evidence, Judge(method)),
        "views": len(use.views),
        "missing": missing,
    }


def pair_scores(db: Database, page: int, targets: Iterable[int]) -> dict[int, PairScore]:
    """PR and NR of links to frequent pages: the pair's rule as of now, the longer ones as mined."""
    (sessions,) = db.execute(
        "SELECT count(*) FROM sessions WHERE size >= ?", (MIN_PAGES,)
    ).fetchone()
    lone = db.execute("SELECT trail FROM sessions WHERE size < ?", (MIN_PAGES,))
    alone = Counter(Trail(packed).pages[0] for (packed,) in lone)
    counts = db.execute(
        """
        SELECT pages.id, sessions, (
            SELECT count(*) FROM page_sessions AS other JOIN page_sessions AS this USING (session)
            WHERE other.page = pages.id AND this.page = ?
        ) FROM json_each(?) JOIN pages ON pages.id = value WHERE sessions >= ?
        """,
        (page, as_list([page, *targets]), THRESHOLDS.min_support),
    )
    held = {other: (count - alone[other], together) for other, count, together in counts}
    here, _ = held.pop(page, (0, 0))
    longer = longer_rules_from(db, page)
    return {
        other: score_pair(
            here,
            count,
            together,
            sessions,
            linked=True,
            longer=longer.get(other, NO_LONGER_RULES),
            thresholds=THRESHOLDS,
        )
        for other, (count, together) in held.items()
    }


class _PageUse:
    """A page's views, the clicks on its links, and where the person went on to by other ways."""

    def __init__(self, db: Database, page: int, now: int) -> None:
        views = db.execute("SELECT at FROM visits WHERE page = ? AND hop = 0 ORDER BY at", (page,))
        self.views = [at for (at,) in views]
        self._first_seen = dict(
            db.execute("SELECT target, first_seen FROM links WHERE page = ?", (page,))
        )
        self._unseen_since = now if self._first_seen else 0
        self._clicks = _clicks_from(db, [page])
        self.trips = _trips_from(db, page)

    def evidence(self, target: int) -> Evidence:
        # A click shows that the link was there before the Link Analyzer first saw it.
        clicked = self._clicks.get(target, ())
        since = self._first_seen.get(target, self._unseen_since)
        before = bisect_left(self.views, since)
        if clicked:
            before = min(before, max(0, bisect_left(self.views, min(clicked)) - 1))
        trips = 0 if before else self.trips[target]
        return Evidence(views=len(self.views) - before, clicks=len(clicked), trips=trips)


def _clicks_from(db: Database, pages: Iterable[int]) -> dict[int, list[int]]:
    """The times of the clicks on each link; after a redirect, both addresses get the click."""
    clicks: dict[int, list[int]] = {}
    for at, target, link in db.execute(
        "SELECT at, page, link FROM json_each(?) JOIN visits ON visits.parent = value"
        " WHERE NOT hop",
        (as_list(pages),),
    ):
        for address in {target, link} - {None}:
            clicks.setdefault(address, []).append(at)
    return clicks


def _trips_from(db: Database, page: int) -> Counter[int]:
    """Of the latest sessions, scaled up to all: those that went on to a page by another way."""
    rows = db.execute(
        "SELECT trail, (SELECT sessions FROM pages WHERE id = ?1)"
        " FROM page_sessions JOIN sessions ON start = session WHERE page = ?1"
        " ORDER BY session DESC LIMIT ?2",
        (page, _SESSIONS_FOR_TRIPS),
    ).fetchall()
    trips: Counter[int] = Counter()
    for packed, _ in rows:
        trail = Trail(packed)
        trips.update(set(trail.opened_after(trail.pages.index(page))) - trail.steps_from(page))
    return Counter({other: count * rows[0][1] // len(rows) for other, count in trips.items()})


def _frame(db: Database, url: str, targets: Iterable[int]) -> dict[int, Usage]:
    """The use, over the site's lately analyzed pages, of links that most of them have."""
    analyzed = db.execute(
        "SELECT page FROM links JOIN pages ON pages.id = page JOIN sites ON sites.id = site"
        " WHERE target = ? AND name = ? ORDER BY first_seen DESC LIMIT ?",
        (ANALYZED, site_of(url), _PAGES_FOR_FRAME),
    )
    pages = [page for (page,) in analyzed]
    if not is_frame(len(pages), len(pages)):
        return {}
    views = {page: count_views(db, page) for page in pages}
    carriers: dict[int, list[int]] = {target: [] for target in targets}
    links = "SELECT page, target FROM json_each(?) JOIN links ON page = value"
    for page, target in db.execute(links, (as_list(pages),)):
        carriers.get(target, []).append(page)
    clicks = _clicks_from(db, pages)
    return {
        target: Usage(len(clicks.get(target, ())), sum(map(views.__getitem__, on)))
        for target, on in carriers.items()
        if is_frame(len(on), len(pages))
    }


def _missing(
    db: Database, url: str, trips: Counter[int], linked: set[int], settings: Settings
) -> list[dict[str, Any]]:
    worn = [page for page, count in trips.most_common(200) if count >= _LEAST_TRIPS]
    pages = describe_pages(db, (page for page in worn if page not in linked))
    return [
        {**shown, "trips": trips[page]}
        for page, shown in pages.items()
        if shown["site"] == site_of(url) and is_suggestable(shown["url"], set(), settings)
    ][:_MISSING_LINKS]


def _remember_links(
    db: Database, url: str, targets: list[str], now: int, settings: Settings
) -> None:
    """Note when each link was first seen. Those of a first analysis count from the start."""
    with writing(db):
        admission = Admission(db, settings, live=True)
        if not admission.page(url, now):
            return
        ids = add_pages(db, [url, *(target for target in targets if admission.allows(target, now))])
        page = ids.pop(url)
        known = db.execute("SELECT 1 FROM links WHERE page = ? LIMIT 1", (page,)).fetchone()
        rows = [(page, target, now if known else 0) for target in ids.values()]
        db.executemany("INSERT OR IGNORE INTO links VALUES (?, ?, ?)", rows)
        db.execute("INSERT OR REPLACE INTO links VALUES (?, ?, ?)", (page, ANALYZED, now))
