"""Forget a page, a site, a pattern, a period or everything: here, and on a team's hub."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from trodden.errors import TroddenError
from trodden.history import erasing
from trodden.history.admission import oldest_kept
from trodden.history.catalog import describe_pages
from trodden.history.forgotten import EVERYTHING, remember_forgotten, remember_forgotten_period
from trodden.history.schema import history_path, microseconds
from trodden.pages.identity import (
    canonical,
    enclosing_sites,
    is_bare_site,
    page_named,
    site_named,
    whole_site_named,
)
from trodden.pages.patterns import normal_pattern
from trodden.settings import Settings
from trodden.storage.database import Database, writing
from trodden.team.erasure import retract


class Scope(NamedTuple):
    """Exactly one of these, where `since` and `until` make one period."""

    url: str | None = None
    site: str | None = None
    patterns: Sequence[str] = ()
    since: float | None = None
    until: float | None = None
    everything: bool = False

    @property
    def is_period(self) -> bool:
        return self.since is not None or self.until is not None

    def covers_site(self, site: str) -> bool:
        return self.everything or site_named(self.site or "") in enclosing_sites(site)

    def describe(self) -> str:
        """In words. A scope that names nothing, or several things, is refused."""
        start = "the start" if self.since is None else time.ctime(self.since)
        end = "now" if self.until is None else time.ctime(self.until)
        named = (
            self.url and f"the page {self.url}",
            self.site and f"the site {whole_site_named(self.site)} and its subdomains",
            self.patterns and f"all that matches {', '.join(self.patterns[:3])}",
            self.is_period and f"the visits from {start} to {end}",
            self.everything and "your whole history",
        )
        match [words for words in named if words]:
            case [str(words)]:
                return words
        raise TroddenError("Name one thing to forget: a page, site, pattern, period or everything.")


def scope_of(text: str) -> Scope:
    """What a user means: a bare host is a site, even with a scheme; with a path it is a page."""
    if "*" in text:
        return Scope(patterns=[text])
    return Scope(site=text) if is_bare_site(text) else Scope(url=text)


def forget(db: Database, scope: Scope) -> int:
    """Erase it, keep it from coming back, and return the number of visits."""
    scope.describe()  # refuses a scope that is unclear
    now = microseconds(time.time())
    with writing(db):
        (latest,) = db.execute("SELECT coalesce(max(at), 0) FROM visits").fetchone()
        if scope.everything:
            remember_forgotten(db, [EVERYTHING], now, latest)
            erased = erasing.erase_everything(db)
        elif scope.is_period:
            since = microseconds(scope.since or 0)
            until = max(now, latest + 1) if scope.until is None else microseconds(scope.until)
            if since >= until:
                raise TroddenError("The period is empty. A date means the start of that day.")
            remember_forgotten_period(db, since, min(until, now))
            erased = erasing.erase_period(db, since, until)
        else:
            names, pages = _named_pages(db, scope)
            remember_forgotten(db, names, now, erasing.latest_visit_to(db, pages))
            erased = erasing.erase_pages(db, pages)
        # Before the commit: after it, nothing would say what the hub is owed.
        retract(erased.pages, scope.covers_site)
    if scope.everything:
        _delete_damaged_copies()
    return erased.visits


def apply_retention(db: Database, settings: Settings) -> int:
    if not is_retention_due(db, settings):
        return 0
    with writing(db):
        erased = erasing.erase_period(db, 0, oldest_kept(settings))
        gone = set(erased.pages) - erasing.still_visited(db, erased.pages)
        retract(gone)
    return erased.visits


def is_retention_due(db: Database, settings: Settings) -> bool:
    return bool(
        db.execute("SELECT 1 FROM visits WHERE at < ?", (oldest_kept(settings),)).fetchone()
    )


def _named_pages(db: Database, scope: Scope) -> tuple[list[str], list[int]]:
    """The names to refuse from now on, and the stored pages that they cover."""
    if scope.url:
        urls = _spellings(scope.url)
        return urls, erasing.pages_at(db, urls)
    if scope.patterns:
        pages = erasing.pages_matching(db, scope.patterns)
        # A hash cannot stand for a wildcard, so those are remembered by the pages that they met.
        urls = [page["url"] for page in describe_pages(db, pages).values()]
        return [*map(normal_pattern, scope.patterns), *urls], pages
    site = whole_site_named(scope.site or "")
    return [site], erasing.pages_matching(db, [site])


def _spellings(address: str) -> list[str]:
    """To a person it is one page, with either scheme, a `www.` or not, and a last slash or not."""
    path, mark, query = page_named(address).partition("://")[2].removeprefix("www.").partition("?")
    return [
        url
        for start in ("https://", "http://", "https://www.", "http://www.")
        for end in ("", "/")
        if (url := canonical(start + path.removesuffix("/") + end + mark + query))
    ]


def _delete_damaged_copies() -> None:
    from trodden.storage.salvage import kept_aside

    for path in kept_aside(history_path()):
        path.unlink()
