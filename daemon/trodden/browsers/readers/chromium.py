"""Chrome, Chromium, Edge, Brave, Vivaldi and Opera: `History` and `Bookmarks`."""

from collections.abc import Iterator

import msgspec

from trodden.browsers.readers.trail import HOP, IGNORED, PAGE
from trodden.history.records import Bookmark

COLUMNS = {"visits.visit_time", "visits.from_visit", "visits.transition", "urls.url", "urls.title"}

_MICROSECONDS_FROM_1601_TO_1970 = 11_644_473_600_000_000

# A transition's low byte is its kind, and its high bits qualify that.
_LINK, _AUTO_SUBFRAME, _MANUAL_SUBFRAME, _FORM, _KEYWORD_GENERATED = 0, 3, 4, 7, 10
_FORWARD_BACK, _FROM_ADDRESS_BAR = 0x0100_0000, 0x0200_0000
_CHAIN_START, _CHAIN_END, _REDIRECTED = 0x1000_0000, 0x2000_0000, 0xC000_0000

# A page that sends the reader on after longer than this, as a time-out does, was read.
_LONGEST_HOP_MICROSECONDS = 5_000_000


def visits_query(columns: set[str]) -> str:
    def optional(column: str) -> str:
        return column if column in columns else "0"

    source = f"coalesce(nullif(visits.from_visit, 0), {optional('visits.opener_visit')})"
    status = "0"
    if "context_annotations.response_code" in columns:
        status = "(SELECT response_code FROM context_annotations WHERE visit_id = visits.id)"
    return f"""
        SELECT visits.id, urls.url, urls.title, visit_time AS position, {source} AS source,
            (visit_time - {_MICROSECONDS_FROM_1601_TO_1970}) / 1e6 AS time,
            CASE WHEN transition & 0xFF IN ({_LINK}, {_FORM})
                AND NOT transition & {_FORWARD_BACK | _FROM_ADDRESS_BAR | _REDIRECTED}
            THEN coalesce(
                (SELECT page.url FROM visits AS earlier JOIN urls AS page ON page.id = earlier.url
                 WHERE earlier.id = {source}),
                {_page_that_opened_the_tab(columns)})
            END AS parent,
            CASE
                WHEN transition & 0xFF
                    IN ({_AUTO_SUBFRAME}, {_MANUAL_SUBFRAME}, {_KEYWORD_GENERATED}) THEN {IGNORED}
                WHEN transition & {_CHAIN_START | _REDIRECTED} AND NOT transition & {_CHAIN_END}
                    AND {optional("visits.visit_duration")} < {_LONGEST_HOP_MICROSECONDS} THEN {HOP}
                WHEN {optional("urls.hidden")} OR {status} >= 400 THEN {IGNORED}
                ELSE {PAGE}
            END AS role
        FROM visits CROSS JOIN urls ON urls.id = visits.url"""


def _page_that_opened_the_tab(columns: set[str]) -> str:
    """A link with `target=_blank` leaves no source visit, only the address of its page."""
    clues = []
    if {"visits.visited_link_id", "visited_links.top_level_url"} <= columns:
        clues.append("(SELECT top_level_url FROM visited_links WHERE id = visited_link_id)")
    if "visits.external_referrer_url" in columns:
        # A referrer from another site is cut down to its origin, which only looks like a home page.
        clues.append("""
            CASE WHEN external_referrer_url GLOB '*://*/?*'
                OR instr(urls.url, nullif(external_referrer_url, '')) = 1
            THEN external_referrer_url END""")
    if not clues:
        return "NULL"
    # Only a page that the history still shows: not an error page, nor one that the user erased.
    return f"""(SELECT page.url FROM urls AS page
                WHERE page.url = coalesce({", ".join(clues)}, NULL) AND NOT page.hidden)"""


class _Node(msgspec.Struct):
    url: str | None = None
    name: str | None = None
    date_added: int = 0
    children: "list[_Node]" = []


class _BookmarkFile(msgspec.Struct):
    roots: dict[str, _Node | str]  # old versions keep a sync counter among the folders


def read_bookmarks(text: str) -> list[Bookmark]:
    roots = msgspec.json.decode(text, type=_BookmarkFile, strict=False).roots.values()
    return list(_bookmarks([root for root in roots if isinstance(root, _Node)]))


def _bookmarks(nodes: list[_Node]) -> Iterator[Bookmark]:
    for node in nodes:
        if node.url:
            added = max(node.date_added - _MICROSECONDS_FROM_1601_TO_1970, 0) / 1e6
            yield Bookmark(node.url, added, node.name or "")
        yield from _bookmarks(node.children)
