"""The pages that the history knows: their ids, addresses and titles."""

from collections.abc import Iterable
from typing import TypedDict

from trodden.history.titles import reindex_title
from trodden.pages.identity import site_of
from trodden.pages.secrets import safe_title
from trodden.storage.database import Database, as_list


class Page(TypedDict):
    """A page as a person is shown it."""

    url: str
    title: str
    site: str


def find_page(db: Database, url: str | None) -> int | None:
    row = db.execute("SELECT id FROM pages WHERE url = ?", (url,)).fetchone()
    return row[0] if row else None


def find_viewed_page(db: Database, url: str) -> int | None:
    """As opposed to one that is known only as a link, a bookmark or a redirect."""
    row = db.execute("SELECT id FROM pages WHERE url = ? AND last IS NOT NULL", (url,)).fetchone()
    return row[0] if row else None


def find_pages(db: Database, urls: Iterable[str]) -> dict[str, int]:
    return dict(
        db.execute(
            "SELECT url, pages.id FROM json_each(?) JOIN pages ON url = value", (as_list(urls),)
        )
    )


def add_pages(db: Database, urls: Iterable[str]) -> dict[str, int]:
    """The id of each canonical address, adding those that are new."""
    wanted = dict.fromkeys(urls)
    ids = find_pages(db, wanted)
    new = {url: site_of(url) for url in wanted if url not in ids}
    if new:
        sites = [(site,) for site in dict.fromkeys(new.values())]
        db.executemany("INSERT OR IGNORE INTO sites (name) VALUES (?)", sites)
        db.executemany(
            "INSERT INTO pages (url, site) VALUES (?, (SELECT id FROM sites WHERE name = ?))",
            new.items(),
        )
        ids |= find_pages(db, new)
    return ids


def set_title(db: Database, page: int, title: str, at: int | None = None) -> None:
    """Take the title that a page had at some time, unless a later visit has given it one."""
    if not (title := safe_title(title)):
        return
    old, last = db.execute("SELECT title, last FROM pages WHERE id = ?", (page,)).fetchone()
    if title != old and not (old and at is not None and at < (last or 0)):
        db.execute("UPDATE pages SET title = ? WHERE id = ?", (title, page))
        reindex_title(db, page, old, title)


def count_visits(db: Database) -> int:
    count: int = db.execute("SELECT count(*) FROM visits").fetchone()[0]
    return count


def count_views(db: Database, page: int, since: int = 0) -> int:
    """A page's visits, other than as a redirect hop."""
    query = "SELECT count(*) FROM visits WHERE page = ? AND hop = 0 AND at >= ?"
    count: int = db.execute(query, (page, since)).fetchone()[0]
    return count


def describe_pages(db: Database, ids: Iterable[int]) -> dict[int, Page]:
    rows = db.execute(
        "SELECT pages.id, url, title FROM json_each(?) JOIN pages ON pages.id = value",
        (as_list(ids),),
    )
    return {page: shown(url, title) for page, url, title in rows}


def shown(url: str, title: str) -> Page:
    return Page(url=url, title=title, site=site_of(url))
