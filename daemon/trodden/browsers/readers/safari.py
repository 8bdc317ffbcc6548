"""Safari: `History.db` and `Bookmarks.plist`. It records redirects, but not followed links."""

import plistlib
from collections.abc import Iterator

import msgspec

from trodden.browsers.readers.trail import HOP, IGNORED, PAGE
from trodden.history.records import Bookmark

COLUMNS = {"history_visits.visit_time", "history_visits.title", "history_items.url"}

_SECONDS_FROM_1970_TO_2001 = 978_307_200


def visits_query(columns: set[str]) -> str:
    redirected = "redirect_destination" if "history_visits.redirect_destination" in columns else "0"
    loaded = "load_successful" if "history_visits.load_successful" in columns else "1"
    return f"""
        SELECT history_visits.id, url, title, visit_time AS position, NULL AS source,
            visit_time + {_SECONDS_FROM_1970_TO_2001}.0 AS time, NULL AS parent,
            CASE WHEN {redirected} THEN {HOP} WHEN {loaded} THEN {PAGE} ELSE {IGNORED} END AS role
        FROM history_visits CROSS JOIN history_items ON history_items.id = history_item"""


class _Node(msgspec.Struct):
    url: str | None = msgspec.field(default=None, name="URLString")
    details: dict[str, object] = msgspec.field(default={}, name="URIDictionary")
    children: "list[_Node]" = msgspec.field(default=[], name="Children")


def read_bookmarks(content: bytes) -> list[Bookmark]:
    return list(_bookmarks(msgspec.convert(plistlib.loads(content), _Node)))


def _bookmarks(node: _Node) -> Iterator[Bookmark]:
    if node.url:
        yield Bookmark(node.url, title=str(node.details.get("title", "")))
    for child in node.children:
        yield from _bookmarks(child)
