"""The rules that fire in a situation, counted on the spot from the sessions that bear on it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import filterfalse, islice

from trodden.history.suggestions.situation import Situation
from trodden.history.trail import Trail

Scores = dict[int, float]

OPENING_PAGES = 20

_FADING = 0.85  # what a session counts, relative to the next more recent one
_VIEWS_PER_SESSION = 6
_PAGES_AHEAD = 5
_EARLIER_PAGES = 5
_SESSIONS_PER_EARLIER_PAGE = 6
_SESSIONS_PER_SIBLING = 2


class Associations:
    """Each `Counter` counts sessions, and each `Scores` holds confidences from 0 to 1, by page."""

    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        page, sessions = situation.page, situation.with_page

        self.together: Counter[int] = Counter()
        """The pair rules: sessions that hold both this page and the other."""
        for trail in sessions:
            self.together.update(trail.distinct)

        steps = [trail.steps_from(page) for trail in sessions]
        self.steps = Counter(step for taken in steps for step in taken)
        """Opened by a link on this page."""
        self.lately_stepped = _faded([dict.fromkeys(taken, 1) for taken in steps])

        ahead = [self._ahead(trail, page) for trail in sessions]
        self.next = Counter(other for near in ahead for other in near if near[other] == 1)
        """The first page opened after this one, passing over those that are open by now."""
        self.soon_after = _faded(ahead)

        previous, *before = situation.earlier_pages[:_EARLIER_PAGES] or [-1]
        self.after_previous = self._after([previous], _SESSIONS_PER_EARLIER_PAGE)
        self.after_earlier = self._after(before, _SESSIONS_PER_EARLIER_PAGE)

        on_site = situation.with_site
        self.with_site = _faded([dict.fromkeys(trail.distinct, 1) for trail in on_site])
        self.next_sites = _faded([self._sites_after(trail) for trail in on_site])
        """By site, not by page."""
        siblings = [] if sessions else situation.siblings()
        self.after_section = self._after(siblings, _SESSIONS_PER_SIBLING)

        self.session_openers = _faded(
            [dict(self._unopened(t.in_order[:OPENING_PAGES])) for t in situation.latest]
        )

    def _after(self, pages: Sequence[int], sessions_each: int) -> Scores:
        """What soon followed any of these pages, the first of them counting most."""
        holding = self._situation.sessions_holding
        each = [
            _faded([self._ahead(trail, page) for trail in holding(page, sessions_each)])
            for page in pages
        ]
        return each[0] if len(each) == 1 else _faded(each)

    def _ahead(self, trail: Trail, page: int) -> Scores:
        """The pages that a past session opened after a page: 1 for the first, 1/2 for the next."""
        near: Scores = {}
        for place in islice(trail.views_of(page), _VIEWS_PER_SESSION):
            for other, nearness in self._unopened(trail.opened_after(place)):
                if nearness > near.get(other, 0):
                    near[other] = nearness
        return near

    def _unopened(self, pages: Sequence[int]) -> Iterator[tuple[int, float]]:
        fresh = islice(filterfalse(self._situation.opened.__contains__, pages), _PAGES_AHEAD)
        return ((page, 1 / rank) for rank, page in enumerate(fresh, 1))

    def _sites_after(self, trail: Trail) -> Scores:
        site, sites = self._situation.site, trail.sites
        following = (sites[place + 1] for place in trail.views_on(site) if place + 1 < len(sites))
        return {other: 1 for other in following if other != site}


def _faded(observations: Sequence[Scores]) -> Scores:
    """A mean in which earlier entries count more, and one empty entry doubts a short record."""
    total = 1 + sum(_FADING**age for age in range(len(observations)))
    mean: Scores = defaultdict(float)
    for age, observation in enumerate(observations):
        weight = _FADING**age / total
        for key, value in observation.items():
            mean[key] += weight * value
    return mean
