"""The browsers that Trodden knows, with the folders that they use on this computer."""

import os
import shutil
import sys
import tomllib
from pathlib import Path
from string import Template
from typing import Any, Literal, NamedTuple

HOST_NAME = "org.trodden.host"

Family = Literal["chromium", "firefox", "safari"]


class Browser(NamedTuple):
    """An entry of catalogue.toml, which explains the fields."""

    name: str
    family: Family
    programs: list[str]
    folders: list[Path]
    hosts: list[str]
    sandboxes: dict[str, list[Path]]
    host_name: str = HOST_NAME

    def program(self) -> str | None:
        """What to start, unless the only build here is sandboxed and so cannot reach the host."""
        if self.sandboxes_used() and not self._was_used():
            return None  # Ubuntu's /usr/bin/firefox only starts the Snap
        found = filter(None, map(shutil.which, self.programs))
        return next((path for path in found if not path.startswith("/snap/")), None)

    def is_installed(self) -> bool:
        """Whether there is an ordinary build, outside any sandbox."""
        return self._was_used() or self.program() is not None

    def sandboxes_used(self) -> list[str]:
        return [name for name, folders in self.sandboxes.items() if any(map(Path.is_dir, folders))]

    def _was_used(self) -> bool:
        return any(
            folder.is_dir() and not _is_only_for_other_hosts(folder) for folder in self.folders
        )


def known_browsers() -> list[Browser]:
    """Those that exist for this operating system, installed or not."""
    system = sys.platform if sys.platform in ("darwin", "win32") else "linux"
    catalogue = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return [
        _browser(name, entry["family"], entry[system])
        for name, entry in catalogue.items()
        if system in entry
    ]


def _browser(name: str, family: Family, places: dict[str, Any]) -> Browser:
    sandboxes = places.get("sandboxes", {})
    folders = [*map(Path, _expand(places["folders"]))]
    # Creating a profile folder that is not in use could make the browser move to it, empty.
    unused = set(folders) - set([*filter(Path.is_dir, folders)] or folders[:1])
    return Browser(
        name,
        family,
        programs=_expand(places.get("programs", [])),
        folders=folders,
        hosts=[
            host for host in _expand(places.get("hosts", [])) if Path(host).parent not in unused
        ],
        sandboxes={kind: [*map(Path, _expand(paths))] for kind, paths in sandboxes.items()},
    )


def _expand(templates: list[str]) -> list[str]:
    home = Path.home()
    roots = {
        "home": home,
        "config": os.environ.get("XDG_CONFIG_HOME") or home / ".config",
        "support": home / "Library/Application Support",
        "local": os.environ.get("LOCALAPPDATA") or home / "AppData/Local",
        "roaming": os.environ.get("APPDATA") or home / "AppData/Roaming",
        "programs": os.environ.get("PROGRAMFILES", "C:/Program Files"),
        "programs32": os.environ.get("PROGRAMFILES(X86)", "C:/Program Files (x86)"),
    }
    return [Template(template).substitute(roots) for template in templates]


def _is_only_for_other_hosts(folder: Path) -> bool:
    """Some installers leave a manifest for every browser that they know, present or not."""
    children = list(folder.iterdir())
    if [child.name for child in children] not in (
        ["NativeMessagingHosts"],
        ["native-messaging-hosts"],
    ):
        return False
    hosts = {manifest.stem for manifest in children[0].glob("*.json")}
    return bool(hosts) and HOST_NAME not in hosts
