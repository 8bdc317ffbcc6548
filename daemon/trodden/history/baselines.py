"""Simpler rankers to compare Trodden with. Each fills up its list by frecency."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import filterfalse, islice, pairwise
from typing import Any

from trodden.history.long_rules import THRESHOLDS
from trodden.history.suggestions.candidates import most_frecent
from trodden.history.suggestions.signals import Evidence
from trodden.history.suggestions.situation import Situation
from trodden.history.suggestions.suggesting import TOP, ranking_blend

Ranker = Callable[[Situation], list[int]]
"""The best pages that are not yet opened in this session, best first: `TOP` at most."""

_SESSIONS_READ = 200


def trodden(situation: Situation) -> list[int]:
    return list(ranking_blend().rank(Evidence(situation).rows()))[:TOP]


def frecency(situation: Situation) -> list[int]:
    return most_frecent(situation, TOP)


def most_recent(situation: Situation) -> list[int]:
    rows = situation.db.execute("SELECT id FROM pages WHERE last IS NOT NULL ORDER BY last DESC")
    return _unopened(situation, (page for (page,) in rows))


def markov(situation: Situation) -> list[int]:
    """The pages that most often came straight after this one."""
    following = Counter(
        after
        for trail in situation.sessions_holding(situation.page, _SESSIONS_READ)
        for before, after in pairwise(trail.pages)
        if before == situation.page
    )
    return _best_then_frecent(situation, following)


def surflen(situation: Situation) -> list[int]:
    """SurfLen's `put`: pages of the frequent sets that hold this one, by overlap with the session.

    Pairs below the support come after those, as its second try at a lower support would give them.
    """
    holding: dict[int, int] = {}  # among the sessions with this page, each page's own, as bits
    for number, trail in enumerate(situation.sessions_holding(situation.page, _SESSIONS_READ)):
        for page in trail.distinct:
            holding[page] = holding.get(page, 0) | 1 << number
    read = [holding[page] for page in situation.earlier_pages if page in holding]

    def overlap(sessions: int) -> int:
        size = 0
        for others in read if sessions.bit_count() >= THRESHOLDS.min_support else ():
            if (sessions & others).bit_count() >= THRESHOLDS.min_support:
                sessions, size = sessions & others, size + 1
        return min(size, THRESHOLDS.max_length - 2)

    scores = {page: (overlap(bits), bits.bit_count()) for page, bits in holding.items()}
    return _best_then_frecent(situation, scores)


RANKERS: dict[str, Ranker] = {
    "Trodden": trodden,
    "SurfLen": surflen,
    "Markov": markov,
    "Frecency": frecency,
    "Most recent": most_recent,
}


def _best_then_frecent(situation: Situation, scores: Mapping[int, Any]) -> list[int]:
    best = sorted(scores, key=scores.__getitem__, reverse=True)
    return _unopened(situation, dict.fromkeys([*best, *frecency(situation)]))


def _unopened(situation: Situation, pages: Iterable[int]) -> list[int]:
    return list(islice(filterfalse(situation.opened.__contains__, pages), TOP))
