"""Finding the browser profiles on this computer."""

import configparser
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from trodden.browsers.catalogue import Family, known_browsers
from trodden.browsers.sources import open_source
from trodden.errors import TroddenError

_NOT_A_PERSON = ("System Profile", "Guest Profile")


class Profile(NamedTuple):
    path: Path
    browser: str
    name: str

    def survey(self) -> tuple[int, None] | tuple[None, str]:
        """How many visits it holds, or else why it cannot be read."""
        try:
            with open_source(self.path) as source:
                return source.total, None
        except TroddenError as problem:
            return None, str(problem)


def find_profiles() -> list[Profile]:
    """Every profile with a history, of ordinary and of sandboxed browsers."""
    found: dict[Path, Profile] = {}
    for browser in known_browsers():
        builds = {f"{browser.name} ({kind})": roots for kind, roots in browser.sandboxes.items()}
        for build, roots in {browser.name: browser.folders, **builds}.items():
            for root in filter(Path.is_dir, roots):
                for path, name in _PROFILES_IN[browser.family](root).items():
                    found.setdefault(path.resolve(), Profile(path, build, name))
    return list(found.values())


class _Named(msgspec.Struct):
    name: str


class _ProfileList(msgspec.Struct):
    info_cache: dict[str, _Named]


class _LocalState(msgspec.Struct):
    profile: _ProfileList


def _chromium_profiles(root: Path) -> dict[Path, str]:
    names = {}
    with suppress(OSError, msgspec.DecodeError):  # then the folders' own names will do
        state = msgspec.json.decode((root / "Local State").read_bytes(), type=_LocalState)
        names = {folder: profile.name for folder, profile in state.profile.info_cache.items()}
    return {
        folder: names.get(folder.name, folder.name)
        for folder in _holding(root, "History", "*/History")
        if folder.name not in _NOT_A_PERSON
    }


def _firefox_profiles(root: Path) -> dict[Path, str]:
    # profiles.ini also knows folders elsewhere, but not those made by the newer profile manager.
    folders = _holding(root, "*/places.sqlite", "Profiles/*/places.sqlite")
    profiles = {folder: folder.name.partition(".")[2] or folder.name for folder in folders}
    listing = configparser.ConfigParser(interpolation=None, strict=False)
    with suppress(configparser.Error, UnicodeError):
        listing.read(root / "profiles.ini", encoding="utf-8-sig")
        for entry in listing.values():
            if "path" in entry and _holding(root / entry["path"], "places.sqlite"):
                profiles[root / entry["path"]] = entry.get("name", entry["path"])
    return profiles


def _safari_profiles(root: Path) -> dict[Path, str]:
    profiles = {folder: folder.name for folder in _holding(root, "Profiles/*/History.db")}
    # macOS hides the files until Full Disk Access is given, which `survey` then asks for.
    is_main = root.parent == Path.home() / "Library"
    return {root: "Default", **profiles} if is_main else profiles


def _holding(root: Path, *patterns: str) -> list[Path]:
    return sorted(file.parent for pattern in patterns for file in root.glob(pattern))


_PROFILES_IN: dict[Family, Callable[[Path], dict[Path, str]]] = {
    "chromium": _chromium_profiles,
    "firefox": _firefox_profiles,
    "safari": _safari_profiles,
}
