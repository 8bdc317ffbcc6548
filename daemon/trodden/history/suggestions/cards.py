"""Whether suggestions merit a card: the chance that one of its pages is opened soon."""

from collections.abc import Collection, Iterator, Mapping
from itertools import islice
from math import exp, log, log1p
from typing import NamedTuple

from trodden.history.schema import DAY
from trodden.history.suggestions.signals import Evidence, Signals
from trodden.history.trail import Trail

VIEWS_TO_BE_USED = 5
"""A card is right if one of its pages is opened within so many views."""

LEAST_CHANCE = {"quiet": 0.75, "normal": 0.55, "eager": 0.3}

_STEPS_TO_NAME_ANOTHER_SITE = 3
_CLOSINGS_REMEMBERED = 60 * DAY


class CardSignals(NamedTuple):
    strength: float
    """The logarithm of the summed odds of the card's pages."""
    best_step: float
    best_next: float
    best_after_previous: float
    would_have_hit: float
    """How often this very card would have been right on this page before."""
    would_have_hit_on_site: float
    familiarity: float
    session_length: float
    seen_already: float
    closed: float
    """Cards that were closed unused on this page. Its weight is set, not fitted."""


def may_show_unasked(evidence: Evidence, page: int) -> bool:
    """Screens get shared, so a card names another site only if going there is a habit here."""
    same_site = evidence.candidates[page].site == evidence.situation.site
    return same_site or evidence.rules.steps[page] >= _STEPS_TO_NAME_ANOTHER_SITE


def card_signals(
    evidence: Evidence, scores: Mapping[int, float], rows: Mapping[int, Signals]
) -> CardSignals:
    """`scores` holds the pages that the card would show."""
    situation, shown = evidence.situation, [rows[page] for page in scores]
    here = [(trail, trail.views_of(situation.page)) for trail in situation.with_page[:15]]
    on_site = [(trail, trail.views_on(situation.site)) for trail in situation.with_site[:8]]
    (closed,) = situation.db.execute(
        "SELECT count(*) FROM dismissals WHERE page = 0 AND shown_on = ? AND at > ?",
        (situation.page, situation.now - _CLOSINGS_REMEMBERED),
    ).fetchone()
    return CardSignals(
        strength=log(sum(map(exp, scores.values()))),
        best_step=max(row.stepped for row in shown),
        best_next=max(row.came_next for row in shown),
        best_after_previous=max(row.after_previous for row in shown),
        would_have_hit=_hit_rate(here, scores),
        would_have_hit_on_site=_hit_rate(on_site, scores),
        familiarity=log1p(len(situation.with_page)),
        session_length=log(len(situation.opened)),
        seen_already=log(max(1, situation.trail.pages.count(situation.page))),
        closed=closed,
    )


def _hit_rate(views: list[tuple[Trail, Iterator[int]]], shown: Collection[int]) -> float:
    pages, hits = set(shown), 0.0
    for trail, places in views:
        soon = [trail.pages[at + 1 : at + 1 + VIEWS_TO_BE_USED] for at in islice(places, 4)]
        hits += sum(not pages.isdisjoint(following) for following in soon) / len(soon)
    return hits / (len(views) + 1)
