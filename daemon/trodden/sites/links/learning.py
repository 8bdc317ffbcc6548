"""Give a site its links, from whichever source the owner has."""

import asyncio
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from trodden.pages.identity import host_of, is_loopback, site_of, without_port
from trodden.progress import Advance, quietly
from trodden.sites.analysis.rebuild import reanalyze
from trodden.sites.analysis.stored import Analysis
from trodden.sites.links.folder import read_folder
from trodden.sites.links.listings import Listing, replace_listings
from trodden.sites.links.table import read_table
from trodden.sites.scope import Scope
from trodden.sites.settings import SiteSettings
from trodden.sites.store import Site, changing_site, open_stored, origin_of, site_address

MAX_PAGES = 10_000
DELAY_SECONDS = 0.2


class Learned(NamedTuple):
    """The site's totals afterwards."""

    pages: int
    links: int
    warnings: list[str]


def read_links(address: str, path: Path, advance: Advance = quietly) -> Learned:
    """From a table, or from a folder of HTML that is served at `address`."""
    with changing_site(address) as site:
        if not path.is_dir():
            return _store(site, read_table(site.scope, path), [])
        root = (site.scope.address(site_address(address)) or "/").rstrip("/") + "/"
        listings = list(read_folder(site.scope, root, path, advance))
        return _store(site, [*listings, *_deleted(site, root, listings)], [])


def crawl_links(
    address: str,
    *,
    max_pages: int = MAX_PAGES,
    delay: float | None = None,
    advance: Advance = quietly,
) -> Learned:
    """Over HTTP, from `address` on and within its folder. The site is locked only at the end."""
    from trodden.sites.links.crawler import Crawl

    page = site_address(address)
    with open_stored(site_of(page)) as site:
        url = site.url if site and "://" not in address else origin_of(page)
        scope = Scope(url, site.settings if site else SiteSettings())
        known = _known_addresses(site) if site else []
    crawl = Crawl(scope, scope.address_of(page) or "/", max_pages, advance)
    if delay is None:
        delay = 0 if is_loopback(without_port(host_of(url))) else DELAY_SECONDS
    asyncio.run(crawl.run(known, delay))
    with changing_site(address) as site:
        return _store(site, crawl.listings, crawl.warnings)


def _store(site: Site, listings: Iterable[Listing], warnings: list[str]) -> Learned:
    replace_listings(site.db, listings, int(time.time()))
    summary = reanalyze(site)
    return Learned(summary.listed_pages, summary.links, warnings)


def _known_addresses(site: Site) -> list[str]:
    """Pages listed before, which may be gone, and pages in the logs, which may be orphans."""
    viewed = [p.address for p in Analysis(site).pages() if p.views > 1 and "?" not in p.address]
    return [*_listed(site), *viewed]


def _deleted(site: Site, root: str, listings: list[Listing]) -> list[Listing]:
    present = {listing.address for listing in listings}
    titled = "AND title != ''"  # so read from HTML before, rather than from a table
    gone = (old for old in _listed(site, titled) if old.startswith(root) and old not in present)
    return [Listing(address, links=None, status=404) for address in gone]


def _listed(site: Site, condition: str = "") -> list[str]:
    query = "SELECT text FROM listings JOIN addresses ON id = address WHERE first_listed NOT NULL"
    return [text for (text,) in site.db.execute(f"{query} {condition}")]
