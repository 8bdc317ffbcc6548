"""Housekeeping of the history: retention, clearing erased bytes, longer rules and repair."""

from pathlib import Path

from filelock import FileLock

from trodden.folders import data_folder
from trodden.history.erasing import scrub_if_owed
from trodden.history.long_rules import are_stale, refresh_long_rules
from trodden.history.rebuilding import rebuild
from trodden.history.schema import SCHEMA, history_path
from trodden.privacy.controls import settings_in_force
from trodden.privacy.forgetting import apply_retention
from trodden.storage.database import Database
from trodden.storage.salvage import is_damaged, salvage


def keep_up(db: Database) -> None:
    """Do whatever is due. A second worker waits for the first, and then finds nothing to do."""
    with _one_worker():
        apply_retention(db, settings_in_force(db))
        scrub_if_owed(db)
        if are_stale(db):
            refresh_long_rules(db)


def repair_history() -> Path | None:
    """If the history is damaged, salvage it and return where the damaged file now is."""
    with _one_worker():
        path = history_path()
        return salvage(path, SCHEMA, rebuild) if is_damaged(path, SCHEMA) else None


def _one_worker() -> FileLock:
    return FileLock(data_folder() / "worker.lock", mode=0o600)
