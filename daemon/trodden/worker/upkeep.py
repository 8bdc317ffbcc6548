"""Housekeeping of the history: retention, clearing erased bytes and longer rules."""

from filelock import FileLock

from trodden.folders import data_folder
from trodden.history.erasing import scrub_if_owed
from trodden.history.long_rules import are_stale, refresh_long_rules
from trodden.privacy.controls import settings_in_force
from trodden.privacy.forgetting import apply_retention
from trodden.storage.database import Database


def keep_up(db: Database) -> None:
    """Do whatever is due. A second worker waits for the first, and then finds nothing to do."""
    with one_worker():
        apply_retention(db, settings_in_force(db))
        scrub_if_owed(db)
        if are_stale(db):
            refresh_long_rules(db)


def one_worker() -> FileLock:
    return FileLock(data_folder() / "worker.lock", mode=0o600)
