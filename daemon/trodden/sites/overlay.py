"""What the extension asks about a site's visitors, for the page that is open."""

import heapq
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote

from trodden.errors import TroddenError, sqlite_code
from trodden.pages.actions import acts_when_opened
from trodden.pages.assets import is_asset, may_be_api_call
from trodden.pages.identity import site_of
from trodden.sites.analysis.outlook import Outlook
from trodden.sites.analysis.stored import Analysis, Page
from trodden.sites.links.listings import add_links
from trodden.sites.new_links import best_new_links
from trodden.sites.reviews import Answer, set_review
from trodden.sites.store import each_site, origin_of, site_holding
from trodden.storage.database import reading, writing
from trodden.verdicts.anchors import Anchors
from trodden.verdicts.judge import Method

_SHOWN = 5
_LATE_SECONDS = 60


def has_logs(page: str) -> bool:
    with site_holding(page) as site:
        return site is not None and Analysis(site).summary.views > 0


def list_sites() -> list[dict[str, Any]]:
    fields = ("views", "pages", "links", "since", "until")
    summaries = ((site.url, Analysis(site).summary) for site in each_site())
    return [{"url": url} | {name: getattr(s, name) for name in fields} for url, s in summaries]


def analyze(page: str, urls: Sequence[str], method: Method, time: float) -> dict[str, Any]:
    """The verdicts on a page's anchors. Those that are new to the site are noted as seen now."""
    with _outlook(page) as outlook:
        analysis = outlook.analysis
        pages: dict[str, Page] = {}
        written: dict[Page, str] = {}

        def locate(url: str) -> str | None:
            address = analysis.site.scope.address_of(url)
            if address is None or analysis.site.scope.ignores(address):
                return None
            found = analysis.page_at(address)
            written[found] = analysis.site.scope.cleaned(address)
            return pages.setdefault(found.address, found).address

        def is_download(url: str, name: str) -> bool:
            return is_asset(url) or (may_be_api_call(url) and not pages[name].views)

        with reading(analysis.db):
            anchors = Anchors(page, urls, locate, is_download)
            known = {} if outlook.first_listed is None else outlook.first_seen()
            since = _new_links_since(outlook, time)
            targets = {pages[name]: known.get(pages[name], since) for name in anchors.targets}
            evidence = {to.address: link for to, link in outlook.evidence(known | targets).items()}
            missing = best_new_links(analysis, [outlook.page], method, _SHOWN, targets)
            reply = {
                "links": anchors.marks(evidence, analysis.judge(method)),
                "views": outlook.page.views,
                "missing": [
                    _named(analysis, link.target, page)
                    | {"trips": link.trips, "anchor": link.anchor}
                    for link in missing
                ],
            }
        # A page that no visitor has seen may be the owner's own business, so it is not noted.
        if outlook.page.views and (new := [written[to] for to in targets if to not in known]):
            _note(outlook, new, since, time)
        return reply


def review(page: str, link: str, answer: Answer | None) -> None:
    with _outlook(page) as outlook:
        analysis = outlook.analysis
        if (address := analysis.site.scope.address(link, page)) is None:
            raise TroddenError("Only a link within the site can be reviewed.")
        set_review(analysis.db, outlook.page.address, analysis.page_at(address).address, answer)


def read_next(page: str) -> list[dict[str, Any]]:
    """Where visitors most often go from a page."""
    if not has_logs(page):
        return []
    with _outlook(page) as outlook, reading(outlook.analysis.db):
        analysis, views = outlook.analysis, outlook.page.views
        ways = heapq.nlargest(4 * _SHOWN, outlook.ways.values(), key=lambda way: way.clicks)
        suggestions = [
            _named(analysis, target, page)
            | {"site": site_of(page), "reason": _reason(way.clicks, views)}
            for way in ways
            if way.clicks and (target := analysis.page(way.target)).views
        ]
        return [each for each in suggestions if not acts_when_opened(each["url"])][:_SHOWN]


@contextmanager
def _outlook(page: str) -> Iterator[Outlook]:
    with site_holding(page) as site:
        if site is None:
            raise TroddenError(
                f"No logs of {site_of(page)} have been imported: see `trodden site import`."
            )
        analysis = Analysis(site)
        yield Outlook(analysis, analysis.page_at(site.scope.address_of(page) or "/"))


def _new_links_since(outlook: Outlook, now: float) -> int:
    """A page's first links count from the start, as do those that load late on that first look."""
    first = outlook.first_listed
    return 0 if first is None or 0 <= now - first < _LATE_SECONDS else int(now)


def _note(outlook: Outlook, targets: list[str], since: int, now: float) -> None:
    """An import may hold the file for minutes. The links are then noted on a later look."""
    db = outlook.analysis.db
    db.execute("PRAGMA busy_timeout = 50")
    try:
        with writing(db):
            add_links(db, outlook.page.id, targets, since, int(now))
    except sqlite3.OperationalError as error:
        if sqlite_code(error) != sqlite3.SQLITE_BUSY:
            raise


def _named(analysis: Analysis, target: Page, page: str) -> dict[str, Any]:
    title = analysis.title(target) or unquote(target.address)
    return {"url": origin_of(page) + target.address, "title": title}


def _reason(clicks: int, views: int) -> str:
    return f"visitors go here next, {clicks:,} of {max(views, clicks):,} times"
