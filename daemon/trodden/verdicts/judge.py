"""The verdict function. docs/verdicts.md explains both methods."""

from typing import Literal, NamedTuple

import msgspec

from trodden.verdicts.classes import Classes, classify
from trodden.verdicts.evidence import PERSON, Evidence, Scale, Usage

Method = Literal["combined", "rules"]
Color = Literal["green", "amber", "red"]

MIN_VIEWS = 10
"""`combined` holds nothing against a link on fewer views."""

_PRIOR_SHAPE = 0.5  # below 1: most links get little, and a few get far more than their share
_NEGLIGIBLE_CLICKS = 0.33
_STRONG_SHARE = 0.25
_VERY_RARE_VIEWS = 100
_UNSEEN_CLICKS = 3  # the rule of three: so many could have been missed by chance
_OVERLOOKED_SHARE = 0.1
_TRIPS_PER_CLICK = 5


class Verdict(NamedTuple):
    color: Color | None
    label: str
    strong: bool = False


class Judge(msgspec.Struct):
    """Call it with a link's evidence."""

    method: Method = "combined"
    scale: Scale = PERSON
    classes: Classes = msgspec.field(default_factory=Classes)

    def __call__(self, link: Evidence) -> Verdict:
        return self._by_rules(link) if self.method == "rules" else self._combined(link)

    def site_wide(self, frame: Usage) -> Verdict:
        """A frame link over all its pages. Rules are about one page, so clicks decide."""
        return self._combined(Evidence(views=frame.views, clicks=frame.clicks))

    def _by_rules(self, link: Evidence) -> Verdict:
        if link.pr is not None and (link.nr is None or link.correlated):
            if found := classify(link.pr, self.classes.positive):
                return Verdict("green", *found)
        elif found := classify(link.nr, self.classes.negative):
            return Verdict("red", *found)
        return Verdict(None, "not evaluated")

    def _combined(self, link: Evidence) -> Verdict:
        if self._is_overlooked(link):
            return Verdict("amber", "overlooked")
        if self._is_followed(link):
            strong = link.clicks >= _STRONG_SHARE * link.views
            return Verdict("green", "very frequently used" if strong else "often used", strong)
        if self._is_left_alone(link):
            strong = link.views >= _VERY_RARE_VIEWS * (link.clicks + 1)
            return Verdict("red", "very rarely used" if strong else "rarely used", strong)
        return Verdict(None, "some use" if link.clicks else "too little evidence")

    def _is_overlooked(self, link: Evidence) -> bool:
        if link.pr is None or link.views < MIN_VIEWS:
            return False
        trips = link.pr * link.views if link.trips is None else link.trips
        needed = max(_OVERLOOKED_SHARE * link.views, _TRIPS_PER_CLICK * max(1, link.clicks))
        return trips >= needed and classify(link.pr, self.classes.positive) is not None

    def _is_followed(self, link: Evidence) -> bool:
        scale = self.scale
        enough = link.clicks >= scale.sure_clicks or _likely_clicks(link) >= scale.follow_clicks
        return enough and link.clicks >= scale.follow_share * link.views

    def _is_left_alone(self, link: Evidence) -> bool:
        if link.views < MIN_VIEWS:
            return False
        if link.clicks:
            return link.clicks + _UNSEEN_CLICKS <= self.scale.follow_share / 4 * link.views
        unpromising = link.expected is not None and _likely_clicks(link) <= _NEGLIGIBLE_CLICKS
        return unpromising or link.views >= self.scale.ignored_views


def _likely_clicks(link: Evidence) -> float:
    """The gamma-Poisson posterior mean of the clicks that as many views again would bring."""
    if link.expected is None:
        return link.clicks
    return (_PRIOR_SHAPE + link.clicks) * link.expected / (_PRIOR_SHAPE + link.expected)
