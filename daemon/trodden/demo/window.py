"""Opening the demo in an installed browser, in a profile that is thrown away afterwards."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from trodden.browsers.catalogue import HOST_NAME, Browser
from trodden.browsers.extension import bundled_files
from trodden.browsers.installation import supported_browsers
from trodden.browsers.registration import register, unregister
from trodden.demo.chromium import Chromium
from trodden.demo.firefox import Firefox
from trodden.demo.stage import Stage
from trodden.errors import TroddenError

# Some browsers find hosts outside their profile. Under a name of its own, the demo can neither
# displace the real host nor reach it.
_DEMO_HOST_NAME = "org.trodden.demo"
_SECONDS_TO_START = 60
_SECONDS_TO_QUIT = 10
_CHARACTERS_QUOTED = 400


def has_display() -> bool:
    if sys.platform in ("darwin", "win32"):
        return "SSH_CONNECTION" not in os.environ
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def browsers_to_try(wanted: str | None) -> list[Browser]:
    """The one that is wanted, or all that can be started, those quickest to start first."""
    found = [browser for browser in supported_browsers() if browser.program()]
    if wanted is None:
        return sorted(found, key=lambda browser: browser.family)
    if chosen := [browser for browser in found if browser.name.lower() == wanted.lower()]:
        return chosen
    names = ", ".join(browser.name for browser in found) or "none"
    raise TroddenError(f"No browser named {wanted!r} was found. The demo can open: {names}.")


@contextmanager
def opened(browser: Browser, stage: Stage) -> Iterator["subprocess.Popen[bytes]"]:
    """The running browser, on the demo's first page with the extension loaded."""
    home = stage.folder / browser.name
    profile = home / "profile"
    profile.mkdir(parents=True)
    connected = browser._replace(hosts=_hosts(browser, home, profile), host_name=_DEMO_HOST_NAME)
    with ExitStack() as stack:
        stack.callback(unregister, connected)
        register(connected)
        log = stack.enter_context((home / "output.log").open("w+b"))
        kind = Firefox if browser.family == "firefox" else Chromium
        try:
            running = kind(str(browser.program()), profile, _environment(home), log)
            stack.callback(_quit, running.process)
            watchdog = threading.Timer(_SECONDS_TO_START, running.process.kill)
            stack.callback(watchdog.cancel)
            watchdog.start()
            running.show(_demo_extension(home / "extension"), f"{stage.origin}/")
            watchdog.cancel()
        except (OSError, EOFError) as error:
            log.seek(0)
            words = (
                log.read().decode(errors="replace").strip() or str(error) or "It gave no reason."
            )
            raise TroddenError(
                f"{browser.name} did not start. {words[-_CHARACTERS_QUOTED:]}"
            ) from error
        yield running.process


def _hosts(browser: Browser, home: Path, profile: Path) -> list[str]:
    if sys.platform in ("darwin", "win32"):
        in_profile = sys.platform == "darwin" and browser.family == "chromium"
        return [*browser.hosts, *([str(profile / "NativeMessagingHosts")] if in_profile else [])]
    folders = [".mozilla", ".librewolf"]
    if browser.family == "firefox":
        return [str(home / folder / "native-messaging-hosts") for folder in folders]
    return [str(profile / "NativeMessagingHosts")]


def _environment(home: Path) -> dict[str, str]:
    """Where browsers go by HOME, they then leave nothing in the user's."""
    if sys.platform in ("darwin", "win32"):
        return dict(os.environ)
    moved = ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME")
    kept = {name: value for name, value in os.environ.items() if name not in moved}
    return {"XAUTHORITY": str(Path.home() / ".Xauthority"), **kept, "HOME": str(home)}


def _demo_extension(folder: Path) -> Path:
    for name, content in bundled_files().items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.replace(HOST_NAME.encode(), _DEMO_HOST_NAME.encode()))
    return folder


def _quit(process: "subprocess.Popen[bytes]") -> None:
    with process:
        process.terminate()
        try:
            process.wait(_SECONDS_TO_QUIT)
        except subprocess.TimeoutExpired:
            process.kill()
