"""The numbers that the ranker blends for each candidate; see docs/methods.md."""

from math import cos, exp, log, log1p, sin, sqrt
from typing import NamedTuple

from trodden.history.schema import DAY
from trodden.history.suggestions.associations import Associations
from trodden.history.suggestions.candidates import Candidate, gather_candidates
from trodden.history.suggestions.situation import Situation
from trodden.history.summaries import clock_angle
from trodden.history.titles import similar_titles

_HALF_HOUR = 1 / 48  # in days; keeps the logarithm of a fresh visit's age finite
_LONG_AGO = 100
_FAMILIAR = 3  # with so many sessions, a page's own rules say more than its title


class Signals(NamedTuple):
    # Rules from this page.
    stepped: float
    came_next: float
    soon_after: float
    together: float
    apart: float
    # Rules from the pages before it.
    after_previous: float
    after_earlier: float
    # Rules from its site and section.
    with_site: float
    next_site: float
    after_section: float
    same_site: float
    latest_on_site: float
    recent_site: float
    # The candidate's place in its own site.
    way_in: float
    way_in_again: float
    share_of_site: float
    site_revisits: float
    # When it is used.
    revisited: float
    recency: float
    week_heat: float
    opens_sessions: float
    time_of_day: float
    due: float
    # Public histories hold none of these, so their weights are set and not fitted.
    similar_title: float
    bookmarked: float
    dismissed: float


class Evidence:
    """All that speaks for or against each candidate in one situation."""

    def __init__(self, situation: Situation) -> None:
        self.situation = situation
        self.rules = Associations(situation)
        unfamiliar = len(situation.with_page) < _FAMILIAR
        db, title = situation.db, situation.title if unfamiliar else ""
        self._similar = similar_titles(db, title, situation.page)
        self.candidates = {
            c.page: c for c in gather_candidates(situation, self.rules, self._similar)
        }
        self._sessions = max(1, db.execute("SELECT count(*) FROM sessions").fetchone()[0])
        self._clock = cos(clock_angle(situation.now)), sin(clock_angle(situation.now))
        self._site_recency = {site: 1 / n for n, site in enumerate(situation.earlier_sites, 1)}
        on_site = [c for c in self.candidates.values() if c.site == situation.site and c.last]
        on_site.sort(key=lambda candidate: -(candidate.last or 0))
        self._page_recency = {c.page: 1 / n for n, c in enumerate(on_site, 1)}

    def rows(self) -> dict[int, Signals]:
        return {page: self._signals(candidate) for page, candidate in self.candidates.items()}

    def _signals(self, candidate: Candidate) -> Signals:
        page, habit, sessions = candidate.page, candidate.habit, candidate.sessions
        situation, rules = self.situation, self.rules
        here, together = len(situation.with_page), rules.together[page]
        same_site = candidate.site == situation.site
        way_in = 0 if same_site else habit.entry_share
        days = max(0, situation.now - (candidate.last or 0)) / DAY
        lateness = log((days + _HALF_HOUR) / (habit.rhythm + _HALF_HOUR))
        on_the_clock = habit.clock_x * self._clock[0] + habit.clock_y * self._clock[1]
        return Signals(
            stepped=sqrt(rules.lately_stepped.get(page, 0)),
            came_next=rules.next[page] / (here + 1),
            soon_after=sqrt(rules.soon_after.get(page, 0)),
            together=together / (min(sessions, 40) + 1),
            apart=sqrt(max(0, here * sessions / self._sessions - together)),
            after_previous=sqrt(rules.after_previous.get(page, 0)),
            after_earlier=sqrt(rules.after_earlier.get(page, 0)),
            with_site=sqrt(rules.with_site.get(page, 0)),
            next_site=sqrt(rules.next_sites.get(candidate.site, 0)) * way_in,
            after_section=sqrt(rules.after_section.get(page, 0)),
            same_site=same_site,
            latest_on_site=self._page_recency.get(page, 0),
            recent_site=self._site_recency.get(candidate.site, 0),
            way_in=way_in,
            way_in_again=way_in if candidate.site in self._site_recency else 0,
            share_of_site=log(max(sessions, 1) / (candidate.site_sessions + 1)),
            site_revisits=candidate.site_revisits if sessions == 1 else 0,
            revisited=sessions > 1,
            recency=max(0, log(_LONG_AGO / (days + _HALF_HOUR))),
            week_heat=log1p(habit.week_heat * 2 ** (-days / 7)),
            opens_sessions=sqrt(rules.session_openers.get(page, 0) / len(situation.opened)),
            time_of_day=on_the_clock * sessions / (sessions + 2),
            due=exp(-(lateness**2) / 2) if sessions > 1 else 0,
            similar_title=self._similar.get(page, 0) ** 2 / (here + 1),
            bookmarked=candidate.bookmarked,
            dismissed=candidate.dismissals,
        )
