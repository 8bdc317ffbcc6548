"""The most frequent sets of three or four pages in members' baskets, mined in the background."""

from collections.abc import Sequence

import numpy as np

from trodden.errors import TroddenError
from trodden.hub.page_lists import STORED_TYPE, pack
from trodden.hub.schema import MIN_READERS
from trodden.storage.database import Database

_LENGTH = 4
_SETS_KEPT = 20_000
_SETS_USED = 200
_MAX_WORK = 400_000_000


class LongSets:
    """Stored most frequent first, with 0 after the pages of a shorter set."""

    def __init__(self, stored: bytes = b"") -> None:
        sets = np.frombuffer(stored, STORED_TYPE).reshape(-1, _LENGTH)
        self._pages, places = np.unique(sets, return_inverse=True)
        self._columns = np.ascontiguousarray(places.reshape(sets.shape).T)

    def overlaps(self, own: Sequence[int], page: int | None) -> dict[int, int]:
        """Other pages in the sets that overlap a basket most, best first, with that overlap.

        With a page, only the sets that hold it count.
        """
        columns = self._columns
        if page is not None:
            place = np.searchsorted(self._pages, page)
            if page not in self._pages[place : place + 1]:
                return {}
            columns = columns[:, (columns == place).any(axis=0)]
        is_own = np.isin(self._pages, own)
        is_new = ~is_own & (self._pages > 0)
        sizes = is_own[columns].sum(axis=0, dtype=np.int8) * is_new[columns].any(axis=0)
        best = np.argsort(-sizes, kind="stable")[: min(_SETS_USED, np.count_nonzero(sizes))]
        found: dict[int, int] = {}
        places = columns[:, best].T
        others = (self._pages[places] * is_new[places]).tolist()
        for pages, size in zip(others, sizes[best].tolist(), strict=True):
            for other in filter(None, pages):
                found.setdefault(other, size)
        return found


def mine_long_sets(db: Database) -> bytes:
    """What `LongSets` reads. If there are too many sets, the support is raised until they fit."""
    from trodden.mining.miner import mine
    from trodden.mining.sessions import Sessions
    from trodden.mining.thresholds import Thresholds

    baskets = [pages for (pages,) in db.execute("SELECT pages FROM baskets")]
    if len(baskets) < MIN_READERS:
        return b""
    pages = np.frombuffer(b"".join(baskets), STORED_TYPE)
    offsets = np.cumsum([0, *map(len, baskets)]) // 4
    sessions = Sessions(pages, offsets, range(pages.max() + 1))
    support = MIN_READERS
    while True:
        thresholds = Thresholds(min_support=support, max_length=_LENGTH)
        try:
            mined = mine(sessions, thresholds, best_sets=_SETS_KEPT, max_work=_MAX_WORK)
            if mined.thresholds == thresholds:
                return b"".join(pack((*each.pages, 0)[:_LENGTH]) for each in mined.best_sets)
        except TroddenError as error:
            if error.code != "too_large":
                raise
        support *= 2
