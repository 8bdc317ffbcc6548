"""While the host is away, visits wait, and afterwards each arrives once."""

import json
import os
import shlex
import signal
import sys
import time
from pathlib import Path

import pytest

from support.drivers import FAMILIES, eventually, open_browser, until
from support.histories import write_export
from support.programs import exported, files_holding, trodden
from support.website import links
from trodden.history.records import Visit

# Where Chromium and Firefox keep what extensions store.
STORES = {"File System", "Local Extension Settings", "storage"}
BADGE = "return chrome.action.getBadgeText({})"
# Both browsers put a background script to sleep after 30 quiet seconds.
LONG_READ_SECONDS = 40
OTHER_PROTOCOL = """from trodden.host import server
from trodden.host.handlers import browsing
browsing.PROTOCOL += 1
server.serve()"""
NEWER_VERSION = """import trodden
trodden.__version__ = "99.0"
from trodden.host import server
server.serve()"""


class Launcher:
    """The script by which one browser starts its host, and the host that it last started."""

    def __init__(self, browser):
        self.browser = browser
        self.pid_file = browser.folder / "host.pid"
        self.repair()

    def repair(self):
        self.path = self.browser.connect_host()
        note_pid = f"echo $$ > {shlex.quote(str(self.pid_file))}\nexec "
        self.path.write_text(self.path.read_text().replace("exec ", note_pid))

    def replace_host(self, command):
        script = self.path.read_text()
        self.path.write_text(script[: script.index("exec ")] + f"exec {shlex.join(command)}\n")
        os.kill(int(self.pid_file.read_text()), signal.SIGKILL)

    def break_host(self):
        self.replace_host(["false"])


@pytest.fixture
def launcher(browser):
    launcher = Launcher(browser)
    launcher.pid_file.unlink(missing_ok=True)
    browser.restart_host()
    until(launcher.pid_file.exists)
    return launcher


def waiting(browser):
    with browser.aside():
        browser.ask("status")  # which waits for the attempt at delivery
        return browser.ask("browser_state")["waiting"]


def on_disk(browser):
    script = """const root = await navigator.storage.getDirectory();
        const folder = await root.getDirectoryHandle("queue-1", {create: true});
        const files = await Array.fromAsync(folder.values());
        return Promise.all(files.map(async (file) => (await file.getFile()).text()))"""
    with browser.aside():
        return sorted(json.loads(text)["fields"].get("url", "") for text in browser.run(script))


def walk(browser, site):
    site.page("/b", links("/c"))
    browser.go(site.page("/a", links("/b")))
    browser.follow("/b")
    browser.follow("/c")
    eventually(lambda: waiting(browser), 3)


@pytest.mark.parametrize("background", ["running", "stopped"])
def test_three_visits_made_while_the_host_was_dead_arrive_once(
    browser, launcher, site, trail, background
):
    launcher.break_host()
    walk(browser, site)
    if background == "stopped":
        with browser.aside():
            browser.stop_background()
    launcher.repair()
    browser.go(site.url("/later"))
    eventually(trail, ["/a", "/a > /b", "/b > /c", "/later"])
    eventually(lambda: on_disk(browser), [])


def test_a_page_that_is_left_at_once_is_recorded_after_a_long_read_without_the_host(
    browser, launcher, site
):
    launcher.break_host()
    browser.go(site.url("/read"))
    time.sleep(LONG_READ_SECONDS)
    browser.go(site.page("/hop", "<script>location.replace('/landing')</script>"))
    eventually(lambda: browser.run("return location.pathname"), "/landing")
    launcher.repair()
    browser.go(site.url("/end"))
    eventually(
        lambda: [(visit["url"], visit.get("from")) for visit in exported()],
        [(site.url(path), None) for path in ("/read", "/hop", "/landing", "/end")],
    )


def test_a_stored_queue_is_delivered(browser, site):
    sample = (Path(__file__).parent.parent / "samples" / "queue-1.json").read_text()
    script = """const root = await navigator.storage.getDirectory();
        const folder = await root.getDirectoryHandle("queue-1", {create: true});
        const file = await folder.getFileHandle("waiting-1767225630250", {create: true});
        const writer = await file.createWritable();
        await writer.write(args[0]);
        await writer.close()"""
    with browser.aside():
        browser.run(script, sample)
        browser.stop_background()
    browser.go(site.url("/later"))
    eventually(lambda: [visit.get("from") for visit in exported()], ["https://docs.example/", None])


def test_the_popup_says_what_is_wrong_and_how_many_visits_wait(browser, launcher, site):
    launcher.break_host()
    walk(browser, site)
    with browser.popup():
        browser.await_text("trodden doctor", "#problem")
        browser.await_text("Not connected · 3 visits waiting")
        assert browser.run(BADGE) == "!"
        browser.manifest.unlink()
        browser.press("Try again")
        browser.await_text("trodden install", "#problem")
        launcher.repair()
        browser.press("Try again")
        browser.await_text("Connected")
        assert browser.run(BADGE) == ""


def test_a_host_of_another_protocol_is_named_and_gets_no_visits(browser, launcher, site, trail):
    launcher.replace_host([sys.executable, "-c", OTHER_PROTOCOL])
    browser.go(site.url("/a"))
    with browser.popup():
        browser.await_text("do not fit. Run trodden install, then reload", "#problem")
    assert trail() == []
    launcher.repair()
    browser.go(site.url("/b"))
    eventually(trail, ["/a", "/b"])


