"""Sessions in the flat form that the miner reads."""

from array import array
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

    def number_links(self, links: Iterable[tuple[Page, Page]]) -> NDArray[np.int32]:
        """A row for each link between two different pages that are in the sessions."""
        numbers = {name: number for number, name in enumerate(self.names)}
        known = [(numbers[a], numbers[b]) for a, b in links if a in numbers and b in numbers]
        return np.array([(a, b) for a, b in known if a != b], np.int32).reshape(-1, 2)

    @staticmethod
    def of(sessions: Iterable[Iterable[Page]]) -> "Sessions[Page]":
        """Number the pages of any sessions, in order of first appearance."""
        numbers: defaultdict[Page, int] = defaultdict(count().__next__)
        pages, offsets = array("i"), array("q", [0])
        for session in sessions:
            pages.fromlist([*map(numbers.__getitem__, session)])
            offsets.append(len(pages))
        return Sessions(np.asarray(pages), np.asarray(offsets), list(numbers))
