"""Simulated browsing on the demo site: one person's history, and a server's access log."""

import random
from collections.abc import Iterator
from datetime import UTC, datetime

from trodden.demo.website import PAGES
from trodden.history.records import Visit

_DAY = 24 * 3600
_HISTORY_DAYS = 90
_LOG_DAYS = 30
_LOG_VISITORS = 750
_CHANCE_OF_LEAVING_EARLY = 0.05
_AGENT = "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0"

# Trails through the site, with their weights. Nearly all end at the shuttle times, yet nobody
# takes the home page's link there: the Link Analyzer calls that overlooked.
_OWN_ROUTINES = {
    "/ /conditions /weather /walks/granite-ridge /shuttle": 8,
    "/ /conditions /walks/fox-hollow-falls /shuttle": 3,
    "/ /weather /walks/heron-lake /shuttle": 4,
    "/ /walks/granite-ridge /kit /maps /shuttle": 3,
    "/huts /permits /shuttle": 4,
    "/kit /maps": 4,
    "/volunteer /shuttle": 3,
}
_VISITORS_ROUTINES = {
    "/ /conditions /weather /walks/granite-ridge /shuttle": 14,
    "/ /conditions /walks/fox-hollow-falls /shuttle": 10,
    "/ /conditions /walks/heron-lake /maps /shuttle": 8,
    "/ /walks/granite-ridge /kit /maps /shuttle": 14,
    "/ /walks/granite-ridge /huts /kit /permits /shuttle": 6,
    "/ /walks/heron-lake /shuttle": 16,
    "/ /walks /walks/heron-lake /maps /shuttle": 12,
    "/ /walks/fox-hollow-falls /kit": 9,
    "/ /weather /safety /kit": 8,
    "/ /huts /kit": 1,
    "/ /permits": 1,
    "/walks/fox-hollow-falls /conditions /weather": 5,
    "/huts /permits /bylaws": 2,
}


def simulate_history(origin: str, now: float) -> list[Visit]:
    """Three months of someone who plans a walk every day."""
    dice = random.Random(1)
    starts = [now - day * _DAY + dice.uniform(-1800, 1800) for day in range(_HISTORY_DAYS, 0, -1)]
    return [visit for start in starts for visit in _trail(origin, _OWN_ROUTINES, start, dice)]


def simulate_log(origin: str, now: float) -> str:
    """A month of visitors in the combined log format, with addresses reserved for examples."""
    dice = random.Random(2)
    views = []
    for visitor in range(_LOG_VISITORS):
        start = now - dice.uniform(1, _LOG_DAYS) * _DAY
        trail = _trail(origin, _VISITORS_ROUTINES, start, dice)
        views += [(f"2001:db8::{visitor + 1:x}", visit) for visit in trail]
    views.sort(key=lambda view: view[1].time)
    return "".join(
        f"{client} - - [{datetime.fromtimestamp(visit.time, UTC):%d/%b/%Y:%H:%M:%S %z}] "
        f'"GET {visit.url.removeprefix(origin)} HTTP/1.1" 200 5120 '
        f'"{visit.parent or "-"}" "{_AGENT}"\n'
        for client, visit in views
    )


def _trail(
    origin: str, routines: dict[str, int], time: float, dice: random.Random
) -> Iterator[Visit]:
    (routine,) = dice.choices(list(routines), list(routines.values()))
    parent = None
    for path in routine.split():
        yield Visit(origin + path, time, PAGES[path].title, parent)
        if dice.random() < _CHANCE_OF_LEAVING_EARLY:
            return
        parent = origin + path
        time += dice.uniform(15, 120)
