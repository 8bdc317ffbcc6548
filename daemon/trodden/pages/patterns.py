"""Lists of sites and address patterns, matched in the same time however long they are."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

import ahocorasick

from trodden.errors import TroddenError
from trodden.pages.identity import canonical, enclosing_sites, host_of, pages_named_by, site_named

MAX_PATTERN_LENGTH = 2000

_SCHEME = re.compile(r"^(?:https?|\*)://")
_PLAIN_HOST = re.compile(r"[a-z0-9_*-]+(?:\.[a-z0-9_*-]+)*(?::\d+)?")
_NOT_A_PATTERN = re.compile(r"^[^/]*:/|[\\^$|]|\(\?|\.\*.*\.\*|^\.\*|^[*/.]*$")
_ANCHOR_LENGTH = 6
_PATTERNS_PER_ANCHOR = 8


def normal_pattern(text: str) -> str:
    """A pattern in the form that is matched, or an error that names it.

    `example.org` is a site with its subdomains, `example.org/private` the addresses that start so,
    and `*` stands for anything. Case, the scheme and `www.` make no difference.
    """
    pattern = _SCHEME.sub("", text.strip().lower()).removeprefix("*.").removeprefix("www.")
    if "?" in pattern or "#" in pattern:
        pattern = _as_stored(pattern)
    if len(pattern) <= MAX_PATTERN_LENGTH and not _NOT_A_PATTERN.search(pattern):
        host, slash, path = pattern.lstrip(".").partition("/")
        host = host.rstrip(".") or "*"
        if not (host.isascii() or "*" in host) or host.startswith("["):
            host = site_named(host) or ""
        if _PLAIN_HOST.fullmatch(host) or host.startswith("["):
            return host + slash + unquote(path).lower() if path.strip("*") else host
    raise TroddenError(
        f"{text[:100]!r} is not a site or an address pattern. Write a site (example.org), the "
        "start of an address (example.org/private) or use * for any text (*/admin/*)."
    )


def _as_stored(pattern: str) -> str:
    """A pattern pasted from the address bar loses what its page loses, such as a `#fragment`."""
    host, slash, rest = pattern.partition("/")
    stored = canonical(f"https://host/{rest}") if slash else None
    return f"{host}/{stored.removeprefix('https://host/')}" if stored else pattern


def plain_word_in(pattern: str) -> str:
    """Letters and digits that every canonical address matching the pattern holds, in some case."""
    words: list[str] = re.findall(r"[a-z0-9]+", normal_pattern(pattern))
    return max(words, key=len, default="")


class Patterns:
    """Answers `page in patterns` for a canonical address."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._sites: set[str] = set()
        self._by_anchor: dict[str, list[str]] = {}
        for text in patterns:
            pattern = normal_pattern(text)
            pattern = text if pattern == text else pattern  # one copy of a long list, not two
            if "/" in pattern or "*" in pattern:
                self._by_anchor.setdefault(self._anchor(pattern), []).append(pattern)
            else:
                self._sites.add(pattern)
        self._anchors = ahocorasick.Automaton()
        for anchor, sharing in self._by_anchor.items():
            self._anchors.add_word(anchor, sharing)
        self._anchors.make_automaton()

    @property
    def are_all_sites(self) -> bool:
        """Whether a page's site alone decides."""
        return not self._by_anchor

    def reach(self, page: str) -> bool:
        """Whether they cover the page, or one that it wraps."""
        return bool(self._sites or self._by_anchor) and any(
            map(self.__contains__, pages_named_by(page))
        )

    def __contains__(self, page: str) -> bool:
        if not (self._sites or self._by_anchor):
            return False
        sites = enclosing_sites(host_of(page))
        if not self._sites.isdisjoint(sites):
            return True
        if not self._by_anchor:
            return False
        path = "/" + unquote(page.split("/", 3)[3]).lower()
        addresses = [site + path for site in sites]
        found = {id(sharing): sharing for _, sharing in self._anchors.iter(" ".join(addresses[:2]))}
        return any(
            _starts_like(address, pattern)
            for sharing in found.values()
            for pattern in sharing
            for address in addresses
        )

    def _anchor(self, pattern: str) -> str:
        """A short piece that any match must hold. Whole patterns would make the automaton huge."""
        pieces = (
            literal[start : start + _ANCHOR_LENGTH]
            for literal in sorted(pattern.split("*"), key=len, reverse=True)
            for start in range(max(len(literal) - _ANCHOR_LENGTH, 0) + bool(literal))
        )
        best, fewest = "", None
        for piece in pieces:
            sharing = len(self._by_anchor.get(piece, ()))
            if sharing < _PATTERNS_PER_ANCHOR:
                return piece
            if fewest is None or sharing < fewest:
                best, fewest = piece, sharing
        return best


def _starts_like(address: str, pattern: str) -> bool:
    first, *rest = pattern.split("*")
    if not address.startswith(first):
        return False
    position = len(first)
    for literal in rest:
        position = address.find(literal, position)
        if position < 0:
            return False
        position += len(literal)
    return True
