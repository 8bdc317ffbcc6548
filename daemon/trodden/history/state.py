"""The few single values that the history database keeps about itself."""

from typing import Literal

from trodden.storage.database import Database

Name = Literal[
    "changes",  # counts every change to the sessions
    "erasures",  # counts those that took something away
    "mined_changes",  # `changes` when the longer rules were last mined
    "mined_at",
    "paused_since",
    "scrub_owed",
]


def read_state(db: Database, name: Name) -> int:
    row = db.execute("SELECT value FROM state WHERE name = ?", (name,)).fetchone()
    return row[0] if row else 0


def write_state(db: Database, name: Name, value: int) -> None:
    db.execute("INSERT OR REPLACE INTO state VALUES (?, ?)", (name, value))


def count_up(db: Database, name: Name) -> None:
    write_state(db, name, read_state(db, name) + 1)
