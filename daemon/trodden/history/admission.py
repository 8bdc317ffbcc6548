"""Which records may be stored, and in what form. Every source passes through here."""

import time
from collections import Counter

from trodden.history.catalog import find_viewed_page
from trodden.history.forgotten import Forgotten
from trodden.history.records import Visit
from trodden.history.schema import DAY, microseconds
from trodden.pages.identity import canonical
from trodden.settings import Settings
from trodden.storage.database import Database

LATEST_TIME = 7_258_118_400  # the year 2200: anything later is in other units than seconds


def oldest_kept(settings: Settings) -> int:
    days = settings.retention_days
    return microseconds(time.time()) - days * DAY if days else 0


class Admission:
    """Cleans addresses, and counts by reason the visits that it turns away."""

    def __init__(self, db: Database, settings: Settings, live: bool = False) -> None:
        self.refused: Counter[str] = Counter()
        self._db, self._settings = db, settings
        self._admitted: set[str] = set()
        self._forgotten = Forgotten(db, live)
        self._oldest = oldest_kept(settings)
        self._cleaned: dict[str, str | None] = {}

    def visit(self, visit: Visit) -> Visit | None:
        """The visit as it may be stored: with no trace of an excluded or forgotten page."""
        if reason := self._objection(visit):
            self.refused[reason] += 1
            return None
        at, url = microseconds(visit.time), self._clean(visit.url) or ""
        parent = self.page(visit.parent, at)
        if parent and self._forgotten.has_periods and not self._was_seen(parent):
            parent = None  # it may have been opened in a forgotten period, or during a pause
        self._admitted.add(url)
        link = self.page(visit.link, at)
        return Visit(
            url=url,
            time=visit.time,
            title=visit.title,
            parent=None if parent == url else parent,
            link=None if link == url else link,
            hop=visit.hop,
            live=visit.live,
            logged=visit.logged,
        )

    def page(self, url: str | None, at: int) -> str | None:
        """The canonical address, if a mention of it from that time may be stored."""
        page = self._clean(url) if url else None
        return page if page and self.allows(page, at) else None

    def allows(self, page: str, at: int) -> bool:
        return self._settings.records(page) and not self._forgotten.covers_page(page, at)

    def _objection(self, visit: Visit) -> str | None:
        if not (0 <= visit.time < LATEST_TIME and 0 <= (visit.logged or 0) < LATEST_TIME):
            return "impossible time"
        at, page = microseconds(visit.time), self._clean(visit.url)
        if page is None:
            return "not a web page"
        if not self._settings.records(page):
            return "excluded"
        if self._forgotten.covers_time(at) or self._forgotten.covers_page(page, at):
            return "forgotten or paused"
        return "past retention" if at < self._oldest else None

    def _was_seen(self, page: str) -> bool:
        return page in self._admitted or bool(find_viewed_page(self._db, page))

    def _clean(self, url: str) -> str | None:
        if url not in self._cleaned:
            self._cleaned[url] = canonical(url)
        return self._cleaned[url]
