"""Work out all derived data again from the visits, as after a repair."""

from trodden.history.erasing import LEARNED_TABLES
from trodden.history.long_rules import drop_long_rules
from trodden.history.session_index import relearn
from trodden.history.titles import reindex_title
from trodden.pages.identity import site_of
from trodden.storage.database import Database, writing

_REFERENCES = {
    "visits": ("page",),
    "links": ("page", "target"),
    "dismissals": ("page", "shown_on"),
}


def rebuild(db: Database) -> None:
    with writing(db):
        _drop_dangling(db)
        for table in (*LEARNED_TABLES, "sites"):
            db.execute(f"DELETE FROM {table}")
        drop_long_rules(db)
        db.execute("UPDATE pages SET sessions = 0")
        pages = db.execute("SELECT id, url, title FROM pages").fetchall()
        for page, url, title in pages:
            db.execute("INSERT OR IGNORE INTO sites (name) VALUES (?)", (site_of(url),))
            db.execute(
                "UPDATE pages SET site = (SELECT id FROM sites WHERE name = ?) WHERE id = ?",
                (site_of(url), page),
            )
            reindex_title(db, page, "", title)
        relearn(db, [0], [row[0] for row in pages])


def _drop_dangling(db: Database) -> None:
    lost = "> 0 AND {0} NOT IN (SELECT id FROM pages)"
    for table, columns in _REFERENCES.items():
        for column in columns:
            db.execute(f"DELETE FROM {table} WHERE {column} {lost.format(column)}")
    for column in ("parent", "link"):
        db.execute(f"UPDATE visits SET {column} = NULL WHERE {column} {lost.format(column)}")
