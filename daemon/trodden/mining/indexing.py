"""From sessions to the kernel's index, and to the counts of their pairs."""

from typing import Any, NamedTuple

import numpy as np

from trodden.errors import TroddenError
from trodden.mining import native
from trodden.mining.kernel import pairs as kernel
from trodden.mining.kernel.layout import Found, Index, Ints, Longs, Rows
from trodden.mining.sessions import Sessions
from trodden.mining.threads import in_stretches, thread_count

MAX_PAIRS = 10_000_000

_NO_INTS = np.empty(0, np.int32)
NOTHING = Found(_NO_INTS, _NO_INTS, np.empty(0, np.int64), _NO_INTS, _NO_INTS)


class Ranking(NamedTuple):
    counts: Longs
    """How many sessions hold each page."""
    page: Ints
    """The frequent pages, rarest first."""
    rank: Ints
    """Each page's place among them, or -1."""


class RankedPairs(NamedTuple):
    """Sorted, with the rarer page first."""

    first: Ints
    second: Ints
    together: Ints


def index_sessions(sessions: Sessions[Any], min_support: int) -> tuple[Ranking, Index]:
    given = Rows(
        np.ascontiguousarray(sessions.offsets, np.int64),
        np.ascontiguousarray(sessions.pages, np.int32),
    )
    counts = np.zeros(len(sessions.names), np.int64)
    native.run(kernel.count_pages, given, counts, np.full(len(counts), -1, np.int32))
    frequent = np.flatnonzero(counts >= min_support).astype(np.int32)
    frequent = frequent[np.argsort(counts[frequent], kind="stable")]
    rank = np.full(len(counts), -1, np.int32)
    rank[frequent] = np.arange(len(frequent))

    sessions_of = _empty_rows(counts[frequent])
    lengths = np.zeros(len(sessions), np.int64)
    native.run(kernel.list_sessions, given, rank, sessions_of, sessions_of.starts.copy(), lengths)
    index = Index(_empty_rows(lengths), sessions_of)
    native.run(kernel.list_pages, index, index.pages_of.starts.copy())
    return Ranking(counts, frequent, rank), index


def count_pairs(index: Index, ranking: Ranking, links: Ints, least: int) -> RankedPairs:
    """The pairs of frequent pages that share `least` sessions, or one session and a link."""
    pages = len(ranking.page)
    ends = np.sort(ranking.rank[links], axis=1)
    ends = ends[ends[:, 0] >= 0]
    ends = ends[np.argsort(ends[:, 0])]
    linked = Rows(starts_of(np.bincount(ends[:, 0], minlength=pages)), ends[:, 1].copy())
    rooms = [np.zeros((4, pages), np.int32) for _ in range(thread_count())]

    def find(first: int, last: int, room: Ints) -> int:
        return native.run(kernel.find_pairs, first, last, index, linked, least, found, room)

    found, total = survey_of(pages), 0
    for first, last, _ in in_stretches(pages, rooms, find):
        total += int(found.sizes[first:last].sum())
        if total > MAX_PAIRS:
            raise TroddenError(
                f"More than {MAX_PAIRS:,} pairs of pages occur together, which is more than "
                "Trodden mines. Raise min_support.",
                "too_large",
            )
    found = room_for(found)
    list(in_stretches(pages, rooms, find))
    roots = np.repeat(np.arange(pages, dtype=np.int32), found.sizes)
    order = np.argsort(pair_keys(roots, found.page))
    return RankedPairs(roots, found.page[order], found.sessions[order])


def pair_keys(first: Ints, second: Ints) -> Longs:
    """One number for each pair, which sorts as the pairs do."""
    return first.astype(np.int64) << 32 | second


def survey_of(nodes: int) -> Found:
    return NOTHING._replace(sizes=np.zeros(nodes, np.int32), best=np.zeros(nodes, np.int32))


def room_for(survey: Found) -> Found:
    starts, pages = _empty_rows(survey.sizes)
    return survey._replace(starts=starts, page=pages, sessions=np.empty_like(pages))


def starts_of(sizes: Ints | Longs) -> Longs:
    starts = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=starts[1:])
    return starts


def _empty_rows(sizes: Ints | Longs) -> Rows:
    starts = starts_of(sizes)
    return Rows(starts, np.empty(starts[-1], np.int32))
