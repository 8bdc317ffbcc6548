"""Where the person is now, and the bounded slices of their past that bear on it."""

import re
from functools import cached_property, lru_cache

from trodden.history.schema import SECOND
from trodden.history.session_index import GAP
from trodden.history.trail import Trail
from trodden.pages.identity import site_of
from trodden.storage.database import Database

# How many of the latest sessions are read. They bound the cost, and let old habits fade.
_PAGE_SESSIONS = 40
_SITE_SESSIONS = 25
_LATEST_SESSIONS = 10

_SIBLINGS = 8
_SIBLINGS_SCANNED = 300
_SECTION = re.compile(r"[^?#]*\?|[^?#]*#[^?]*/|[^?#]*/(?=[^/])")

_trail = lru_cache(maxsize=96)(Trail)


class Situation:
    """One page at one moment. `url` is canonical, or None on a blank tab."""

    def __init__(self, db: Database, url: str | None, now: int, title: str = "") -> None:
        self.db, self.url, self.now = db, url, now
        known = db.execute("SELECT id, title FROM pages WHERE url = ?", (url,)).fetchone()
        self.page: int = known[0] if known else -1
        self.title: str = title or (known[1] if known else "")
        site = url and db.execute("SELECT id FROM sites WHERE name = ?", (site_of(url),)).fetchone()
        self.site: int = site[0] if site else -1
        latest = db.execute(
            "SELECT start, end, trail FROM sessions WHERE start <= ? ORDER BY start DESC LIMIT 1",
            (now + SECOND,),
        ).fetchone()
        ongoing = latest and now - latest[1] <= GAP
        self._start: int = latest[0] if ongoing else -1
        self.trail = Trail(latest[2] if ongoing else b"")
        self.opened = self.trail.distinct | {self.page}
        """The pages of this session, which need no suggesting."""

    @cached_property
    def earlier_pages(self) -> list[int]:
        """The other pages of this session, latest first."""
        return [page for page in dict.fromkeys(reversed(self.trail.pages)) if page != self.page]

    @cached_property
    def earlier_sites(self) -> list[int]:
        return [site for site in dict.fromkeys(reversed(self.trail.sites)) if site != self.site]

    @cached_property
    def with_page(self) -> list[Trail]:
        """The latest other sessions that hold this page, latest first."""
        return self.sessions_holding(self.page, _PAGE_SESSIONS)

    @cached_property
    def with_site(self) -> list[Trail]:
        source = "site_sessions JOIN sessions ON start = session WHERE site = ? AND session != ?"
        return self._trails(f"{source} ORDER BY session", self.site, self._start, _SITE_SESSIONS)

    @cached_property
    def latest(self) -> list[Trail]:
        return self._trails(
            "sessions WHERE start != ? ORDER BY start", self._start, _LATEST_SESSIONS
        )

    def sessions_holding(self, page: int, limit: int) -> list[Trail]:
        source = "page_sessions JOIN sessions ON start = session WHERE page = ? AND session != ?"
        return self._trails(f"{source} ORDER BY session", page, self._start, limit)

    def siblings(self) -> list[int]:
        """Lately seen pages of this page's section: the same folder, or the same path and `?`."""
        if not (section := self.url and _SECTION.match(self.url)) or section[0].endswith("//"):
            return []
        rows = self.db.execute(
            "SELECT id FROM (SELECT id, last FROM pages WHERE url > ?1 AND url < ?1 || x'7f'"
            " ORDER BY url DESC LIMIT ?2) WHERE last < ?3 ORDER BY last DESC LIMIT ?4",
            (
                section[0],
                _SIBLINGS_SCANNED,
                self._start if self._start > 0 else self.now,
                _SIBLINGS,
            ),
        )
        return [page for (page,) in rows]

    def _trails(self, source: str, *parameters: int) -> list[Trail]:
        rows = self.db.execute(f"SELECT trail FROM {source} DESC LIMIT ?", parameters)
        return [_trail(packed) for (packed,) in rows]
