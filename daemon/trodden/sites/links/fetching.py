"""Polite requests to one site, and to no other."""

import asyncio
import time
from typing import NamedTuple

import aiohttp
from protego import Protego
from yarl import URL

from trodden import __version__
from trodden.errors import TroddenError
from trodden.pages.identity import canonical
from trodden.sites.scope import Scope
from trodden.sites.store import origin_of

AGENT = f"TroddenBot/{__version__}"
_TIMEOUT_SECONDS = 30
_MAX_REDIRECTS = 5
_MAX_ROBOTS_BYTES = 500 * 1024  # RFC 9309
_ATTEMPTS = 3
_BUSY = (429, 503)
_LONGEST_WAIT = 60


class Response(NamedTuple):
    status: int
    location: str | None = None
    """Canonical, and only for a redirect."""
    content: bytes = b""
    charset: str | None = None


def client_session() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        headers={"User-Agent": AGENT},
        timeout=aiohttp.ClientTimeout(total=_TIMEOUT_SECONDS),
        cookie_jar=aiohttp.DummyCookieJar(),
    )


class Fetcher:
    """Each method may raise `aiohttp.ClientError` or `TimeoutError`."""

    def __init__(self, session: aiohttp.ClientSession, scope: Scope, delay: float) -> None:
        self._session, self._scope, self._delay = session, scope, delay
        self._next_turn = 0.0
        self.origin = scope.url
        self.robots = Protego.parse("")

    async def introduce(self) -> None:
        """Read robots.txt, and learn from its redirects whether to use https or `www`."""
        url, response = await self.follow(f"{self.origin}/robots.txt", _MAX_ROBOTS_BYTES)
        if response.status >= 500 or response.status in _BUSY:
            raise TroddenError(f"{url} answers {response.status}, which means: do not crawl now.")
        self.origin = origin_of(url)
        self.robots = Protego.parse(response.content.decode("utf-8-sig", "replace"))
        self._delay = max(self._delay, self.robots.crawl_delay(AGENT) or 0)

    def allows(self, address: str) -> bool:
        return self.robots.can_fetch(self.origin + address, AGENT)

    async def page(self, address: str, limit: int) -> Response:
        """Only HTML is read. A redirect is followed only to the same address on the site."""
        url = self.origin + address
        for _ in range(_MAX_REDIRECTS):
            response = await self._get(url, limit, "html")
            if not response.location or self._scope.address_of(response.location) != address:
                break
            url = response.location
        return response

    async def follow(self, url: str, limit: int) -> tuple[str, Response]:
        """The end of a chain of redirects, or its last step on the site."""
        response = await self._get(url, limit)
        for _ in range(_MAX_REDIRECTS):
            if not response.location or self._scope.address_of(response.location) is None:
                break
            url = response.location
            response = await self._get(url, limit)
        return url, response

    async def _get(self, url: str, limit: int, wanted_type: str = "") -> Response:
        for attempt in range(1, _ATTEMPTS + 1):
            await self._take_turn()
            async with self._session.get(URL(url, encoded=True), allow_redirects=False) as answer:
                if answer.status in _BUSY and attempt < _ATTEMPTS:
                    asked = answer.headers.get("Retry-After", "")
                    wait = min(float(asked), _LONGEST_WAIT) if asked.isdecimal() else 2**attempt
                    self._next_turn = max(self._next_turn, time.monotonic() + wait)
                elif 300 <= answer.status < 400:
                    return Response(
                        answer.status, canonical(answer.headers.get("Location", ""), url)
                    )
                elif answer.status == 200 and wanted_type in answer.content_type:
                    return Response(200, None, await _first_bytes(answer, limit), answer.charset)
                else:
                    break
        return Response(answer.status)

    async def _take_turn(self) -> None:
        while (wait := self._next_turn - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        self._next_turn = time.monotonic() + self._delay


async def _first_bytes(answer: aiohttp.ClientResponse, limit: int) -> bytes:
    try:
        return await answer.content.readexactly(limit)
    except asyncio.IncompleteReadError as whole:
        return whole.partial
