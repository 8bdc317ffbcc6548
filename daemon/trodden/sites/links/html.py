"""A page's links, title and text."""

from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser

from trodden.pages.assets import is_asset
from trodden.pages.identity import canonical
from trodden.pages.secrets import safe_title
from trodden.sites.links.listings import Listing
from trodden.sites.scope import Scope, folder_of, index_twins

MAX_PAGE_BYTES = 10_000_000
_MAX_TEXT_LENGTH = 30_000
_NO_PROSE = "head, script, style, noscript, template, nav, a, button, select, textarea, svg"


def read_html(scope: Scope, address: str, html: bytes | str) -> Listing:
    tree = LexborHTMLParser(html, encoding=True)

    def href(selector: str) -> str | None:
        return element.attrs.get("href") if (element := tree.css_first(selector)) else None

    url = scope.url + address
    base = canonical(href("base[href]") or "", url) or url
    hrefs = (anchor.attrs.get("href") or "" for anchor in tree.css("a[href], area[href]"))
    written = dict.fromkeys(href.partition("#")[0] for href in hrefs)
    targets = dict.fromkeys(page_address(scope, href, base) for href in written if href)
    listing = Listing(address, [target for target in targets if target and target != address])

    preferred = page_address(scope, href("link[rel=canonical i][href]") or url, base)
    # A template that names the home page as every page's canonical one is a common mistake.
    if preferred != address and (preferred != "/" or "/" in index_twins(address.split("?")[0])):
        listing.moved_to = preferred
    if title := tree.css_first("title, h1"):
        listing.title = safe_title(title.text())
    for element in reversed(tree.css(_NO_PROSE)):
        element.replace_with("\n")
    if tree.body:
        listing.words = " ".join(tree.body.text(separator=" ").split())[:_MAX_TEXT_LENGTH]
    return listing


def page_address(scope: Scope, href: str, base: str) -> str | None:
    """Where a link leads, if that is a page of the site."""
    # Pages in one folder share most of their links, which are then worked out only once.
    folder = base if href.startswith("?") else folder_of(base)
    return _page_address(scope, href, folder)


@lru_cache(maxsize=100_000)
def _page_address(scope: Scope, href: str, base: str) -> str | None:
    address = scope.address(href, base)
    if address is None or is_asset(address) or scope.ignores(address):
        return None
    return scope.cleaned(address)
