"""Host manifests: how a browser learns where the host is, and which extension may start it."""

import base64
import hashlib
import json
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from trodden.browsers.catalogue import HOST_NAME, Browser, Family
from trodden.browsers.extension import bundled_manifest
from trodden.browsers.launcher import launcher_folder, launcher_path
from trodden.folders import replace_file

_ID_PATTERNS: dict[Family, str] = {
    "chromium": r"[a-p]{32}",
    "firefox": r"[\w.-]*@[\w.-]+|\{[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\}",
}


def extension_id(family: Family) -> str:
    """The id that browsers of this family give to the bundled extension."""
    manifest = bundled_manifest()
    if family == "firefox":
        return str(manifest["browser_specific_settings"]["gecko"]["id"])
    digest = hashlib.sha256(base64.b64decode(manifest["key"])).hexdigest()
    return "".join(chr(ord("a") + int(digit, 16)) for digit in digest[:32])


def is_extension_id(text: str, *families: Family) -> bool:
    return any(re.fullmatch(_ID_PATTERNS[family], text, re.ASCII) for family in families)


def admission(family: Family, other_ids: Sequence[str] = ()) -> tuple[str, list[str]]:
    """The manifest's field that admits extensions, and its value."""
    ids = [extension_id(family), *(other for other in other_ids if is_extension_id(other, family))]
    # Firefox ignores a manifest that has Chromium's field as well as its own.
    if family == "firefox":
        return "allowed_extensions", ids
    return "allowed_origins", [f"chrome-extension://{identifier}/" for identifier in ids]


def write_manifest(
    folder: Path, family: Family, other_ids: Sequence[str] = (), name: str = HOST_NAME
) -> Path:
    """Name the launcher in a folder where a browser looks for hosts."""
    field, admitted = admission(family, other_ids)
    manifest = {
        "name": name,
        "description": "Trodden keeps your history on this computer and learns from it",
        "path": str(launcher_path()),
        "type": "stdio",
        field: admitted,
    }
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{name}.json"
    replace_file(path, json.dumps(manifest, indent=2, ensure_ascii=False).encode() + b"\n")
    return path


if sys.platform == "win32":
    import winreg

    def register(browser: Browser, other_ids: Sequence[str] = ()) -> None:
        manifest = write_manifest(
            launcher_folder() / browser.family, browser.family, other_ids, browser.host_name
        )
        for key in _keys(browser):
            winreg.SetValue(winreg.HKEY_CURRENT_USER, key, winreg.REG_SZ, str(manifest))

    def registered_manifests(browser: Browser) -> list[Path]:
        paths = []
        for key in _keys(browser):
            with suppress(FileNotFoundError):
                paths.append(Path(winreg.QueryValue(winreg.HKEY_CURRENT_USER, key)))
        return [path for path in paths if path.is_file()]

    def unregister(browser: Browser) -> None:
        for key in _keys(browser):
            with suppress(FileNotFoundError):
                winreg.DeleteKey(winreg.HKEY_CURRENT_USER, key)

    def _keys(browser: Browser) -> list[str]:
        return [f"{key}\\{browser.host_name}" for key in browser.hosts]

else:

    def register(browser: Browser, other_ids: Sequence[str] = ()) -> None:
        for folder in browser.hosts:
            write_manifest(Path(folder), browser.family, other_ids, browser.host_name)

    def registered_manifests(browser: Browser) -> list[Path]:
        paths = [Path(folder, f"{browser.host_name}.json") for folder in browser.hosts]
        return [path for path in paths if path.is_file()]

    def unregister(browser: Browser) -> None:
        for manifest in registered_manifests(browser):
            manifest.unlink()
            with suppress(OSError):  # the folder may hold other programs' manifests
                manifest.parent.rmdir()
