"""A person's settings: one TOML file that explains itself."""

from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from trodden.errors import TroddenError
from trodden.folders import config_folder, replace_file
from trodden.pages.patterns import Patterns, normal_pattern

FORMAT = 1
MAX_FILE_BYTES = 50_000_000
PATTERN_LISTS = ("exclude", "never_suggest", "no_cards_on")

CardLevel = Literal["quiet", "normal", "eager", "off"]

MEANINGS = {
    "paused": "While true, nothing is recorded and no card is shown.",
    "cards": 'How readily a card appears: "quiet", "normal", "eager" or "off".',
    "snoozed_until": "No cards before this Unix time.",
    "retention_days": "Visits older than this many days are erased. 0 keeps everything.",
    "exclude": 'Never recorded: "example.org", "example.org/private" or "*/admin/*".',
    "never_suggest": "Recorded, but never suggested. Patterns as for exclude.",
    "no_cards_on": "No card appears on these pages. Patterns as for exclude.",
    "format": "The version of this file. Leave it as it is.",
}


class Settings(msgspec.Struct, forbid_unknown_fields=True, dict=True):
    paused: bool = False
    cards: CardLevel = "normal"
    snoozed_until: Annotated[float, Meta(ge=0, le=1e11)] = 0
    retention_days: Annotated[int, Meta(ge=0, le=100_000)] = 0
    exclude: tuple[str, ...] = ()
    never_suggest: tuple[str, ...] = ()
    no_cards_on: tuple[str, ...] = ()
    format: int = FORMAT

    @cached_property
    def patterns(self) -> dict[str, Patterns]:
        return {name: Patterns(getattr(self, name)) for name in PATTERN_LISTS}

    @cached_property
    def normal_exclusions(self) -> list[str]:
        return [normal_pattern(text) for text in self.exclude]

    def records(self, page: str) -> bool:
        return not self.patterns["exclude"].reach(page)

    def suggests(self, page: str) -> bool:
        return self.records(page) and page not in self.patterns["never_suggest"]

    def allows_card(self, page: str, now: float) -> bool:
        silent = self.paused or self.cards == "off" or now < self.snoozed_until
        return not silent and page not in self.patterns["no_cards_on"]


def settings_path() -> Path:
    return config_folder() / "settings.toml"


def load_settings() -> Settings:
    """The settings as the file has them now; it is parsed again only when it has changed."""
    path = settings_path()
    if not path.exists():
        return Settings()
    status = path.stat()
    return _read(path, status.st_size, status.st_mtime_ns, status.st_ino)


def change_settings(change: Callable[[Settings], Mapping[str, Any]]) -> Settings:
    """Check and save the values that `change` gives, with no other process in between."""
    from filelock import FileLock

    path = settings_path()
    with FileLock(path.with_suffix(".lock"), mode=0o600):
        current = load_settings()
        changed = checked_settings({**msgspec.structs.asdict(current), **change(current)})
        replace_file(path, _documented(changed))
    return changed


@lru_cache(maxsize=1)
def _read(path: Path, size: int, *_identity: int) -> Settings:
    try:
        if size > MAX_FILE_BYTES:
            raise TroddenError(f"The file is larger than {MAX_FILE_BYTES:,} bytes.")
        return checked_settings(msgspec.toml.decode(path.read_text(encoding="utf-8-sig")))
    except (TroddenError, msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise TroddenError(
            f"{path}: {str(error).rstrip('.')}. Nothing is recorded until this is corrected.",
            "settings",
        ) from error


def checked_settings(values: Mapping[str, Any]) -> Settings:
    if str(values.get("format", FORMAT)) != str(FORMAT):
        raise TroddenError(f"Format {values['format']} needs a newer Trodden.")
    for name, value in values.items():
        if name not in MEANINGS:
            raise TroddenError(f"There is no setting {name!r}. There are: {', '.join(MEANINGS)}.")
        try:
            msgspec.convert({name: value}, Settings, strict=False)
        except msgspec.ValidationError as error:
            raise TroddenError(f"{name} cannot be {value!r:.100}. {MEANINGS[name]}") from error
    settings = msgspec.convert(values, Settings, strict=False)
    _ = settings.patterns  # so that a bad pattern is named now
    return settings


def _documented(settings: Settings) -> bytes:
    blocks = (
        f"# {MEANINGS[name]}\n".encode() + msgspec.toml.encode({name: value})
        for name, value in msgspec.structs.asdict(settings).items()
    )
    heading = b"# Trodden's settings. Edits apply at once; your own comments are not kept.\n"
    return b"\n".join([heading, *blocks])
