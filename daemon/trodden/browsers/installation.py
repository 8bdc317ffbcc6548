"""Connecting the browsers on this computer to Trodden, and undoing that."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from trodden.browsers.catalogue import Browser, known_browsers
from trodden.browsers.extension import firefox_package_path, install_extension, installed_folder
from trodden.browsers.launcher import launcher_folder, write_launcher
from trodden.browsers.registration import (
    is_extension_id,
    register,
    registered_manifests,
    unregister,
)
from trodden.errors import TroddenError
from trodden.folders import replace_file


def supported_browsers() -> list[Browser]:
    return [browser for browser in known_browsers() if browser.hosts]


def install(extension_ids: Sequence[str] = ()) -> list[Browser]:
    """Register the host with every browser found, and return those that can now reach it."""
    for identifier in extension_ids:
        if not is_extension_id(identifier, "chromium", "firefox"):
            raise TroddenError(
                f"{identifier!r} is not an extension id. Chrome's are 32 letters from a to p; "
                "Firefox's look like name@example.org or {a UUID in braces}."
            )
    write_launcher()
    other_ids = sorted({*admitted_ids(), *extension_ids})
    replace_file(_ids_path(), "".join(f"{identifier}\n" for identifier in other_ids).encode())
    install_extension()
    browsers = supported_browsers()
    installed = [browser for browser in browsers if browser.is_installed()]
    for browser in browsers:
        # A sandboxed Firefox reads the usual manifest through the desktop's portal, if it has one.
        if browser in installed or (browser.family == "firefox" and browser.sandboxes_used()):
            register(browser, other_ids)
    return installed


def uninstall() -> list[Browser]:
    """Remove all that `install` wrote, and return the browsers that were connected."""
    registered = [browser for browser in supported_browsers() if registered_manifests(browser)]
    # Some browsers share a manifest, so one may seem registered without being here.
    connected = [each for each in registered if each.is_installed() or each.sandboxes_used()]
    for browser in registered:
        unregister(browser)
    firefox_package_path().unlink(missing_ok=True)
    for folder in filter(Path.is_dir, [launcher_folder(), installed_folder()]):
        shutil.rmtree(folder)
    return connected


def admitted_ids() -> list[str]:
    """The ids of the user's own builds of the extension, which a later install keeps."""
    return _ids_path().read_text(encoding="utf-8").split() if _ids_path().exists() else []


def _ids_path() -> Path:
    return launcher_folder() / "extension-ids.txt"
