"""`trodden doctor`: trying each step between a browser and the history."""

import os
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from trodden import __version__
from trodden.browsers.catalogue import HOST_NAME, Browser
from trodden.browsers.extension import installed_folder, outdated_files
from trodden.browsers.installation import admitted_ids, supported_browsers
from trodden.browsers.launcher import launcher_path
from trodden.browsers.probe import SilentHostError, ask_host
from trodden.browsers.registration import admission, registered_manifests
from trodden.errors import TroddenError
from trodden.folders import data_folder

_REINSTALL = "Run `trodden install`."

_SANDBOX_REMEDIES = {
    ("firefox", "Snap"): (
        "It can only through the desktop's portal: answer Allow when it asks, or run `flatpak "
        f"permission-set webextensions {HOST_NAME} snap.firefox yes`. Otherwise install"
    ),
    ("firefox", "Flatpak"): (
        "From version 157 it can through xdg-native-messaging-proxy, if your system has that. "
        "Otherwise install"
    ),
}


class Finding(NamedTuple):
    subject: str
    good: bool
    detail: str


def diagnose() -> list[Finding]:
    talk = cache(_talk_to)  # the browsers mostly share one launcher
    browsers = [browser for browser in supported_browsers() if browser.is_installed()]
    findings = [_finding("Extension", _check_extension), _finding("Miner", _check_miner)]
    findings += [_finding(b.name, partial(_check_browser, b, talk)) for b in browsers]
    return findings + unreachable_browsers()


def unreachable_browsers() -> list[Finding]:
    """The sandboxed builds in use here, or else the lack of any browser at all."""
    browsers = supported_browsers()
    findings = [
        Finding(f"{browser.name} ({sandbox})", False, _sandbox_problem(browser, sandbox))
        for browser in browsers
        for sandbox in browser.sandboxes_used()
    ]
    if findings or any(browser.is_installed() for browser in browsers):
        return findings
    names = ", ".join(browser.name for browser in browsers)
    problem = f"None was found. Install one of {names}, and start it once. {_REINSTALL}"
    return [Finding("Browser", False, problem)]


def _sandbox_problem(browser: Browser, sandbox: str) -> str:
    remedy = _SANDBOX_REMEDIES.get((browser.family, sandbox), "Install")
    return (
        f"The {sandbox} sandbox keeps it from starting Trodden. {remedy} the browser from its "
        "maker's own package, start it once, and run `trodden install` again."
    )


def _finding(subject: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding(subject, True, check())
    except TroddenError as problem:
        return Finding(subject, False, str(problem))


def _check_extension() -> str:
    if not installed_folder().is_dir():
        raise TroddenError(f"Its folder {installed_folder()} is missing. {_REINSTALL}")
    if outdated_files():
        raise TroddenError(f"The copy in {installed_folder()} is out of date. {_REINSTALL}")
    return f"Up to date in {installed_folder()}"


def _check_miner() -> str:
    try:
        from trodden.mining.miner import warm
    except ImportError as error:
        raise TroddenError(f"It does not load: {error}. Install the package again.") from error
    warm()
    return "Compiled, and runs."


class _HostManifest(msgspec.Struct):
    path: str
    allowed_origins: list[str] = []
    allowed_extensions: list[str] = []


def _check_browser(browser: Browser, talk: Callable[[Path], str]) -> str:
    manifests = registered_manifests(browser)
    if len(manifests) < len(browser.hosts):
        where = " and ".join(browser.hosts)
        raise TroddenError(f"The host manifest is missing from {where}. {_REINSTALL}")
    return [talk(_program_named_in(manifest, browser)) for manifest in manifests][-1]


def _program_named_in(path: Path, browser: Browser) -> Path:
    try:
        manifest = msgspec.json.decode(path.read_bytes(), type=_HostManifest)
    except (OSError, ValueError) as error:
        raise TroddenError(
            f"The host manifest {path} is unreadable: {error}. {_REINSTALL}"
        ) from error
    field, wanted = admission(browser.family, admitted_ids())
    if refused := [name for name in wanted if name not in getattr(manifest, field)]:
        raise TroddenError(
            f"The host manifest {path} has the wrong extension id: it does not admit "
            f"{refused[0]}. {_REINSTALL}"
        )
    program = Path(manifest.path)
    if not program.is_file():
        raise TroddenError(f"The host program {program} does not exist. {_REINSTALL}")
    if not os.access(program, os.X_OK):
        raise TroddenError(f"The host program {program} is not executable. {_REINSTALL}")
    return program


def _talk_to(program: Path) -> str:
    try:
        (hello,) = ask_host(program, [{"type": "hello"}])
    except SilentHostError as problem:
        raise TroddenError(f"{problem} {_REINSTALL}") from problem
    if hello["version"] != __version__:
        raise TroddenError(f"It starts Trodden {hello['version']}, not {__version__}. {_REINSTALL}")
    if program != launcher_path():
        raise TroddenError(f"It starts {program}, whose data is not {data_folder()}. {_REINSTALL}")
    (status,) = ask_host(program, [{"type": "status"}])
    paused = " Recording is paused." if status["paused"] else ""
    return f"The host answers, and holds {status['visits']:,} visits.{paused}"
