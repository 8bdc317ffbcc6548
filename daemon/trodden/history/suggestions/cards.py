"""Whether suggestions merit a card: the chance that one of its pages is opened soon."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice
from math import log, log1p
from typing import NamedTuple

from trodden.history.schema import DAY
from trodden.history.suggestions.forecasts import VIEWS_TO_BE_USED
from trodden.history.suggestions.signals import Evidence, Signals
from trodden.history.suggestions.situation import Situation
from trodden.history.trail import Trail
from trodden.ranking.blend import shares
from trodden.storage.database import as_list

LEAST_CHANCE = {"quiet": 0.7, "normal": 0.46, "eager": 0.3}

_ROWS = 5
_LEAST_SHARE = 0.02  # a card is not padded with long shots
_SESSIONS_TO_KNOW_A_SITE = 2
_STEPS_TO_NAME_ANOTHER_SITE = 3
_CLOSINGS_REMEMBERED = 60 * DAY


class CardSignals(NamedTuple):
    share: float
    """How much of the ranker's probability the card's pages hold."""
    best_score: float
    best_with_site: float
    best_together: float
    would_have_hit: float
    """How often this very card would have been right on this page before."""
    would_have_hit_on_site: float
    site_sessions: float
    returning: float
    """Whether this view is itself a return to a known page."""
    returns_before: float
    views_of_page: float
    views_of_site: float
    closed: float
    """Cards that were closed unused on this page. Its weight is set, not fitted."""


def may_show_unasked(evidence: Evidence, page: int) -> bool:
    """Screens get shared, so a card names another site only if going there is a habit here."""
    same_site = evidence.candidates[page].site == evidence.situation.site
    return same_site or evidence.rules.steps[page] >= _STEPS_TO_NAME_ANOTHER_SITE


def pages_for_card(evidence: Evidence, scores: Mapping[int, float]) -> list[int]:
    if len(evidence.situation.with_site) < _SESSIONS_TO_KNOW_A_SITE:
        return []
    likely = (page for page, share in shares(scores).items() if share >= _LEAST_SHARE)
    return [page for page in likely if may_show_unasked(evidence, page)][:_ROWS]


def card_signals(
    situation: Situation,
    card: Sequence[int],
    scores: Mapping[int, float],
    rows: Mapping[int, Signals],
) -> CardSignals:
    here = [(trail, trail.views_of(situation.page)) for trail in situation.with_page[:15]]
    on_site = [(trail, trail.views_on(situation.site)) for trail in situation.with_site[:8]]
    (closed,) = situation.db.execute(
        "SELECT count(*) FROM dismissals WHERE page = 0 AND shown_on = ? AND at > ?",
        (situation.page, situation.now - _CLOSINGS_REMEMBERED),
    ).fetchone()
    returning, *before = _latest_returns(situation) or [False]
    return CardSignals(
        share=sum(map(shares(scores).__getitem__, card)),
        best_score=scores[card[0]],
        best_with_site=max(rows[page].with_site for page in card),
        best_together=max(rows[page].together for page in card),
        would_have_hit=_hit_rate(here, card),
        would_have_hit_on_site=_hit_rate(on_site, card),
        site_sessions=log1p(len(situation.with_site)),
        returning=returning,
        returns_before=sum(before),
        views_of_page=log(max(1, situation.trail.pages.count(situation.page))),
        views_of_site=log(max(1, situation.trail.sites.count(situation.site))),
        closed=closed,
    )


def _latest_returns(situation: Situation) -> list[bool]:
    """For the last four views, latest first: did it open a page known from another session?"""
    pages = situation.trail.pages
    rows = situation.db.execute(
        "SELECT value FROM json_each(?) JOIN pages ON pages.id = value WHERE sessions > 1",
        (as_list(pages[-4:]),),
    )
    known = {page for (page,) in rows}
    places = range(len(pages))[:-5:-1]
    return [pages[place] in known and pages.index(pages[place]) == place for place in places]


def _hit_rate(views: list[tuple[Trail, Iterator[int]]], card: Collection[int]) -> float:
    pages, hits = set(card), 0.0
    for trail, places in views:
        soon = [trail.pages[at + 1 : at + 1 + VIEWS_TO_BE_USED] for at in islice(places, 4)]
        hits += sum(not pages.isdisjoint(following) for following in soon) / len(soon)
    return hits / (len(views) + 1)
