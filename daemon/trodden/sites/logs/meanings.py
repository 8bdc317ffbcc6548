"""What the texts in a log line mean to a site. Each is worked out once, however often it comes."""

import re
from functools import lru_cache

from trodden.pages.identity import canonical
from trodden.sites.logs.requests import ELSEWHERE
from trodden.sites.logs.robots import is_robot, readable_agent
from trodden.sites.store import Numbering, Site

# What a meaning is instead of an id.
ROBOT, OTHER_SITE, UNREADABLE, ROBOTS_TXT = -1, -2, -3, -4

_REMEMBERED = 100_000
_MAX_AGENT_LENGTH = 500
_ESCAPED_BYTE = re.compile(r"\\(?:x|u00)([0-9a-fA-F]{2})")
_NO_HOST = ("", "-", "_")


class Meanings:
    def __init__(self, site: Site) -> None:
        self.addresses = Numbering(site.db, "addresses")
        self.agents = Numbering(site.db, "agents")
        self._scope = site.scope
        remembered = lru_cache(_REMEMBERED)
        self.host = remembered(self._host)
        self.agent = remembered(self._agent)
        self.page = remembered(self._page)
        self.referer = remembered(self._referer)

    def save(self) -> None:
        self.addresses.save()
        self.agents.save()

    def _host(self, host: str) -> int:
        return 0 if host in _NO_HOST or self._scope.serves(host) else OTHER_SITE

    def _agent(self, agent: str) -> int:
        agent = readable_agent(agent[:_MAX_AGENT_LENGTH])
        return ROBOT if is_robot(agent) else self.agents[agent]

    def _page(self, request: str) -> int:
        target = _unescaped(request.partition(" ")[2].partition(" HTTP/")[0])
        if not target.startswith("/"):
            # Load balancers and proxies log whole URLs.
            if (page := canonical(target)) is None:
                return UNREADABLE
            _, _, host, target = page.split("/", 3)
            if self.host(host):
                return OTHER_SITE
            target = f"/{target}"
        if (address := self._address(self._scope.url + target)) is None:
            return UNREADABLE
        return ROBOTS_TXT if address == "/robots.txt" else self.addresses[address]

    def _referer(self, referer: str) -> int:
        address = self._address(_unescaped(referer))
        return self.addresses[address] if address else ELSEWHERE

    def _address(self, url: str) -> str | None:
        """Most are written just as they are stored, and a large site has too many to remember."""
        plain = url.removeprefix(self._scope.url)
        return plain if plain != url and plain in self.addresses else self._scope.address(url)


def _unescaped(url: str) -> str:
    return _ESCAPED_BYTE.sub(r"%\1", url) if "\\" in url else url
