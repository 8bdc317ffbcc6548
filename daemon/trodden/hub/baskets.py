"""Count pairs, and find close neighbours, in other members' baskets as they are right now."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from trodden.hub.page_lists import STORED_TYPE
from trodden.storage.database import Database

READERS_CONSULTED = 300
MEMBERS_CONSULTED = 1000
"""Only the latest are looked at, so an answer takes no longer as the team grows."""

_MOST_RANKED = 2000


class Baskets:
    """`pages` is each page in them once; methods give a number for each of those."""

    def __init__(self, stored: Sequence[bytes], own: Sequence[int], page: int | None) -> None:
        self.sizes = np.fromiter(map(len, stored), np.int64, len(stored)) // 4
        self._owner = np.repeat(np.arange(len(stored)), self.sizes)
        entries = np.frombuffer(b"".join(stored), STORED_TYPE)
        self.pages, self._place = np.unique(entries, return_inverse=True)
        self._is_own = np.zeros(len(self.pages), bool)
        places, present = self._find(own)
        self._is_own[places[present]] = True
        self.overlaps = np.bincount(self._owner, self._is_own[self._place], len(stored))
        """How many pages each basket shares with the member's own."""
        self.relevant = np.full(len(stored), page is None)
        """The baskets that hold the page; with no page, all of them."""
        if page is not None:
            self.relevant[self._owner[entries == page]] = True

    def votes(self, weights: NDArray[np.number] | NDArray[np.bool_]) -> NDArray[np.floating]:
        """For each page, the total weight of the baskets that hold it."""
        return np.bincount(self._place, weights[self._owner], len(self.pages)).astype(float)

    def best(self, votes: NDArray[np.floating], least: float = 1e-9) -> list[int]:
        """Pages that are not in the member's own basket, by falling votes."""
        places = np.flatnonzero((votes >= least) & ~self._is_own)
        order = np.argsort(-votes[places], kind="stable")[:_MOST_RANKED]
        return list(self.pages[places[order]].tolist())

    def look_up(self, votes: NDArray[np.floating], pages: Sequence[int]) -> list[float]:
        places, present = self._find(pages)
        found = np.zeros(len(pages))
        found[present] = votes[places[present]]
        return list(found.tolist())

    def _find(self, pages: Sequence[int]) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
        places = np.searchsorted(self.pages, pages)
        return places, np.append(self.pages, -1)[places] == pages


def other_baskets(db: Database, member: int, own: Sequence[int], page: int | None) -> Baskets:
    """Those of a page's readers; with no page, anyone's."""
    if page is None:
        rows = db.execute(
            "SELECT pages FROM baskets WHERE member != ? ORDER BY time DESC LIMIT ?",
            (member, MEMBERS_CONSULTED),
        )
    else:
        rows = db.execute(
            "SELECT pages FROM readings JOIN baskets USING (member)"
            " WHERE page = ? AND member != ? ORDER BY readings.time DESC LIMIT ?",
            (page, member, READERS_CONSULTED),
        )
    return Baskets([pages for (pages,) in rows], own, page)
