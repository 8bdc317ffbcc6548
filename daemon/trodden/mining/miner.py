"""Mine sessions for the rules between their pages."""

from typing import Any

import msgspec
import numpy as np

from trodden.mining.indexing import RankedPairs, Ranking, count_pairs, index_sessions, pair_keys
from trodden.mining.kernel.layout import Floats, Ints, Longs, Test
from trodden.mining.levels import Levels
from trodden.mining.notices import lowered_length, missing_rules
from trodden.mining.results import FrequentSet, Mined, Pairs
from trodden.mining.sessions import Sessions
from trodden.mining.thresholds import DEFAULTS, Thresholds
from trodden.progress import Advance

MAX_WORK = 4_000_000_000
"""For each rule length, in splits of a set: 250 million sets of four pages."""
MAX_STORED_SETS = 10_000_000
"""The sets of one length are held in memory while the next length is mined."""

_NO_LINKS = np.empty((0, 2), np.int32)


def mine(
    sessions: Sessions[Any],
    thresholds: Thresholds = DEFAULTS,
    *,
    links: Ints = _NO_LINKS,
    rare_pairs: bool = False,
    best_sets: int = 0,
    max_work: int = MAX_WORK,
    progress: Advance | None = None,
) -> Mined:
    """Count pages and pairs, and sum the confidences of the rules of three or more pages.

    The result has a row for each frequent pair. A pair that shares fewer sessions can still make
    a negative rule: it gets a row if it is among `links` (two page numbers a row), or with
    `rare_pairs`. `best_sets` is how many of the most frequent longer sets to hand back.
    """
    support = thresholds.min_support
    ranking, index = index_sessions(sessions, support)
    pairs = count_pairs(index, ranking, links, 1 if rare_pairs else support)
    is_frequent = pairs.together >= support
    test = Test(
        len(sessions),
        support,
        float(thresholds.min_confidence),
        float(thresholds.min_negative_confidence),
        float(thresholds.min_correlation),
    )
    levels = Levels(index, RankedPairs(*(column[is_frequent] for column in pairs)), test)
    frequent_sets, reached = len(levels.nodes), 2
    best: list[FrequentSet] = []

    def advance(share: float) -> None:
        if progress:
            progress(reached - 2 + share, thresholds.max_length - 2)

    while reached < levels.length <= thresholds.max_length and (survey := levels.survey(max_work)):
        found = int(survey.sizes.sum())
        if best_sets and found:
            ranks, counts = levels.best_sets(survey, best_sets)
            pages = map(tuple, np.sort(ranking.page[ranks]).tolist())
            best += map(FrequentSet, pages, counts.tolist())
        keep = levels.length < thresholds.max_length and found <= MAX_STORED_SETS
        levels.score(survey, keep, advance)
        frequent_sets += found
        reached += 1
    best.sort(key=lambda each: -each.sessions)

    table = _both_ways(ranking, pairs, np.flatnonzero(is_frequent), levels.take_sums())
    applied = msgspec.structs.replace(thresholds, max_length=reached)
    notice = lowered_length(thresholds, reached) or missing_rules(
        len(sessions), ranking.counts, table, applied
    )
    return Mined(
        len(sessions), ranking.counts, table, best[:best_sets], frequent_sets, applied, notice
    )


def warm() -> None:
    """Compile the kernel, unless it is in the cache, so that the first real run is quick."""
    mine(Sessions.of(["abc"] * DEFAULTS.min_support))


def _both_ways(ranking: Ranking, pairs: RankedPairs, scored: Longs, sums: Floats) -> Pairs:
    """A row for each direction of each pair, in the caller's page numbers."""
    first, second = ranking.page[pairs.first], ranking.page[pairs.second]
    source, target = np.concatenate([first, second]), np.concatenate([second, first])
    order = np.argsort(pair_keys(source, target))

    def column(sign: int, field: int, kind: type[Any]) -> Any:
        values = np.zeros((2, len(first)), kind)
        values[:, scored] = sums[sign, :, field::2].T
        return values.ravel()[order]

    return Pairs(
        source[order],
        target[order],
        np.tile(pairs.together, 2)[order],
        column(0, 0, np.float64),
        column(0, 1, np.int64),
        column(1, 0, np.float64),
        column(1, 1, np.int64),
    )
