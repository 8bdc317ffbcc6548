"""What a source knows about a link, and how much of it a verdict takes."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import msgspec


class Usage(NamedTuple):
    clicks: int
    views: int


class Evidence(msgspec.Struct):
    """One link from one page. A source leaves out what it cannot tell."""

    views: int = 0
    """Of the page, since the link was first seen on it."""
    clicks: int = 0
    pr: float | None = None
    nr: float | None = None
    correlated: bool = False
    """Whether the two pages' own correlation is positive."""
    trips: int | None = None
    """Sessions that went on from the page to the target, but not by this link."""
    expected: float | None = None
    """The clicks that its target's appeal alone would bring: see `expected_clicks`."""
    frame: Usage | None = None
    """For a link repeated on most pages of its site, its use over all of them."""
    review: str | None = None


class Scale(NamedTuple):
    """What "people follow it" and "left it alone" mean for a source of a given size."""

    follow_clicks: float
    """A followed link is likely to get so many clicks again."""
    sure_clicks: float
    """So many are no luck, however little the target draws elsewhere."""
    follow_share: float
    """It is also taken on at least this share of views."""
    ignored_views: float
    """After so many views without a click, a link is left alone however promising it looked."""

    @classmethod
    def of_crowd(cls, clicks: int) -> Self:
        """A site with few clicks is judged much like one person; a busy one must show more."""
        size = min(1, math.log(max(1, clicks / _FEW_CLICKS), _MANY_CLICKS / _FEW_CLICKS))
        ends = zip(SMALL_CROWD, CROWD, strict=True)
        return cls(*(small ** (1 - size) * large**size for small, large in ends))


PERSON = Scale(follow_clicks=3, sure_clicks=3, follow_share=0.05, ignored_views=20)
SMALL_CROWD = PERSON._replace(follow_share=0.01)
CROWD = Scale(follow_clicks=7.1, sure_clicks=14, follow_share=0.001, ignored_views=500)
_FEW_CLICKS = 500
_MANY_CLICKS = 50_000
_APPEAL_CARRIED_OVER = 0.75  # what draws people on other pages says most about this one, not all


def expected_clicks(clicks: Sequence[int], appeals: Sequence[float]) -> list[float]:
    """One page's clicks, shared out among its links by how well each target draws elsewhere."""
    weights = [appeal**_APPEAL_CARRIED_OVER for appeal in appeals]
    # Half a click more, so that nothing is certain about a page on which nobody has clicked.
    per_weight = (sum(clicks) + 0.5) / (sum(weights) or 1)
    return [weight * per_weight for weight in weights]
