"""macOS and Windows, as far as they can be checked from another system."""

import json
import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

from trodden.browsers import registration
from trodden.browsers.catalogue import known_browsers
from trodden.browsers.installation import install, supported_browsers, uninstall
from trodden.browsers.launcher import write_launcher

SUPPORTED = ["Firefox", "LibreWolf", "Chrome", "Chromium", "Edge", "Brave", "Vivaldi"]


def test_every_system_supports_the_same_browsers(user, monkeypatch):
    for system in ("linux", "darwin", "win32"):
        monkeypatch.setattr(sys, "platform", system)
        assert [browser.name for browser in supported_browsers()] == SUPPORTED


def test_brave_on_macos_is_also_registered_in_chromes_folder(user, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    support = user / "Library/Application Support"
    (support / "BraveSoftware/Brave-Browser/Default").mkdir(parents=True)
    (support / "Firefox").mkdir()
    assert [browser.name for browser in install()] == ["Firefox", "Brave"]
    folders = {str(path.parents[1].relative_to(support)) for path in support.rglob("*.json")}
    assert folders == {"Mozilla", "BraveSoftware/Brave-Browser", "Google/Chrome"}
    uninstall()
    assert list(support.rglob("*.json")) == []


def test_windows_gets_a_batch_file_and_a_registry_key(user, monkeypatch):
    keys = {}

    def query(root, key):
        if key not in keys:
            raise FileNotFoundError(key)
        return keys[key]

    winreg = SimpleNamespace(
        HKEY_CURRENT_USER=1,
        REG_SZ=1,
        SetValue=lambda root, key, kind, value: keys.update({key: value}),
        QueryValue=query,
        DeleteKey=lambda root, key: keys.pop(key),
    )
    monkeypatch.setitem(sys.modules, "winreg", winreg)
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setenv("TRODDEN_HOME", str(user / "100% mine"))
    windows = SimpleNamespace(**runpy.run_path(registration.__file__))
    edge = next(browser for browser in known_browsers() if browser.name == "Edge")

    write_launcher()
    windows.register(edge)
    assert list(keys) == [r"Software\Microsoft\Edge\NativeMessagingHosts\org.trodden.host"]
    (manifest,) = windows.registered_manifests(edge)
    launcher = Path(json.loads(manifest.read_bytes())["path"])
    assert launcher.suffix == ".bat"
    assert launcher.read_bytes().startswith(b"@echo off\r\n")
    assert f'set "TRODDEN_HOME={user}/100%% mine"' in launcher.read_text(encoding="utf-8")
    windows.unregister(edge)
    assert windows.registered_manifests(edge) == []
