"""The history database. Times in it are whole microseconds, so that they compare exactly."""

from pathlib import Path

from trodden.folders import data_folder
from trodden.storage.database import Database, Schema, open_database

SECOND = 1_000_000
HOUR = 3600 * SECOND
DAY = 24 * HOUR

SCHEMA = Schema(
    migrations=(
        """
        -- The counts are of sessions, of pages in any, and of pages in several; see the triggers.
        CREATE TABLE sites (
            id INTEGER PRIMARY KEY,
            name TEXT NOT NULL UNIQUE,
            sessions INTEGER NOT NULL DEFAULT 0,
            seen INTEGER NOT NULL DEFAULT 0,
            revisited INTEGER NOT NULL DEFAULT 0
        );

        -- Every address that is known, even if only as a link. `sessions` and the columns after it
        -- sum up the page's use; see summaries.py.
        CREATE TABLE pages (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            url TEXT NOT NULL UNIQUE,
            site INTEGER NOT NULL,
            title TEXT NOT NULL DEFAULT '',
            bookmarked INTEGER,
            sessions INTEGER NOT NULL DEFAULT 0,
            last INTEGER,
            frecency REAL,
            habit BLOB
        );
        CREATE INDEX pages_by_site ON pages (site, frecency);
        CREATE INDEX pages_by_frecency ON pages (frecency) WHERE frecency IS NOT NULL;
        CREATE INDEX pages_by_last ON pages (last) WHERE last IS NOT NULL;

        -- `captured` is the time by the extension and `logged` by the browser's own history; a
        -- visit that both reported has both. `at` is the first of them, nudged to be unique.
        CREATE TABLE visits (
            at INTEGER PRIMARY KEY,
            page INTEGER NOT NULL,
            parent INTEGER,
            link INTEGER,
            hop INTEGER NOT NULL,
            captured INTEGER,
            logged INTEGER,
            uid INTEGER,
            tab INTEGER
        );
        CREATE INDEX visits_by_page ON visits (page, hop);
        CREATE INDEX visits_by_parent ON visits (parent, page, link, hop)
            WHERE parent IS NOT NULL;
        CREATE INDEX visits_by_link ON visits (link) WHERE link IS NOT NULL;
        CREATE UNIQUE INDEX visits_by_uid ON visits (uid) WHERE uid IS NOT NULL;

        CREATE TABLE links (
            page INTEGER, target INTEGER, first_seen INTEGER NOT NULL, PRIMARY KEY (page, target)
        ) WITHOUT ROWID;
        CREATE INDEX links_by_target ON links (target);

        -- `page` was turned down on `shown_on`. 0 stands for the whole card, or for no page.
        CREATE TABLE dismissals (
            page INTEGER, shown_on INTEGER, at INTEGER, PRIMARY KEY (page, shown_on, at)
        ) WITHOUT ROWID;

        -- What must not come back: a period if `hash` is 0, else the keyed hash of a site or page
        -- that was forgotten at `since`, with visits up to `until`.
        CREATE TABLE forgotten (
            hash INTEGER, since INTEGER, until INTEGER, PRIMARY KEY (hash, since, until)
        ) WITHOUT ROWID;

        CREATE TABLE state (name TEXT PRIMARY KEY, value) WITHOUT ROWID;
        INSERT INTO state VALUES ('key', randomblob(32));

        -- The rest is derived, and can be rebuilt from the tables above.

        CREATE TABLE sessions (
            start INTEGER PRIMARY KEY,
            end INTEGER NOT NULL,
            size INTEGER NOT NULL,
            trail BLOB NOT NULL
        );
        CREATE INDEX sessions_by_size ON sessions (size);
        CREATE TABLE page_sessions (
            page INTEGER, session INTEGER, entered INTEGER NOT NULL, PRIMARY KEY (page, session)
        ) WITHOUT ROWID;
        CREATE TABLE site_sessions (
            site INTEGER, session INTEGER, PRIMARY KEY (site, session)
        ) WITHOUT ROWID;
        CREATE TABLE title_words (word TEXT, page INTEGER, PRIMARY KEY (word, page)) WITHOUT ROWID;
        CREATE TABLE long_rules (page INTEGER PRIMARY KEY, tallies BLOB NOT NULL);
        CREATE TABLE page_groups (sessions INTEGER NOT NULL, pages TEXT NOT NULL);

        -- The latest cards that were or might have been shown. They can be lost without harm.
        CREATE TABLE forecasts (
            site INTEGER, at INTEGER, chance REAL NOT NULL, pages TEXT NOT NULL,
            PRIMARY KEY (site, at)
        ) WITHOUT ROWID;

        CREATE TRIGGER site_joined AFTER INSERT ON site_sessions BEGIN
            UPDATE sites SET sessions = sessions + 1 WHERE id = new.site;
        END;
        CREATE TRIGGER site_left AFTER DELETE ON site_sessions BEGIN
            UPDATE sites SET sessions = sessions - 1 WHERE id = old.site;
        END;
        CREATE TRIGGER page_counted AFTER UPDATE OF sessions ON pages
        WHEN min(old.sessions, new.sessions) < 2 BEGIN
            UPDATE sites SET
                seen = seen + (new.sessions > 0) - (old.sessions > 0),
                revisited = revisited + (new.sessions > 1) - (old.sessions > 1)
            WHERE id = new.site;
        END;
        """,
    )
)


def history_path() -> Path:
    return data_folder() / "history.sqlite"


def open_history() -> Database:
    return open_database(history_path(), SCHEMA)


def microseconds(seconds: float) -> int:
    return round(seconds * SECOND)