def test_visits_wait_while_the_settings_are_broken_and_the_popup_names_the_cause(
    browser, site, trail
):
    settings = browser.home / "settings.toml"
    settings.write_text('cards = "loud"')
    browser.go(site.url("/a"))
    with browser.popup():
        browser.await_text("loud", "#problem")
        assert browser.run(BADGE) == "!"
        settings.unlink()
        browser.press("Try again")
        eventually(trail, ["/a"])
        eventually(lambda: browser.run(BADGE), "")


def test_a_pause_without_the_host_keeps_visits_out_of_the_queue_and_of_a_later_import(
    browser, launcher, site, trail, tmp_path
):
    logged = []
    launcher.break_host()
    browser.go(site.url("/before"))
    for path in ("/during", "/after"):
        with browser.popup():
            browser.press("Pause recording")
            browser.await_text("Paused" if path == "/during" else "Not connected", "#state")
        browser.go(site.url(path))
        logged.append(Visit(site.url(path), time.time()))
    launcher.repair()
    browser.go(site.url("/end"))
    eventually(trail, ["/before", "/after", "/end"])
    trodden("import", write_export(tmp_path / "history.jsonl", logged))
    assert trail() == ["/before", "/after", "/end"]


def test_a_pause_set_and_ended_from_the_command_line_is_followed(browser, site, trail):
    trodden("pause")
    browser.go(site.url("/during"))
    with browser.aside():
        eventually(lambda: browser.run(BADGE), "off")
    trodden("resume")
    browser.go(site.url("/after"))
    eventually(trail, ["/after"])


def test_secrets_wait_in_memory_only(browser, launcher, site, trail):
    launcher.break_host()
    secret = ["/in?password=hunter2", "/reset/Zx81kQ0aa7Lm", "/go?next=%2Fa%3Ftoken%3Dabc"]
    for path in ["/watch?v=12", *secret]:
        browser.go(site.url(path))
    eventually(lambda: waiting(browser), 4)
    assert on_disk(browser) == [site.url("/watch?v=12")]
    launcher.repair()
    browser.go(site.url("/end"))
    eventually(trail, ["/watch?v=12", "/in", "/reset/_redacted_", "/go", "/end"])


def test_excluded_pages_wait_in_memory_only(browser, launcher, site, trail):
    trodden("exclude", "*/privé/*")
    browser.go(site.url("/before"))
    eventually(trail, ["/before"])
    with browser.aside():
        browser.ask("status")
        launcher.break_host()
        browser.stop_background()
    browser.go(site.url("/PRIV%C3%89/a"))
    eventually(lambda: waiting(browser), 1)  # the page must outlast the script's new start
    browser.go(site.url("/kept"))
    eventually(lambda: waiting(browser), 2)
    assert on_disk(browser) == [site.url("/kept")]
    launcher.repair()
    browser.go(site.url("/end"))
    eventually(trail, ["/before", "/kept", "/end"])


def test_forgetting_erases_waiting_visits_and_their_bytes(browser, launcher, site, trail):
    def copies():
        stores = [path for path in browser.profile.rglob("*") if path.name in STORES]
        return [path for store in stores for path in files_holding(store, "regretted")]

    launcher.break_host()
    browser.go(site.url("/regretted"))
    browser.go(site.url("/kept"))
    eventually(lambda: waiting(browser), 2)
    assert copies()
    with browser.aside():
        browser.ask("forget", site=site.name.partition(":")[0] + ":1")  # another site
        browser.ask("forget", url=site.url("/regretted"))
    eventually(copies, [])
    launcher.repair()
    browser.go(site.url("/end"))
    eventually(trail, ["/kept", "/end"])


def test_the_queue_drops_its_oldest_past_its_limit(browser, launcher, site):
    launcher.break_host()
    # The dashboard can run a second copy of the module, beside the background's.
    script = """const {backlog, deliver, post, purge} = await import("/background/outbox.js");
        const url = (n) => `${args[0]}?token=${n}&${"x".repeat(8000)}`;
        await Promise.all(Array.from({length: 400}, (_, n) => post("visit", {url: url(n)})));
        await deliver();
        const {waiting} = await backlog();
        const kept = JSON.stringify(await chrome.storage.session.get());
        await purge({everything: true});
        return [waiting, kept.includes("token=0&"), kept.includes("token=399&")]"""
    amount, has_oldest, has_newest = browser.run(script, site.url())
    assert (300 < amount < 400, has_oldest, has_newest) == (True, False, True)


def test_after_an_upgrade_the_extension_reloads_and_open_tabs_are_still_recorded(
    browser, launcher, site, trail
):
    launcher.replace_host([sys.executable, "-c", NEWER_VERSION])
    button = "<button onclick=\"history.pushState(0, '', '/app/next')\">Next</button>"
    browser.go(site.page("/app", button))
    eventually(trail, ["/app"])
    with browser.aside():
        browser.run("await chrome.storage.session.set({before: true})")
        browser.run("import('/background/startup.js').then(({onStartup}) => onStartup())")
        until(lambda: len(browser.driver.window_handles) == 1)

    def rejoined():
        with browser.aside():
            kept = browser.run("return chrome.storage.session.get()")
        return "before" not in kept and site.url("/app") in json.dumps(kept)

    until(rejoined)
    browser.press("Next")
    eventually(trail, ["/app", "/app > /app/next"])


@pytest.mark.parametrize("family", FAMILIES)
def test_visits_from_before_the_host_was_installed_outlast_a_restart(
    family, tmp_path, home, site, trail
):
    with open_browser(family, tmp_path / "user", home, host=False) as browser:
        walk(browser, site)
    with open_browser(family, tmp_path / "user", home):
        eventually(trail, ["/a", "/a > /b", "/b > /c"])
