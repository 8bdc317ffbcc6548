"""The addresses that a crawl has yet to fetch, with the bounds that keep it out of traps."""

from collections import Counter, deque

from trodden.pages.actions import acts_when_opened
from trodden.sites.scope import Scope

MAX_DEPTH = 50
"""Links from the start, a sitemap or the logs."""
MAX_QUERIES_PER_PATH = 200
MAX_REPEATED_SEGMENTS = 3
MAX_ADDRESS_LENGTH = 2000


class Frontier:
    def __init__(self, scope: Scope, root: str, max_pages: int) -> None:
        self._scope, self._root, self._max_pages = scope, root, max_pages
        self._seen: set[str] = set()
        self._queries: Counter[str] = Counter()
        self.waiting: deque[tuple[str, int]] = deque()
        self.admitted = 0
        self.over_limit = False
        self.trapped = 0

    def add(self, address: str, depth: int) -> None:
        if address in self._seen or not address.startswith(self._root):
            return
        if self.admitted >= self._max_pages:
            self.over_limit = True
            return
        self._seen.add(address)
        if acts_when_opened(self._scope.url + address):
            return
        if self._looks_endless(address, depth):
            self.trapped += 1
            return
        self.admitted += 1
        self.waiting.append((address, depth))

    def _looks_endless(self, address: str, depth: int) -> bool:
        path, _, query = address.partition("?")
        self._queries[path] += bool(query)
        repeats = Counter(filter(None, path.split("/")))
        return (
            depth > MAX_DEPTH
            or len(address) > MAX_ADDRESS_LENGTH
            or (bool(query) and self._queries[path] > MAX_QUERIES_PER_PATH)
            or max(repeats.values(), default=0) > MAX_REPEATED_SEGMENTS
        )
