"""The suggestions for a page, or for a blank tab."""

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from trodden.history.catalog import Page, shown
from trodden.history.schema import microseconds
from trodden.history.suggestions import forecasts
from trodden.history.suggestions.cards import (
    LEAST_CHANCE,
    CardSignals,
    card_signals,
    may_show_unasked,
    pages_for_card,
)
from trodden.history.suggestions.reasons import reason
from trodden.history.suggestions.signals import Evidence, Signals
from trodden.history.suggestions.situation import Situation
from trodden.pages.actions import acts_when_opened
from trodden.pages.identity import canonical
from trodden.ranking.blend import Blend
from trodden.settings import Settings
from trodden.storage.database import Database, reading

TOP = 5
RANKING_WEIGHTS = Path(__file__).with_name("ranking.json")
CARD_WEIGHTS = Path(__file__).with_name("card.json")

_canonical_tab = lru_cache(maxsize=1024)(canonical)  # the same tabs come with every visit


class Suggestion(Page):
    reason: str
    card: bool


class Suggestions(NamedTuple):
    suggestions: list[Suggestion]
    confident: bool


class Query(NamedTuple):
    """Addresses are as the browser has them."""

    url: str | None
    time: float
    title: str = ""
    open: Iterable[str] = ()
    for_card: bool = False


@cache
def ranking_blend() -> Blend:
    return Blend.load(RANKING_WEIGHTS, Signals._fields)


@cache
def card_blend() -> Blend:
    return Blend.load(CARD_WEIGHTS, CardSignals._fields)


def suggest(db: Database, query: Query, settings: Settings) -> Suggestions:
    page = canonical(query.url) if query.url else None
    in_tabs = set(map(_canonical_tab, query.open))
    with reading(db):
        evidence = Evidence(Situation(db, page, microseconds(query.time), query.title))
        rows = evidence.rows()
        scores = _rank_allowed(evidence, rows, in_tabs, settings)
    wanted = query.for_card and page and settings.allows_card(page, query.time)
    card = _card(evidence, scores, rows, LEAST_CHANCE[settings.cards]) if wanted else []
    best = [other for other in scores if not card or may_show_unasked(evidence, other)][:TOP]
    return Suggestions(
        [
            Suggestion(
                **shown(evidence.candidates[other].url, evidence.candidates[other].title),
                reason=reason(ranking_blend(), evidence, other, rows[other]),
                card=other in card,
            )
            for other in best
        ],
        confident=bool(card),
    )


def is_suggestable(url: str, in_tabs: set[str | None], settings: Settings) -> bool:
    return url not in in_tabs and settings.suggests(url) and not acts_when_opened(url)


def _card(
    evidence: Evidence, scores: Mapping[int, float], rows: Mapping[int, Signals], least: float
) -> list[int]:
    """The pages of the card, or none if it is not likely enough to be used."""
    situation, card = evidence.situation, pages_for_card(evidence, scores)
    chance = card_blend().chance(card_signals(situation, card, scores, rows)) if card else 0
    if chance < forecasts.WORTH_NOTING:
        return []
    outcomes = forecasts.outcomes_on_site(situation)
    forecasts.note_forecast(situation.db, situation.site, situation.now, chance, card)
    return card if forecasts.corrected(chance, outcomes) >= least else []


def _rank_allowed(
    evidence: Evidence, rows: Mapping[int, Signals], in_tabs: set[str | None], settings: Settings
) -> dict[int, float]:
    """Rank first and check the few that are left, since checking an address is the dearer step."""
    rows, allowed = dict(rows), set[int]()
    while unchecked := (scores := ranking_blend().rank(rows)).keys() - allowed:
        allowed |= {
            p for p in unchecked if is_suggestable(evidence.candidates[p].url, in_tabs, settings)
        }
        if unchecked <= allowed:
            break
        for page in unchecked - allowed:
            del rows[page]
    return scores
