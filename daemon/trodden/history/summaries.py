"""A few numbers that sum up when a page is used, so that ranking reads one row a candidate."""

import math
import struct
from collections.abc import Iterable
from typing import NamedTuple

from trodden.history.schema import DAY
from trodden.storage.database import Database

_SESSIONS_SUMMED = 64
_FRECENCY_SAMPLE = 10
_FRECENCY_HALF_LIFE = 30 * DAY


class Habit(NamedTuple):
    """Sums over a page's latest sessions, as of its last visit."""

    week_heat: float = 0
    """Sessions, each counting half for every week of its age."""
    clock_x: float = 0
    """The mean of the sessions' times of day, as points on a circle."""
    clock_y: float = 0
    entry_share: float = 0
    """How often the page was the way into its site."""
    rhythm: float = 0
    """The usual number of days between two sessions that hold the page."""


HABIT = struct.Struct(f"<{len(Habit._fields)}f")


def clock_angle(at: int) -> float:
    return math.tau * (at % DAY) / DAY


def summarize_pages(db: Database, pages: Iterable[int]) -> None:
    rows = [(*_summary(db, page), page) for page in sorted(pages)]
    # A bookmark that was never opened ranks as if opened once, when it was made.
    db.executemany(
        f"UPDATE pages SET last = ?,"
        f" frecency = coalesce(?, bookmarked * 1.0 / {_FRECENCY_HALF_LIFE}),"
        " habit = ? WHERE id = ?",
        rows,
    )


def frecency(count: int, latest: list[int]) -> float:
    """Firefox's formula: the count times the mean decayed weight of the latest, as a logarithm.

    Unlike the score itself, this orders pages in the same way at any later time.
    """
    sample = latest[:_FRECENCY_SAMPLE]
    weight = sum(2 ** ((at - sample[0]) / _FRECENCY_HALF_LIFE) for at in sample) / len(sample)
    return sample[0] / _FRECENCY_HALF_LIFE + math.log2(count * weight)


def _summary(db: Database, page: int) -> tuple[int | None, float | None, bytes | None]:
    sessions = db.execute(
        "SELECT session, entered, (SELECT max(at) FROM visits WHERE page = ?1 AND hop = 0)"
        " FROM page_sessions WHERE page = ?1 ORDER BY session DESC LIMIT ?2",
        (page, _SESSIONS_SUMMED),
    ).fetchall()
    if not sessions:
        return None, None, None
    last, count = sessions[0][2], len(sessions)
    starts = [row[0] for row in sessions]
    week = x = y = entries = 0.0
    for start, entered, _ in sessions:
        days, angle = (starts[0] - start) / DAY, clock_angle(start)
        week += 2 ** (-days / 7)
        x += math.cos(angle)
        y += math.sin(angle)
        entries += entered
    rhythm = (starts[0] - starts[-1]) / DAY / max(count - 1, 1)
    habit = HABIT.pack(week, x / count, y / count, entries / count, rhythm)
    return last, frecency(count, starts), habit
