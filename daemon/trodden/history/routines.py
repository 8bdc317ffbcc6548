"""What was learned, as the dashboard and the blank tab show it."""

from collections.abc import Iterable
from typing import Any

from trodden.history.catalog import count_views, count_visits, describe_pages, find_page, shown
from trodden.history.long_rules import page_groups
from trodden.history.schema import SECOND, microseconds
from trodden.history.suggestions.situation import Situation
from trodden.history.suggestions.suggesting import is_suggestable
from trodden.pages.identity import canonical
from trodden.settings import Settings
from trodden.storage.database import Database, reading

_VISITS_FOR_HABITS = 50_000
_HABITS = 12
_LEAST_HABIT = 3
_PATHS = 8


def overview(db: Database, now: float, settings: Settings) -> dict[str, Any]:
    with reading(db):
        pages, sessions, since = db.execute(
            "SELECT (SELECT total(seen) FROM sites), (SELECT count(*) FROM sessions),"
            " (SELECT min(at) FROM visits)"
        ).fetchone()
        return {
            "visits": count_visits(db),
            "pages": int(pages),
            "sessions": sessions,
            "since": None if since is None else since / SECOND,
            "groups": groups_to_open(db, now, (), settings),
            "habits": _habits(db, settings),
        }


def groups_to_open(
    db: Database, now: float, open_tabs: Iterable[str], settings: Settings
) -> list[dict[str, Any]]:
    """SurfLen's `get`: the frequent sets that overlap the latest sessions most."""
    in_tabs = set(map(canonical, open_tabs))
    latest = Situation(db, None, microseconds(now)).latest

    def overlap(group: tuple[int, list[int]]) -> float:
        return sum(len(trail.distinct.intersection(group[1])) ** 2 for trail in latest) / len(
            group[1]
        )

    offered = []
    for sessions, group in sorted(page_groups(db), key=overlap, reverse=True):
        known = describe_pages(db, group).values()
        pages = [page for page in known if is_suggestable(page["url"], in_tabs, settings)]
        if len(pages) > 1:
            offered.append({"pages": pages, "reason": f"opened together {sessions:,} times"})
    return offered


def paths(db: Database, url: str) -> dict[str, Any]:
    """The pages whose links led to this canonical address, and where its own links led."""
    with reading(db):
        page = find_page(db, url) or -1
        return {
            "page": describe_pages(db, [page]).get(page, shown(url, "")),
            "views": count_views(db, page),
            "before": _neighbours(db, "parent", "page", page),
            "after": _neighbours(db, "page", "parent", page),
        }


def _neighbours(db: Database, other: str, this: str, page: int) -> list[dict[str, Any]]:
    times = dict(
        db.execute(
            f"SELECT {other}, count(*) FROM visits WHERE {this} = ? AND parent AND NOT hop"
            " GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ?",
            (page, _PATHS),
        )
    )
    return [{**shown, "times": times[id_]} for id_, shown in describe_pages(db, times).items()]


def _habits(db: Database, settings: Settings) -> list[dict[str, Any]]:
    """The steps most taken in the latest visits, one from each page, out of that page's views."""
    (since,) = db.execute(
        "SELECT min(at) FROM (SELECT at FROM visits ORDER BY at DESC LIMIT ?)",
        (_VISITS_FOR_HABITS,),
    ).fetchone()
    steps = db.execute(
        "SELECT parent, page, max(times) FROM (SELECT parent, page, count(*) AS times FROM visits"
        " WHERE at >= ? AND parent AND NOT hop GROUP BY 1, 2 HAVING times >= ?)"
        " GROUP BY parent ORDER BY 3 DESC LIMIT ?",
        (since, _LEAST_HABIT, 4 * _HABITS),
    ).fetchall()
    pages = describe_pages(db, {page for step in steps for page in step[:2]})
    habits = [
        {
            "from": pages[source],
            "to": pages[target],
            "times": times,
            "of": max(times, count_views(db, source, since)),
        }
        for source, target, times in steps
        if all(is_suggestable(pages[end]["url"], set(), settings) for end in (source, target))
    ]
    return habits[:_HABITS]
