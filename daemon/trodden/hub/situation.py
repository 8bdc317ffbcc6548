"""Who is asking and from where, and the one gate through which a page can be suggested."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from trodden.hub.long_sets import LongSets
from trodden.hub.page_lists import unpack
from trodden.hub.recording import find_page
from trodden.hub.schema import MIN_READERS
from trodden.pages.identity import site_of
from trodden.storage.database import Database, as_list


class Candidate(NamedTuple):
    url: str
    readers: int


class Situation:
    def __init__(self, db: Database, member: int, url: str | None, long_sets: LongSets) -> None:
        """`url` is the canonical address that is open, or None at browser start."""
        self.db, self.member, self.url, self.long_sets = db, member, url, long_sets
        self.site = url and site_of(url)
        self.page = None if url is None else find_page(db, url) or -1
        """-1 for a page that the hub has never heard of."""
        own = db.execute("SELECT time, pages FROM baskets WHERE member = ?", (member,)).fetchone()
        self.now: float = own[0] if own else 0
        self.basket = unpack(own[1]) if own else ()
        led = db.execute(
            "SELECT trail FROM readings WHERE member = ? AND page = ?", (member, self.page)
        ).fetchone()
        self.trail = unpack(led[0]) if led else ()
        self.candidates: dict[int, Candidate] = {}
        """The pages that `admit` has let through."""
        self._refused = {self.page, *self.basket}

    def admit(self, pages: Iterable[int], wanted: int) -> list[int]:
        """The first few of these pages that enough members have read, and this one has not."""
        admitted: list[int] = []
        rest, step = (page for page in pages if page not in self._refused), wanted
        while len(admitted) < wanted and (some := list(islice(rest, step))):
            if unknown := [page for page in some if page not in self.candidates]:
                self._check(unknown)
            admitted += filter(self.candidates.__contains__, some)
            step *= 2
        return admitted[:wanted]

    def _check(self, pages: list[int]) -> None:
        rows = self.db.execute(
            """
            SELECT pages.id, url, readers FROM json_each(?) CROSS JOIN pages ON pages.id = value
            WHERE readers >= ?
                AND NOT EXISTS (SELECT 1 FROM readings WHERE member = ? AND page = pages.id)
            """,
            (as_list(pages), MIN_READERS, self.member),
        )
        self.candidates |= {page: Candidate(url, readers) for page, url, readers in rows}
        self._refused.update(page for page in pages if page not in self.candidates)
