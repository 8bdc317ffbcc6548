"""The one spelling of a page's address, under which every source stores it."""

import ipaddress
import re
from urllib.parse import unquote

from ada_url import URL

from trodden.errors import TroddenError
from trodden.pages import secrets

MAX_URL_LENGTH = 8192

# Only parameters that are known to say where a visitor came from. An unknown one may pick the page.
_TRACKING = re.compile(
    r"utm_\w+|(?:fb|g|d|ms|tw|tt|y|ys)clid|gclsrc|[gw]braid|gad_(?:source|campaignid)|_ga|_gl"
    r"|mc_[ce]id|igshi?d?|_hs(?:enc|mi)|__hs(?:sc|tc|fp)|hsctatracking|mkt_tok|srsltid|ref_src"
    r"|(?:pk|mtm|piwik)_(?:campaign|kwd|keyword|source|medium|content|cid)|vero_(?:id|conv)"
    r"|oly_(?:anon|enc)_id|li_fat_id|s_kwcid|_openstat|wickedid|__cf_chl_\w+",
    re.IGNORECASE,
)
_SCHEME = re.compile(r"^\s*[\w+.-]+://")
_NESTED_ADDRESS = re.compile(r"https?://\S+", re.IGNORECASE)
_MOST_NESTED = 10
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
_UNRESERVED = re.compile(r"[A-Za-z0-9._~-]")


def canonical(url: str, base: str | None = None) -> str | None:
    """The address as Trodden stores it, or None if it is not an http or https page.

    It is read as a browser reads it, then loses credentials, secrets, tracking parameters and a
    plain `#fragment`. A fragment that is a route (`#/inbox`, `#!/inbox`) stays.
    """
    if len(url) > MAX_URL_LENGTH:
        return None
    try:
        href = URL(url, base).href  # each part asked of the parser costs as much as parsing
    except ValueError:
        return None
    if not href.startswith(("http://", "https://")):
        return None
    address, _, fragment = href.partition("#")
    scheme, _, authority, target = address.split("/", 3)
    page = f"{scheme}//{authority.rpartition('@')[2].rstrip('.') or '.'}{_clean('/' + target)}"
    if fragment.startswith(("/", "!")):
        route = _clean(fragment.partition("#")[0])
        if route not in ("/", "!", "!/"):
            page += "#" + route
    return page if len(page) <= MAX_URL_LENGTH else None


def page_in(url: str) -> str:
    """A request's address in canonical form. The error does not quote it: it may hold a secret."""
    if page := canonical(url):
        return page
    raise TroddenError(
        f"`url` must be an http or https address of up to {MAX_URL_LENGTH:,} characters."
    )


def pages_named_by(page: str) -> list[str]:
    """A canonical address, and those that it wraps, as in `/out?to=https%3A%2F%2Fexample.org`.

    Whatever keeps a page off the disk or off the network must do the same for its wrappers.
    """
    pages = [page]
    for outer in pages:
        rest = outer[len("http") :]
        if "http" in rest and len(pages) < _MOST_NESTED:
            pieces = (unquote(unquote(piece)) for piece in re.split("[?&#]", rest))
            found = (_NESTED_ADDRESS.search(piece) for piece in pieces)
            pages += filter(None, (canonical(address[0]) for address in found if address))
    return pages


def host_of(page: str) -> str:
    """The host of a canonical address, with its port if it has one."""
    return page.split("/", 3)[2]


def site_of(page: str) -> str:
    """The name by which a person knows a canonical address's site: its host without `www.`."""
    return host_of(page).removeprefix("www.")


def without_port(host: str) -> str:
    return re.sub(r":\d+$", "", host)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"


def as_typed(text: str) -> str | None:
    """The canonical address that a user means, who may have left out the scheme."""
    return canonical(text if _SCHEME.match(text) else f"https://{text.strip()}")


def page_named(text: str) -> str:
    if page := as_typed(text):
        return page
    raise TroddenError(f"{text!r:.100} is not the address of a web page.")


def site_named(text: str) -> str | None:
    """The site that a user means by `Example.org` or `https://www.example.org/a`."""
    page = as_typed(text)
    return page and site_of(page)


def is_bare_site(text: str) -> bool:
    """Whether a user wrote a host and no more, but perhaps a scheme and a last slash."""
    return not re.search(r"[/?#]", _SCHEME.sub("", text).strip().rstrip("/"))


def whole_site_named(text: str) -> str:
    """For what acts on all of a site. Someone who wrote a path meant less than that."""
    if not (site := site_named(text)) or "*" in site:
        raise TroddenError(f"{text!r:.100} is not a site. Name one like example.org.")
    if not is_bare_site(text):
        raise TroddenError(
            f"{text!r:.100} is only a part of {site}, and this goes for a whole site. "
            f"If you mean all of it, name just {site}."
        )
    return site


def enclosing_sites(site: str) -> list[str]:
    """Every name that covers a site: `a.b.org:81` is under itself, `a.b.org`, `b.org` and `org`."""
    host = without_port(site)
    labels = host.split(".")
    is_address = host.startswith("[") or labels[-1].isdigit()
    parents = [] if is_address else [".".join(labels[i:]) for i in range(1, len(labels))]
    return list(dict.fromkeys([site, host, *parents]))


def _clean(target: str) -> str:
    if "%" in target:
        target = _ESCAPE.sub(_plainest_escape, target)
    path, _, query = target.partition("?")
    path = secrets.without_path_secrets(path)
    if not query:
        return path
    kept = "&".join(
        parameter
        for parameter in secrets.without_secret_parameters(query.split("&"))
        if parameter and not _TRACKING.fullmatch(parameter.partition("=")[0])
    )
    return f"{path}?{kept}" if kept else path


def _plainest_escape(escape: re.Match[str]) -> str:
    character = chr(int(escape[0][1:], 16))
    return character if _UNRESERVED.match(character) else escape[0].upper()
