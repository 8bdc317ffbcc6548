"""How well cards have done on each site, to correct the chance that the next one is given.

The shipped weights come from other people. Where this person repeats themselves less, cards fade.
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from trodden.history.session_index import GAP
from trodden.history.suggestions.situation import Situation
from trodden.storage.database import Database, as_list, writing

VIEWS_TO_BE_USED = 5
"""A card is right if one of its pages is opened within so many views."""

WORTH_NOTING = 0.2
"""From this chance on, a card is followed up whether it was shown or not."""

KEPT_PER_SITE = 40
_PRIOR = 3  # the shipped weights count like a dozen cards


class Outcome(NamedTuple):
    chance: float
    used: bool


def corrected(chance: float, outcomes: Iterable[Outcome]) -> float:
    """One Newton step on the log-odds, toward what the outcomes bear out."""
    surprise, information = 0.0, float(_PRIOR)
    for expected, used in outcomes:
        surprise += used - expected
        information += expected * (1 - expected)
    return chance / (chance + (1 - chance) * math.exp(-surprise / information))


def outcomes_on_site(situation: Situation) -> list[Outcome]:
    """Of the cards that have had their time."""
    rows = situation.db.execute(
        """
        SELECT chance, (
            SELECT iif(count(*) = :views OR forecasts.at < :now - :gap, total(page IN (
                SELECT value FROM json_each(forecasts.pages))) > 0, NULL)
            FROM (SELECT page FROM visits WHERE at > forecasts.at AND at < forecasts.at + :gap
                AND NOT hop ORDER BY at LIMIT :views)
        ) FROM forecasts WHERE site = :site
        """,
        {"views": VIEWS_TO_BE_USED, "gap": GAP, "now": situation.now, "site": situation.site},
    )
    return [Outcome(chance, bool(used)) for chance, used in rows if used is not None]


def note_forecast(db: Database, site: int, at: int, chance: float, pages: Sequence[int]) -> None:
    with writing(db):
        db.execute(
            "INSERT OR IGNORE INTO forecasts VALUES (?, ?, ?, ?)",
            (site, at, chance, as_list(pages)),
        )
        db.execute(
            "DELETE FROM forecasts WHERE site = ?1 AND at <="
            " (SELECT at FROM forecasts WHERE site = ?1 ORDER BY at DESC LIMIT 1 OFFSET ?2)",
            (site, KEPT_PER_SITE),
        )
