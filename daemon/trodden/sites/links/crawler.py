"""Reading a site's links over HTTP."""

import asyncio
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

import aiohttp

from trodden.errors import TroddenError
from trodden.progress import Advance
from trodden.sites.links.fetching import Fetcher, Response, client_session
from trodden.sites.links.frontier import Frontier
from trodden.sites.links.html import MAX_PAGE_BYTES, page_address, read_html
from trodden.sites.links.listings import Listing
from trodden.sites.links.sitemaps import MAX_SITEMAP_BYTES, read_sitemap
from trodden.sites.scope import Scope, folder_of

MAX_SITEMAPS = 100
_CONNECTIONS = 4
_FAILURES_IN_A_ROW = 20
_NETWORK_ERRORS = (aiohttp.ClientError, TimeoutError)


class Crawl:
    def __init__(self, scope: Scope, start: str, max_pages: int, advance: Advance) -> None:
        self._scope, self._start, self._advance = scope, start, advance
        self._frontier = Frontier(scope, folder_of(start), max_pages)
        self._left_out: Counter[str] = Counter()
        self._failures = 0
        self.listings: list[Listing] = []

    async def run(self, known: Iterable[str], delay: float) -> None:
        """From the start page, then the sitemaps, then `known` pages that neither led to."""
        async with client_session() as session:
            fetcher = Fetcher(session, self._scope, delay)
            try:
                await fetcher.introduce()
            except _NETWORK_ERRORS as error:
                reason = str(error) or "it does not answer"
                raise TroddenError(f"{self._scope.url} cannot be reached: {reason}") from error
            await self._explore(fetcher, [self._start])
            await self._read_sitemaps(fetcher)
            await self._explore(fetcher, known)
        if not any(listing.links is not None for listing in self.listings):
            raise TroddenError(" ".join([self._why_nothing(), *self.warnings]))

    @property
    def warnings(self) -> list[str]:
        frontier = self._frontier
        left_out = self._left_out + Counter({"they seem to go on without end": frontier.trapped})
        warnings = [f"Addresses left out because {why}: {n:,}." for why, n in left_out.items()]
        if frontier.over_limit:
            warnings.append(f"Stopped at {frontier.admitted:,} addresses: see --max-pages.")
        if self._given_up:
            warnings.append("Stopped early, because the server kept failing.")
        return warnings

    @property
    def _given_up(self) -> bool:
        return self._failures >= _FAILURES_IN_A_ROW

    def _why_nothing(self) -> str:
        start = self._scope.url + self._start
        if not self.listings:
            return f"No page could be read at {start}."
        status = self.listings[0].status
        hint = " If it leads to another host, crawl that one." if 300 <= status < 400 else ""
        return f"{start} answers {status}, with no HTML page.{hint}"

    async def _explore(self, fetcher: Fetcher, seeds: Iterable[str]) -> None:
        frontier = self._frontier
        for address in seeds:
            frontier.add(address, 0)
        running: set[asyncio.Task[None]] = set()
        while True:
            while frontier.waiting and len(running) < _CONNECTIONS and not self._given_up:
                running.add(asyncio.create_task(self._visit(fetcher, *frontier.waiting.popleft())))
            if not running:
                return
            finished, running = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
            await asyncio.gather(*finished)
            self._advance(frontier.admitted - len(frontier.waiting), frontier.admitted)

    async def _visit(self, fetcher: Fetcher, address: str, depth: int) -> None:
        if not fetcher.allows(address):
            self._left_out["robots.txt forbids them"] += 1
            return
        response = Response(503)
        with suppress(*_NETWORK_ERRORS):
            response = await fetcher.page(address, MAX_PAGE_BYTES)
        # A passing failure must not erase the links that an earlier crawl found.
        if response.status >= 500 or response.status == 429:
            self._left_out["the server failed or did not answer"] += 1
            self._failures += 1
            return
        self._failures = 0
        listing = self._listing(address, response)
        self.listings.append(listing)
        for target in filter(None, [listing.moved_to, *(listing.links or ())]):
            self._frontier.add(target, depth + 1)

    def _listing(self, address: str, response: Response) -> Listing:
        if not response.content:
            target = response.location and page_address(
                self._scope, response.location, response.location
            )
            return Listing(address, None, response.status, target if target != address else None)
        html: bytes | str = response.content
        with suppress(LookupError, UnicodeError):  # without a usable charset, the page's own counts
            html = response.content.decode(response.charset or "", "replace")
        return read_html(self._scope, address, html)

    async def _read_sitemaps(self, fetcher: Fetcher) -> None:
        sitemaps = list(fetcher.robots.sitemaps) or ["/sitemap.xml"]
        fetched: set[str] = set()
        for url in sitemaps:  # grows as indexes are read
            address = self._scope.address(url, fetcher.origin)
            if self._frontier.over_limit or len(fetched) >= MAX_SITEMAPS:
                break
            if address is None or address in fetched or not fetcher.allows(address):
                continue
            fetched.add(address)
            with suppress(*_NETWORK_ERRORS):
                _, response = await fetcher.follow(fetcher.origin + address, MAX_SITEMAP_BYTES)
                sitemap = read_sitemap(response.content)
                sitemaps += sitemap.sitemaps
                found = (page_address(self._scope, u, f"{fetcher.origin}/") for u in sitemap.pages)
                for page in filter(None, found):
                    self._frontier.add(page, 0)
