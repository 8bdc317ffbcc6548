"""PR and NR for every pair of pages that has either."""

import warnings
from collections.abc import Iterable, Iterator

import numpy as np

from trodden.mining.indexing import pair_keys
from trodden.mining.kernel.layout import Ints
from trodden.mining.miner import mine
from trodden.mining.results import Mined
from trodden.mining.rules import NO_LONGER_RULES, LongerRules, PairScore, score_pair
from trodden.mining.sessions import Page, Sessions
from trodden.mining.thresholds import DEFAULTS, Thresholds

_ROWS_AT_ONCE = 50_000


def pair_scores(
    sessions: Iterable[Iterable[Page]],
    links: Iterable[tuple[Page, Page]] = (),
    thresholds: Thresholds = DEFAULTS,
) -> dict[tuple[Page, Page], PairScore]:
    """The PR and NR from one page to another, for sessions of any hashable pages.

    If the rule length has to be lowered, a warning says so.
    """
    numbered = Sessions.of(sessions)
    linked = numbered.number_links(links)
    mined = mine(numbered, thresholds, links=linked)
    if mined.thresholds != thresholds:
        warnings.warn(str(mined.notice), stacklevel=2)
    names = numbered.names
    return {(names[a], names[b]): score for a, b, score in scored_pairs(mined, linked)}


def scored_pairs(mined: Mined, links: Ints) -> Iterator[tuple[int, int, PairScore]]:
    """Each pair with its score, given the links that `mine` was given."""
    counts = mined.page_counts.tolist()
    for source, target, together, linked, longer in _candidates(mined, links):
        score = score_pair(
            counts[source],
            counts[target],
            together,
            mined.sessions,
            linked=linked,
            longer=longer,
            thresholds=mined.thresholds,
        )
        if score.pr is not None or score.nr is not None:
            yield source, target, score


def _candidates(mined: Mined, links: Ints) -> Iterator[tuple[int, int, int, bool, LongerRules]]:
    """The mined rows, then the links between pages that never share a session."""
    links = links[(mined.page_counts[links] >= mined.thresholds.min_support).all(axis=1)]
    link_keys, first = np.unique(pair_keys(*links.T), return_index=True)
    row_keys = pair_keys(mined.pairs.source, mined.pairs.target)
    table = (*mined.pairs, np.isin(row_keys, link_keys, assume_unique=True))
    for start in range(0, len(row_keys), _ROWS_AT_ONCE):
        columns = (column[start : start + _ROWS_AT_ONCE].tolist() for column in table)
        for source, target, together, *longer, linked in zip(*columns, strict=True):
            yield source, target, together, linked, LongerRules._make(longer)
    unmet = links[first[~np.isin(link_keys, row_keys, assume_unique=True)]]
    for source, target in zip(*unmet.T.tolist(), strict=True):
        yield source, target, 0, True, NO_LONGER_RULES
