"""Take visits and pages out of the history, with all that was learned from them."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from trodden.history.catalog import count_visits, find_pages
from trodden.history.long_rules import drop_long_rules
from trodden.history.session_index import relearn
from trodden.history.state import count_up, read_state, write_state
from trodden.history.titles import reindex_title
from trodden.pages.identity import pages_named_by
from trodden.pages.patterns import Patterns, plain_word_in
from trodden.storage.database import Database, as_list, settle_scrub

_LISTED = "(SELECT value FROM json_each(?1))"
LEARNED_TABLES = ("sessions", "page_sessions", "site_sessions", "title_words", "forecasts")


class Erased(NamedTuple):
    visits: int
    pages: list[str]
    """Every address that lost a visit or is gone."""


def pages_at(db: Database, urls: Sequence[str]) -> list[int]:
    """The pages with these canonical addresses, and those that wrap one."""
    wanted = set(urls)
    wrapping = (page for page, url in _wrappers(db) if not wanted.isdisjoint(pages_named_by(url)))
    return [*find_pages(db, urls).values(), *wrapping]


def pages_matching(db: Database, texts: Sequence[str]) -> list[int]:
    """The pages that these patterns cover, and those that wrap one."""
    patterns = Patterns(texts)
    if patterns.are_all_sites:
        names = db.execute("SELECT id, name FROM sites")
        sites = as_list(site for site, name in names if f"https://{name}/" in patterns)
        own = _column(db, f"SELECT id FROM pages WHERE site IN {_LISTED}", (sites,))
    else:
        # SQLite narrows a lone pattern down far faster than each address can be tried.
        word = plain_word_in(texts[0]) if len(texts) == 1 else ""
        rows = db.execute("SELECT id, url FROM pages WHERE url LIKE ?", (f"%{word}%",))
        own = [page for page, url in rows if url in patterns]
    return list({*own, *(page for page, url in _wrappers(db) if patterns.reach(url))})


def count_visits_to(db: Database, pages: Iterable[int]) -> int:
    count: int = db.execute(
        f"SELECT count(*) FROM visits WHERE page IN {_LISTED}", (as_list(pages),)
    ).fetchone()[0]
    return count


def latest_visit_to(db: Database, pages: Iterable[int]) -> int:
    query = f"SELECT coalesce(max(at), 0) FROM visits WHERE page IN {_LISTED}"
    latest: int = db.execute(query, (as_list(pages),)).fetchone()[0]
    return latest


def still_visited(db: Database, urls: Iterable[str]) -> set[str]:
    query = f"SELECT url FROM pages WHERE url IN {_LISTED} AND frecency IS NOT NULL"
    return set(_column(db, query, (as_list(urls),)))


def erase_pages(db: Database, pages: Iterable[int]) -> Erased:
    listed = (as_list(pages),)
    mentioned = _column(db, f"DELETE FROM links WHERE page IN {_LISTED} RETURNING target", listed)
    db.execute(
        f"DELETE FROM forecasts WHERE site IN (SELECT site FROM pages WHERE id IN {_LISTED})",
        listed,
    )
    db.execute(f"DELETE FROM links WHERE target IN {_LISTED}", listed)
    db.execute(f"DELETE FROM dismissals WHERE page IN {_LISTED} OR shown_on IN {_LISTED}", listed)
    gone = db.execute(
        f"DELETE FROM visits WHERE page IN {_LISTED} RETURNING at, parent, link", listed
    ).fetchall()
    orphaned = _column(
        db, f"UPDATE visits SET parent = NULL WHERE parent IN {_LISTED} RETURNING at", listed
    )
    db.execute(f"UPDATE visits SET link = NULL WHERE link IN {_LISTED}", listed)
    relearn(db, [row[0] for row in gone] + orphaned, ())
    urls = _delete_pages(db, f"id IN {_LISTED}", listed)
    _sweep(db, mentioned + [page for row in gone for page in row[1:] if page])
    if urls:
        _note_erasure(db)
    return Erased(len(gone), urls)


def erase_period(db: Database, since: int, until: int) -> Erased:
    """Erase the visits from `since` up to `until`, and the pages that were seen only then."""
    period = (since, until - 1)
    gone = db.execute(
        "DELETE FROM visits WHERE at BETWEEN ? AND ? RETURNING at, page, parent, link", period
    ).fetchall()
    db.execute("DELETE FROM dismissals WHERE at BETWEEN ? AND ?", period)
    db.execute("DELETE FROM forecasts WHERE at BETWEEN ? AND ?", period)
    if not gone:
        return Erased(0, [])
    pages = {row[1] for row in gone}
    relearn(db, [row[0] for row in gone], pages)
    listed = (as_list(pages),)
    urls = _column(db, f"SELECT url FROM pages WHERE id IN {_LISTED}", listed)
    unvisited = (
        f"SELECT id FROM pages WHERE id IN {_LISTED} AND bookmarked IS NULL"
        " AND NOT EXISTS (SELECT 1 FROM visits WHERE page = pages.id)"
    )
    erase_pages(db, _column(db, unvisited, listed))
    _sweep(db, [page for row in gone for page in row[2:] if page])
    _note_erasure(db)
    return Erased(len(gone), urls)


def erase_everything(db: Database) -> Erased:
    erased = Erased(count_visits(db), _column(db, "SELECT url FROM pages", ()))
    for table in ("visits", "links", "dismissals", "pages", "sites", *LEARNED_TABLES):
        db.execute(f"DELETE FROM {table}")
    _note_erasure(db)
    return erased


def scrub_if_owed(db: Database) -> None:
    """Clear erased rows from the file's bytes."""
    settle_scrub(db, "scrub_owed")


def _wrappers(db: Database) -> Iterable[tuple[int, str]]:
    return db.execute("SELECT id, url FROM pages WHERE instr(substr(url, 5), 'http')")


def _sweep(db: Database, pages: Iterable[int]) -> None:
    """Delete those of these pages that were known only through what has been erased."""
    _delete_pages(
        db,
        f"""id IN {_LISTED} AND bookmarked IS NULL
        AND NOT EXISTS (SELECT 1 FROM visits WHERE page = pages.id)
        AND NOT EXISTS (SELECT 1 FROM visits WHERE parent = pages.id)
        AND NOT EXISTS (SELECT 1 FROM visits WHERE link = pages.id)
        AND NOT EXISTS (SELECT 1 FROM links WHERE page = pages.id)
        AND NOT EXISTS (SELECT 1 FROM links WHERE target = pages.id)""",
        (as_list(set(pages)),),
    )


def _delete_pages(db: Database, condition: str, listed: tuple[str]) -> list[str]:
    rows = db.execute(
        f"DELETE FROM pages WHERE {condition} RETURNING id, url, title, site", listed
    ).fetchall()
    for page, _, title, _ in rows:
        reindex_title(db, page, title, "")
    db.execute(
        f"DELETE FROM sites WHERE id IN {_LISTED}"
        " AND NOT EXISTS (SELECT 1 FROM pages WHERE site = sites.id)",
        (as_list({row[3] for row in rows}),),
    )
    return [row[1] for row in rows]


def _note_erasure(db: Database) -> None:
    drop_long_rules(db)
    count_up(db, "changes")
    count_up(db, "erasures")
    write_state(db, "scrub_owed", read_state(db, "erasures"))


def _column(db: Database, query: str, parameters: tuple[str, ...]) -> list[Any]:
    return [value for (value,) in db.execute(query, parameters)]
