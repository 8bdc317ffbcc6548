"""Which addresses are a site's own, and which of them are one page."""

import re
from collections.abc import Iterable
from fnmatch import translate
from urllib.parse import unquote

from trodden.pages.identity import canonical, site_named, site_of, without_port
from trodden.sites.settings import SiteSettings

NOT_FOUND_STATUSES = (404, 410)

_INDEX_FILES = ("index.html", "index.htm", "index.php")


class Scope:
    """`url` is the site's origin. Neither the scheme nor `www.` makes another site."""

    def __init__(self, url: str, settings: SiteSettings) -> None:
        self.url = url
        self.sites = {site_named(name) or "" for name in (url, *settings.aliases)}
        self._ignored_parameter = _any_of(settings.ignored_parameters)
        self._ignored_path = _any_of(settings.ignored_paths)

    def address(self, url: str, base: str | None = None) -> str | None:
        """The path and query of any URL on the site, or None for one that is elsewhere."""
        page = canonical(url, base)
        return page and self.address_of(page)

    def address_of(self, page: str) -> str | None:
        """The same for a canonical URL. A route after `#` never reaches the server's log."""
        if site_of(page) not in self.sites:
            return None
        return "/" + page.split("/", 3)[3].partition("#")[0]

    def serves(self, host: str) -> bool:
        """Whether a log's host field is ours. Behind a proxy, its port is not the visitor's."""
        site = site_named(host)
        return site is not None and without_port(site) in map(without_port, self.sites)

    def cleaned(self, address: str) -> str:
        """Without the parameters that the owner has chosen to ignore."""
        path, _, query = address.partition("?")
        if not query:
            return address
        ignored = self._ignored_parameter
        kept = [part for part in query.split("&") if not ignored.match(part.partition("=")[0])]
        return f"{path}?{'&'.join(kept)}" if kept else path

    def ignores(self, address: str) -> bool:
        return bool(self._ignored_path.match(unquote(address)))


def folder_of(address: str) -> str:
    """Up to the last slash of the path."""
    return address.partition("?")[0].rpartition("/")[0] + "/"


def index_twins(address: str) -> list[str]:
    """Other spellings of a folder's own page: `/docs/` is `/docs/index.html`, and the reverse."""
    folder, _, name = address.rpartition("/")
    if name not in ("", *_INDEX_FILES) or "?" in address:
        return []
    return [f"{folder}/{other}" for other in ("", *_INDEX_FILES) if other != name]


def slash_twin(address: str) -> str:
    """Where servers commonly redirect an address: the same with or without its last slash."""
    path, mark, query = address.partition("?")
    return (path[:-1] if path.endswith("/") else f"{path}/") + mark + query


def _any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    """`*` stands for any text; `?` and `[` are common in addresses, so they are themselves."""
    literal = (re.sub(r"[?\[]", r"[\g<0>]", pattern) for pattern in patterns)
    return re.compile("|".join(map(translate, literal)) or "(?!)")
