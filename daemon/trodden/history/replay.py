"""Live a history again in a scratch database, so that nothing can look ahead."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

from trodden.history.catalog import find_page
from trodden.history.recording import store_visits
from trodden.history.records import Visit
from trodden.history.schema import SCHEMA, microseconds
from trodden.history.suggestions.situation import Situation
from trodden.sessions import GAP_SECONDS
from trodden.storage.database import open_in_memory, writing


class Return(NamedTuple):
    """A step to a page that is known from an earlier session and not yet opened in this one."""

    place: int
    """The index of the visit before it, where the page could have been suggested."""
    seconds_away: float


def returns_in(visits: Sequence[Visit]) -> Iterator[Return]:
    last_seen: dict[str, float] = {}
    session_start = previous = -float("inf")
    for place, visit in enumerate(visits):
        if visit.time - previous > GAP_SECONDS:
            session_start = visit.time
        elif last_seen.get(visit.url, session_start) < session_start:
            yield Return(place - 1, visit.time - last_seen[visit.url])
        last_seen[visit.url] = previous = visit.time


def replay(visits: Sequence[Visit], places: Iterable[int]) -> Iterator[Situation]:
    """The situation just after each of these visits, which have canonical addresses."""
    with closing(open_in_memory(SCHEMA)) as db:
        stored = 0
        for place in places:
            with writing(db):
                store_visits(db, visits[stored : place + 1])
            stored = place + 1
            yield Situation(db, visits[place].url, microseconds(visits[place].time))


def page_of(situation: Situation, visit: Visit) -> int | None:
    return find_page(situation.db, visit.url)
