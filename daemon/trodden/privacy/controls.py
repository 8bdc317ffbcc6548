"""Changes of settings, with what must follow from them in the history."""

import time
from collections.abc import Mapping, Sequence
from typing import Any

from trodden.errors import TroddenError
from trodden.history.forgotten import note_pause
from trodden.history.schema import microseconds
from trodden.pages.patterns import normal_pattern
from trodden.settings import Settings, change_settings, load_settings
from trodden.storage.database import Database


def settings_in_force(db: Database) -> Settings:
    """The current settings. A pause is noted here, since the file may have been edited by hand."""
    settings = load_settings()
    note_pause(db, settings.paused, microseconds(time.time()))
    return settings


def set_settings(db: Database, change: Mapping[str, Any], when: float) -> Settings:
    """`when` the user made the change, which may have waited since for the host."""
    settings = change_settings(lambda _: change)
    note_pause(db, settings.paused, microseconds(when))
    return settings


def add_patterns(name: str, texts: Sequence[str]) -> None:
    patterns = [normal_pattern(text) for text in texts]
    change_settings(lambda now: {name: list(dict.fromkeys([*getattr(now, name), *patterns]))})


def remove_patterns(name: str, texts: Sequence[str]) -> None:
    unwanted = {normal_pattern(text) for text in texts}

    def without(settings: Settings) -> dict[str, list[str]]:
        listed = {normal_pattern(text): text for text in getattr(settings, name)}
        if absent := unwanted - listed.keys():
            raise TroddenError(f"{min(absent)!r} is not in the {name} list.")
        return {name: [text for pattern, text in listed.items() if pattern not in unwanted]}

    change_settings(without)
