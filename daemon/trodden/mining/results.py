"""What the miner hands back. Pages are numbers: places in `Sessions.names`, if they have names."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from trodden.mining.thresholds import Thresholds


class Pairs(NamedTuple):
    """Columns with a row for each ordered pair of frequent pages, sorted by source, then target.

    The last four are the fields of `LongerRules`.
    """

    source: NDArray[np.int32]
    target: NDArray[np.int32]
    together: NDArray[np.int32]
    positive_sum: NDArray[np.float64]
    positive_count: NDArray[np.int64]
    negative_sum: NDArray[np.float64]
    negative_count: NDArray[np.int64]


class FrequentSet(NamedTuple):
    pages: tuple[int, ...]
    sessions: int


@dataclass(frozen=True)
class Mined:
    sessions: int
    page_counts: NDArray[np.int64]
    """How many sessions hold each page."""
    pairs: Pairs
    best_sets: list[FrequentSet]
    """The most frequent sets of three or more pages, most frequent first."""
    frequent_sets: int
    """How many frequent sets of two or more pages there are."""
    thresholds: Thresholds
    """As they were applied: `max_length` is lower than asked if the work would pass the limit."""
    notice: str | None
    """For the user: that the rule length was lowered, or which threshold left no rule."""
