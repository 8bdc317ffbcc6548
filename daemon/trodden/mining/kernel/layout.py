"""The arrays that the kernel works on.

Here a page is its rank among the frequent pages, rarest first. A set then starts with its rarest
page, its *root*, and only the few sessions that hold the root need be looked at.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Floats = NDArray[np.float64]


class Rows(NamedTuple):
    """Lists of different lengths: row `i` is `values[starts[i]:starts[i + 1]]`."""

    starts: Longs
    values: Ints


class Index(NamedTuple):
    pages_of: Rows
    """Each session's frequent pages, ascending."""
    sessions_of: Rows


class Tree(NamedTuple):
    """Frequent sets, shortest first. A node is its parent's set and one later page.

    The first nodes are the single pages, and their children are the frequent pairs.
    """

    page: Ints
    sessions: Ints
    parent: Ints
    first_child: Longs


class Found(NamedTuple):
    """The children of a list of nodes.

    A survey has no `starts`, and fills `sizes` and `best` so that room can be made for the rest.
    """

    sizes: Ints
    best: Ints
    """The sessions of each node's most frequent child."""
    starts: Longs
    page: Ints
    sessions: Ints


class Test(NamedTuple):
    sessions: int
    min_support: int
    min_confidence: float
    min_negative_confidence: float
    min_correlation: float


def span(rows: Rows, row: int) -> slice:
    return slice(rows.starts[row], rows.starts[row + 1])


def report(found: Found, place: int, pages: Ints, sessions: Ints) -> None:
    """Note the children of the node at this place in the list."""
    if len(found.starts):
        start = found.starts[place]
        for i in range(len(pages)):
            found.page[start + i] = pages[i]
            found.sessions[start + i] = sessions[i]
    elif len(found.sizes):
        best = 0
        for i in range(len(pages)):
            best = max(best, sessions[i])
        found.sizes[place] = len(pages)
        found.best[place] = best
