"""The two studies of Kazienko and Pilarczyk, on the owner's own logs.

Links are judged on a first period and checked against the clicks of a second. Then PR and NR are
compared between the two periods, for each rule length.
"""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from typing import get_args

import msgspec
import numpy as np
from msgspec.structs import replace

from trodden.errors import TroddenError
from trodden.mining.kernel.layout import Ints
from trodden.mining.miner import mine
from trodden.mining.scores import scored_pairs
from trodden.mining.sessions import Sessions
from trodden.mining.thresholds import LONGEST_RULE, Thresholds
from trodden.progress import Advance, quietly
from trodden.sites.analysis.outlook import Outlook
from trodden.sites.analysis.rebuild import preview, stored_sessions
from trodden.sites.analysis.stored import Analysis
from trodden.sites.link_table import KnownLink, known_links
from trodden.sites.store import open_site
from trodden.storage.database import reading
from trodden.verdicts.judge import Color, Judge, Method

Vector = dict[tuple[int, int], float]
_DAY = 86400


class Check(msgspec.Struct):
    method: Method
    color: Color | None
    links: int
    used: int
    """How many of them were used in the second period."""


class Stability(msgspec.Struct):
    """Extended Jaccard coefficients; None if neither period has such a value."""

    length: int
    pr: float | None
    nr: float | None


class Study(msgspec.Struct):
    split: date
    checks: list[Check]
    stability: list[Stability]


def validate_site(address: str, split: date | None, used: int, advance: Advance = quietly) -> Study:
    """`split` is the second period's first day, and `used` the clicks that a link needs in it."""
    with open_site(address) as site, reading(site.db):
        split = _checked_split(Analysis(site), split)
        whole = site.settings
        preview(site, replace(whole, until=split - timedelta(days=1)))
        first, first_sessions = Analysis(site), stored_sessions(site)
        links = list(known_links(first, first.pages()))
        judges = [first.judge(method) for method in get_args(Method)]
        advance(1, LONGEST_RULE + 1)

        preview(site, replace(whole, since=split))
        checks = list(_checks(links, judges, Analysis(site), used))
        periods = first_sessions, stored_sessions(site)

    linked = np.array([(link.source.id, link.target.id) for link in links], np.int32).reshape(-1, 2)
    stability = []
    for length in range(2, LONGEST_RULE + 1):
        advance(length, LONGEST_RULE + 1)
        thresholds = replace(whole, max_length=length)
        earlier, later = (_vectors(sessions, linked, thresholds) for sessions in periods)
        if not (earlier and later):
            break
        stability.append(Stability(length, *map(extended_jaccard, earlier, later)))
    return Study(split, checks, stability)


def extended_jaccard(x: Vector, y: Vector) -> float | None:
    product = sum(value * y.get(pair, 0) for pair, value in x.items())
    squares = sum(value**2 for vector in (x, y) for value in vector.values())
    return product / (squares - product) if squares else None


def _checked_split(analysis: Analysis, split: date | None) -> date:
    """By default, the midnight that comes closest to halving the views."""
    views = (view.time for page in analysis.pages() for view in Outlook(analysis, page).view_times)
    by_day = Counter(time // _DAY for time in views)
    if len(by_day) < 2:
        raise TroddenError("Validating takes page views on two days at least. Import more logs.")
    numbers = sorted(by_day)
    days = [datetime.fromtimestamp(number * _DAY, UTC).date() for number in numbers]
    if split is None:
        before = np.cumsum([by_day[number] for number in numbers[:-1]])
        return days[1 + int(abs(before - by_day.total() / 2).argmin())]
    if not days[0] < split <= days[-1]:
        raise TroddenError(f"The views run from {days[0]} to {days[-1]}: split in between.")
    return split


def _checks(
    links: list[KnownLink], judges: list[Judge], second: Analysis, used: int
) -> Iterator[Check]:
    later = {
        (link.source.id, link.written): link.evidence.clicks
        for link in known_links(second, second.pages())
    }
    is_used = [later.get((link.source.id, link.written), 0) >= used for link in links]
    for judge in judges:
        found = Counter(zip((judge(link.evidence).color for link in links), is_used, strict=True))
        for color in (*get_args(Color), None):
            if total := found[color, True] + found[color, False]:
                yield Check(judge.method, color, total, found[color, True])


def _vectors(
    sessions: Sessions[int], linked: Ints, thresholds: Thresholds
) -> tuple[Vector, Vector] | None:
    """Each pair's PR and NR, or None if rules of this length would be too much work."""
    links = linked[(linked < len(sessions.names)).all(axis=1)]
    mined = mine(sessions, thresholds, links=links)
    if mined.thresholds.max_length < thresholds.max_length:
        return None
    pr: Vector = {}
    nr: Vector = {}
    for a, b, score in scored_pairs(mined, links):
        for vector, value in ((pr, score.pr), (nr, score.nr)):
            if value is not None:
                vector[a, b] = value
    return pr, nr
