"""A site's own settings: the miner's thresholds, the classes, and what counts as a page."""

from collections.abc import Mapping
from datetime import date
from typing import Any

import msgspec

from trodden.errors import TroddenError
from trodden.mining.thresholds import Thresholds
from trodden.pages.identity import site_named
from trodden.verdicts.classes import Classes


class SiteSettings(Thresholds, frozen=True, kw_only=True):
    positive: dict[str, float] = msgspec.field(default_factory=lambda: Classes().positive)
    negative: dict[str, float] = msgspec.field(default_factory=lambda: Classes().negative)
    aliases: tuple[str, ...] = ()
    ignored_parameters: tuple[str, ...] = ()
    ignored_paths: tuple[str, ...] = ()
    robots: tuple[str, ...] = ()
    since: date | None = None
    until: date | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        _ = self.classes
        for alias in self.aliases:
            if not site_named(alias):
                raise TroddenError(f"The alias {alias!r} is not a host name.")
        for pattern in self.ignored_paths:
            if not pattern.startswith(("/", "*")):
                raise TroddenError(f"The ignored path {pattern!r} must start with / or *.")
        if self.since and self.until and self.since > self.until:
            raise TroddenError(f"The period cannot end ({self.until}) before {self.since}.")

    @property
    def classes(self) -> Classes:
        return Classes(self.positive, self.negative)

    def as_text(self) -> dict[str, str]:
        """Each setting as `changed` reads it."""
        return {name: _text(value) for name, value in msgspec.structs.asdict(self).items()}

    def changed(self, texts: Mapping[str, str]) -> "SiteSettings":
        """With these values, written as on the command line. An empty one restores the default."""
        defaults = msgspec.structs.asdict(SiteSettings())
        values = msgspec.structs.asdict(self)
        for name, text in texts.items():
            if name not in defaults:
                known = ", ".join(defaults)
                raise TroddenError(f"There is no setting {name!r}. There are: {known}.")
            values[name] = _value(text, defaults[name])
        try:
            return msgspec.convert(values, SiteSettings, strict=False)
        except msgspec.ValidationError as error:
            given = " ".join(f"{name}={text}" for name, text in texts.items())
            raise TroddenError(f"Cannot set {given}: {error}.") from error


def _text(value: object) -> str:
    if isinstance(value, dict):
        return ",".join(f"{name}:{threshold}" for name, threshold in value.items())
    if isinstance(value, tuple):
        return ",".join(value)
    return "" if value is None else str(value)


def _value(text: str, default: object) -> Any:
    items = [item.strip() for item in text.split(",") if item.strip()]
    if not items:
        return default
    if isinstance(default, dict):
        return {item.rpartition(":")[0].strip(): item.rpartition(":")[2].strip() for item in items}
    return items if isinstance(default, tuple) else text.strip()
