"""Of the hub's suggestions, keep those that are really new to this member."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from trodden.history.catalog import Page, shown
from trodden.history.forgotten import Forgotten
from trodden.history.suggestions.cards import LEAST_CHANCE
from trodden.history.suggestions.suggesting import TOP, is_suggestable
from trodden.hub.messages import Suggestion
from trodden.pages.identity import canonical, site_of
from trodden.pages.secrets import safe_title
from trodden.settings import Settings
from trodden.storage.database import Database


class NewPage(Page):
    reason: str


class News(NamedTuple):
    suggestions: list[NewPage]
    confident: bool


def new_to_member(
    history: Database, offered: Iterable[Suggestion], page: str | None, settings: Settings
) -> News:
    """The hub is someone else's program, so its addresses and words are checked like any input."""
    kept: dict[str, Suggestion] = {}
    for each in offered:
        url = canonical(each.url)
        if url and is_suggestable(url, {page}, settings) and not _is_known(history, url):
            kept.setdefault(url, each)
        if len(kept) == TOP:
            break
    confident = (
        page is not None
        and settings.allows_card(page, time.time())
        and sum(each.chance for url, each in kept.items() if site_of(url) == site_of(page))
        >= LEAST_CHANCE[settings.cards]
    )
    pages = [
        NewPage(**shown(url, safe_title(each.title)), reason=safe_title(each.reason))
        for url, each in kept.items()
    ]
    return News(pages, confident)


def _is_known(history: Database, url: str) -> bool:
    """Read, bookmarked, turned down or forgotten. One that was only seen as a link is new."""
    return Forgotten(history).covers_page(url, 0) or bool(
        history.execute(
            """
            SELECT 1 FROM pages WHERE url = ? AND (
                bookmarked IS NOT NULL
                OR EXISTS (SELECT 1 FROM visits WHERE page = pages.id)
                OR EXISTS (SELECT 1 FROM visits WHERE parent = pages.id)
                OR EXISTS (SELECT 1 FROM visits WHERE link = pages.id)
                OR EXISTS (SELECT 1 FROM dismissals WHERE page = pages.id))
            """,
            (url,),
        ).fetchone()
    )
