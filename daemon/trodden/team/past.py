"""What the local history holds of a site: the preview, and then exactly what is sent."""

from typing import NamedTuple, TypedDict

from trodden.history.schema import SECOND
from trodden.hub.messages import Reading
from trodden.settings import Settings
from trodden.storage.database import Database, reading

_OF_SITE = "pages.site = (SELECT id FROM sites WHERE name = ?)"


class PastPage(TypedDict):
    url: str
    title: str
    visits: int
    bookmarked: bool


class Past(NamedTuple):
    site: str
    visits: int
    bookmarks: int
    pages: list[PastPage]
    """Most visited first."""


def preview(history: Database, site: str, settings: Settings) -> Past:
    rows = history.execute(
        f"""
        SELECT url, title, bookmarked IS NOT NULL,
            (SELECT count(*) FROM visits WHERE page = pages.id AND hop = 0) AS visits
        FROM pages WHERE {_OF_SITE} AND (visits OR bookmarked IS NOT NULL) ORDER BY visits DESC, url
        """,
        (site,),
    )
    pages = [
        PastPage(url=url, title=title, visits=visits, bookmarked=bool(bookmarked))
        for url, title, bookmarked, visits in rows
        if settings.records(url)
    ]
    visits = sum(page["visits"] for page in pages)
    return Past(site, visits, sum(page["bookmarked"] for page in pages), pages)


def past_readings(history: Database, site: str, settings: Settings) -> list[Reading]:
    """Oldest first. The hub counts a member's step once, so repeats are left out."""
    with reading(history):
        pages = {page["url"]: page for page in preview(history, site, settings).pages}
        rows = history.execute(
            f"""
            SELECT pages.url, max(at), parents.url
            FROM pages JOIN visits ON page = pages.id AND hop = 0
                LEFT JOIN pages AS parents ON parents.id = parent AND parents.site = pages.site
            WHERE {_OF_SITE} GROUP BY pages.id, parents.id
            UNION ALL SELECT url, bookmarked, NULL FROM pages
            WHERE {_OF_SITE} AND bookmarked IS NOT NULL
            ORDER BY 2
            """,
            (site, site),
        ).fetchall()
    return [
        Reading(url, max(at, 0) / SECOND, pages[url]["title"], parent if parent in pages else None)
        for url, at, parent in rows
        if url in pages
    ]
