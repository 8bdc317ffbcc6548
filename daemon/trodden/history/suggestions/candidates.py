"""The bounded set of pages that are worth scoring, with what is stored about each."""

from collections.abc import Iterable, Mapping
from itertools import filterfalse, islice
from typing import NamedTuple

from trodden.history.suggestions.associations import Associations
from trodden.history.suggestions.situation import Situation
from trodden.history.summaries import HABIT, Habit
from trodden.storage.database import as_list

_PER_RULE = 10
_OVERALL = 30
_ON_THIS_SITE = 25
_OTHER_SITES = 5
_PER_OTHER_SITE = 3


class Candidate(NamedTuple):
    page: int
    url: str
    title: str
    bookmarked: bool
    sessions: int
    last: int | None
    site: int
    site_sessions: int
    site_revisits: float
    """The share of its site's pages that the person came back to."""
    dismissals: int
    habit: Habit


def gather_candidates(
    situation: Situation, rules: Associations, similar: Mapping[int, float]
) -> list[Candidate]:
    pages = set(most_frecent(situation, _OVERALL))
    pages.update(most_frecent(situation, _ON_THIS_SITE, situation.site))
    likely_sites = _best(rules.next_sites, _OTHER_SITES, rules.next_sites)
    for site in {*likely_sites, *situation.earlier_sites[:_OTHER_SITES]}:
        pages.update(most_frecent(situation, _PER_OTHER_SITE, site))
    for scores in (
        rules.together,
        rules.lately_stepped,
        rules.next,
        rules.soon_after,
        rules.after_previous,
        rules.after_earlier,
        rules.with_site,
        rules.after_section,
        rules.session_openers,
        similar,
    ):
        pages.update(_best(scores, _PER_RULE, scores.keys() - situation.opened))
    return _load(situation, pages)


def most_frecent(situation: Situation, count: int, site: int | None = None) -> list[int]:
    """The pages that rank highest by frecency and are not yet opened in this session."""
    rows = situation.db.execute(
        f"SELECT id FROM pages WHERE frecency IS NOT NULL {'AND site = ?' if site else ''}"
        " ORDER BY frecency DESC",
        (site,) if site else (),
    )
    pages = (page for (page,) in rows)
    return list(islice(filterfalse(situation.opened.__contains__, pages), count))


def _best(scores: Mapping[int, float], count: int, among: Iterable[int]) -> list[int]:
    return sorted(among, key=scores.__getitem__, reverse=True)[:count]


def _load(situation: Situation, pages: set[int]) -> list[Candidate]:
    rows = situation.db.execute(
        """
        SELECT pages.id, url, title, bookmarked IS NOT NULL, pages.sessions, last,
            site, sites.sessions, revisited / (seen + 1.0),
            (SELECT count(*) FROM dismissals WHERE page = pages.id), habit
        FROM json_each(?) JOIN pages ON pages.id = value JOIN sites ON sites.id = site
        WHERE frecency IS NOT NULL
            AND NOT EXISTS (SELECT 1 FROM dismissals WHERE page = pages.id AND shown_on = ?)
        """,
        (as_list(sorted(pages, reverse=True)), situation.page),
    )
    return [
        Candidate._make((*row, Habit._make(HABIT.unpack(habit)) if habit else Habit()))
        for *row, habit in rows
    ]
