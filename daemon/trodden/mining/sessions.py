"""Sessions in the flat form that the miner reads."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

Page = TypeVar("Page", bound=Hashable)


@dataclass(frozen=True)
class Sessions(Generic[Page]):
    """Session `i` holds `pages[offsets[i]:offsets[i + 1]]`, in any order, with repeats or not.

    Page `p` is called `names[p]`. Pages that are numbered already take `range(highest + 1)`.
    """

    pages: NDArray[np.integer]
    offsets: NDArray[np.integer]
    names: Sequence[Page]

    def __post_init__(self) -> None:
        # The kernel checks no bounds.
        edges = np.concatenate([[0], self.offsets, [len(self.pages)]])
        if not len(self.offsets) or (edges[1:] < edges[:-1]).any():
            raise ValueError("offsets must ascend, and lie within pages")
        if len(self.pages) and not 0 <= self.pages.min() <= self.pages.max() < len(self.names):
            raise ValueError("each page must be a place in names")

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @staticmethod
    def of(sessions: Iterable[Iterable[Page]]) -> "Sessions[Page]":
        """Number the pages of any sessions, in order of first appearance."""
        numbers: defaultdict[Page, int] = defaultdict(count().__next__)
        pages: list[int] = []
        offsets = [0]
        for session in sessions:
            pages += map(numbers.__getitem__, session)
            offsets.append(len(pages))
        return Sessions(np.array(pages, np.int32), np.array(offsets, np.int64), list(numbers))
