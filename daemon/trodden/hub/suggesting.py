"""The hub's answer: pages that others have read and this member has not."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from trodden.hub.long_sets import LongSets
from trodden.hub.messages import Method, Suggestion
from trodden.hub.schema import MIN_READERS
from trodden.hub.signals import CAUSES, Signals, gather_signals
from trodden.hub.situation import Situation
from trodden.hub.surflen import rank_as_surflen
from trodden.pages.actions import acts_when_opened
from trodden.ranking.blend import Blend
from trodden.storage.database import Database, reading

WEIGHTS = Path(__file__).with_name("ranking.json")

_REASONS = {
    "steps": "on your team's way on from this page",
    "steps_back": "on your team's way to this page",
    "pairs": "read along with this page in your team",
    "sets": "goes with pages that you have read",
    "neighbours": "read by colleagues who read what you do",
}


def suggest(
    db: Database, member: int, url: str | None, long_sets: LongSets, method: Method, limit: int
) -> list[Suggestion]:
    """For a canonical address, or with None for the start of a day."""
    with reading(db):
        situation = Situation(db, member, url, long_sets)
        causes: dict[int, str] = {}
        for page, cause in _RANKERS[method](situation, limit):
            if not acts_when_opened(situation.candidates[page].url):
                causes.setdefault(page, cause)
            if len(causes) == limit:
                break
        return [_described(situation, page, cause) for page, cause in causes.items()]


@cache
def _blend() -> Blend:
    return Blend.load(WEIGHTS, Signals._fields)


def _rank_by_blend(situation: Situation, wanted: int) -> Iterator[tuple[int, str]]:
    rows, blend = gather_signals(situation, wanted), _blend()
    while rows:
        for page in blend.rank(rows):
            row = rows.pop(page)
            present = {
                c: names for c, names in CAUSES.items() if any(getattr(row, n) for n in names)
            }
            yield page, blend.main_cause(row, present)


def _described(situation: Situation, page: int, cause: str) -> Suggestion:
    url, readers = situation.candidates[page]
    title, steps, readers_here = situation.db.execute(
        """
        SELECT
            (SELECT title FROM titles WHERE page = :page AND members >= :least
                ORDER BY members DESC LIMIT 1),
            (SELECT members FROM step_counts
                WHERE source = :here AND target = :page AND members >= :least),
            (SELECT readers FROM pages WHERE id = :here)
        """,
        {"page": page, "here": situation.page, "least": MIN_READERS},
    ).fetchone()
    if cause == "steps" and steps:
        reason = f"{steps:,} colleagues went there from this page"
    elif cause == "pairs" and not situation.page:
        reason = _REASONS["sets"]
    elif cause == "readers" or not situation.basket:
        reason = f"read by {readers:,} colleagues"
    else:
        reason = _REASONS[cause]
    chance = round(steps / max(readers_here, steps + 1), 2) if steps else 0.0
    return Suggestion(url, title or "", reason, chance)


_RANKERS: dict[Method, Callable[[Situation, int], Iterator[tuple[int, str]]]] = {
    "blend": _rank_by_blend,
    "surflen": rank_as_surflen,
}
