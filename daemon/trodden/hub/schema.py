"""The hub's database. A member counts once for each page, step and title, however often sent."""

from pathlib import Path

from trodden.errors import TroddenError
from trodden.folders import data_folder
from trodden.storage.database import Database, Schema, open_database

MIN_READERS = 3
"""No page, title or count is shown until this many members stand behind it."""

SCHEMA = Schema(
    migrations=(
        """
        CREATE TABLE state (name TEXT PRIMARY KEY, value) WITHOUT ROWID;
        CREATE TABLE invitations (
            hash BLOB PRIMARY KEY, name TEXT NOT NULL, expires REAL NOT NULL, uses INTEGER NOT NULL
        ) WITHOUT ROWID;

        -- `stored` counts readings and steps.
        CREATE TABLE members (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            token_hash BLOB NOT NULL UNIQUE,
            name TEXT NOT NULL,
            joined REAL NOT NULL,
            stored INTEGER NOT NULL DEFAULT 0
        );
        CREATE TABLE pages (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            fingerprint TEXT NOT NULL UNIQUE,
            url TEXT NOT NULL,
            site TEXT NOT NULL,
            readers INTEGER NOT NULL DEFAULT 0
        );
        CREATE INDEX pages_by_site ON pages (site, readers);
        CREATE INDEX pages_by_readers ON pages (readers);

        -- A `trail` is the pages that led to `page` or `source`, latest first; see page_lists.py.
        CREATE TABLE readings (
            member INTEGER,
            page INTEGER,
            time REAL NOT NULL,
            title TEXT NOT NULL,
            trail BLOB NOT NULL,
            PRIMARY KEY (member, page)
        ) WITHOUT ROWID;
        CREATE INDEX readings_by_page ON readings (page, time);
        CREATE INDEX readings_by_time ON readings (member, time);
        CREATE TABLE steps (
            source INTEGER,
            time REAL,
            member INTEGER,
            target INTEGER,
            trail BLOB NOT NULL,
            PRIMARY KEY (source, time, member, target)
        ) WITHOUT ROWID;
        CREATE UNIQUE INDEX steps_by_member ON steps (member, source, target);

        -- The rest is derived. A basket is SurfLen's transaction: a member's latest pages.
        CREATE TABLE baskets (member INTEGER PRIMARY KEY, time REAL NOT NULL, pages BLOB NOT NULL);
        CREATE INDEX baskets_by_time ON baskets (time);
        CREATE TABLE step_counts (
            source INTEGER, target INTEGER, members INTEGER NOT NULL, PRIMARY KEY (source, target)
        ) WITHOUT ROWID;
        CREATE INDEX step_counts_by_target ON step_counts (target, members);
        CREATE TABLE titles (
            page INTEGER, title TEXT, members INTEGER NOT NULL, PRIMARY KEY (page, title)
        ) WITHOUT ROWID;

        CREATE TRIGGER reading_added AFTER INSERT ON readings BEGIN
            UPDATE pages SET readers = readers + 1 WHERE id = new.page;
            UPDATE members SET stored = stored + 1 WHERE id = new.member;
            INSERT INTO titles SELECT new.page, new.title, 1 WHERE new.title != ''
                ON CONFLICT DO UPDATE SET members = members + 1;
        END;
        CREATE TRIGGER reading_retitled AFTER UPDATE OF title ON readings
        WHEN new.title != old.title BEGIN
            UPDATE titles SET members = members - 1 WHERE page = old.page AND title = old.title;
            INSERT INTO titles VALUES (new.page, new.title, 1)
                ON CONFLICT DO UPDATE SET members = members + 1;
        END;
        CREATE TRIGGER reading_erased AFTER DELETE ON readings BEGIN
            UPDATE pages SET readers = readers - 1 WHERE id = old.page;
            UPDATE members SET stored = stored - 1 WHERE id = old.member;
            UPDATE titles SET members = members - 1 WHERE page = old.page AND title = old.title;
        END;
        CREATE TRIGGER title_unused AFTER UPDATE ON titles WHEN new.members = 0 BEGIN
            DELETE FROM titles WHERE page = new.page AND title = new.title;
        END;
        CREATE TRIGGER step_added AFTER INSERT ON steps BEGIN
            UPDATE members SET stored = stored + 1 WHERE id = new.member;
            INSERT INTO step_counts VALUES (new.source, new.target, 1)
                ON CONFLICT DO UPDATE SET members = members + 1;
        END;
        CREATE TRIGGER step_erased AFTER DELETE ON steps BEGIN
            UPDATE members SET stored = stored - 1 WHERE id = old.member;
            UPDATE step_counts SET members = members - 1
                WHERE source = old.source AND target = old.target;
            DELETE FROM step_counts
                WHERE source = old.source AND target = old.target AND members = 0;
        END;
        """,
    )
)


def hub_path() -> Path:
    return data_folder() / "hub.sqlite"


def open_hub() -> Database:
    db = open_database(hub_path(), SCHEMA)
    # A checkpoint waits for the disk. By default, one answer in a hundred would wait with it.
    db.execute("PRAGMA wal_autocheckpoint = 10000")
    return db


def back_up(db: Database, path: Path) -> None:
    """Write a consistent copy to a new file, while the hub runs."""
    if path.exists():
        raise TroddenError(f"{path} exists already. Name a new file for the backup.")
    path.touch(mode=0o600)
    try:
        db.execute("VACUUM INTO ?", (str(path.absolute()),))
    except BaseException:
        path.unlink()
        raise
