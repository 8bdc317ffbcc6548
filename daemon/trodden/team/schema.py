"""The team database. It does not exist until a team is joined."""

from pathlib import Path

from trodden.folders import data_folder
from trodden.storage.database import Database, Schema, open_database

SCHEMA = Schema(
    migrations=(
        """
        -- One row is current. A team that was left stays until its hub has been told.
        CREATE TABLE memberships (
            token TEXT PRIMARY KEY, hub TEXT NOT NULL, current INTEGER UNIQUE, problem TEXT
        );
        -- Visits from before `since` were not agreed to, however late they arrive.
        CREATE TABLE sites (name TEXT PRIMARY KEY, since REAL NOT NULL) WITHOUT ROWID;
        CREATE TABLE outbox (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            url TEXT NOT NULL,
            time REAL NOT NULL,
            title TEXT NOT NULL,
            parent TEXT
        );
        -- The pages that the hub may have, so that an erasure never hints at any other.
        CREATE TABLE disclosed (fingerprint TEXT PRIMARY KEY, site TEXT NOT NULL) WITHOUT ROWID;
        CREATE TABLE erasures (id INTEGER PRIMARY KEY AUTOINCREMENT, fingerprint TEXT NOT NULL);
        """,
    )
)


def team_path() -> Path:
    return data_folder() / "team.sqlite"


def open_team() -> Database:
    return open_database(team_path(), SCHEMA)
