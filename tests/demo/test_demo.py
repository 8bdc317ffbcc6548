import os
import re
import signal
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path
from urllib.request import urlopen

import pytest

from support.drivers import until
from support.programs import TRODDEN, Host, trodden
from trodden.demo.simulation import simulate_history, simulate_log
from trodden.demo.stage import staged
from trodden.demo.website import PAGES, links_on, serving
from trodden.folders import cache_folder


@pytest.fixture
def desktop(tmp_path):
    """The environment of a user with no display, whose home and temporary folder are empty."""
    (tmp_path / "user").mkdir()
    cache = cache_folder().parent
    with tempfile.TemporaryDirectory() as short:  # Chromium puts a socket there
        folders = {"HOME": tmp_path / "user", "TMPDIR": Path(short), "XDG_CACHE_HOME": cache}
        yield folders | {"PATH": os.environ["PATH"]}


@pytest.fixture
def display():
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x900x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


def left_behind(desktop):
    return [*desktop["HOME"].iterdir(), *desktop["TMPDIR"].glob("trodden*")]


def test_every_link_on_the_site_leads_to_a_page():
    with serving() as origin:
        for path in {link for page in PAGES for link in links_on(page)}:
            with urlopen(origin + path) as page:
                assert f"<title>{PAGES[path].title}</title>" in page.read().decode()


def test_the_simulated_trails_follow_real_links():
    steps = {(visit.parent, visit.url) for visit in simulate_history("", 2e9) if visit.parent}
    steps |= {pair[::-1] for pair in re.findall(r'GET (\S+) .*? "(/\S*)"', simulate_log("", 2e9))}
    assert len(steps) > 20
    assert [(source, target) for source, target in steps if target not in links_on(source)] == []


def test_the_first_page_merits_a_card():
    with staged() as stage, Host([stage.launcher]) as host:
        assert host.visit(f"{stage.origin}/", time.time())["confident"]


def test_with_no_display_it_prints_suggestions_and_all_three_colors(desktop):
    done = trodden("demo", env=desktop)
    assert "no display" in done.stderr
    assert re.search(r"Why\nTrail conditions .*\d+ of \d+", done.stdout)
    for link, color in {
        "Trail conditions": "green",
        "Shuttle times": "amber",
        "Press": "red",
    }.items():
        assert re.search(rf"^{link} +{color} .* {color} ", done.stdout, re.MULTILINE)
    assert left_behind(desktop) == []


def test_a_browser_that_will_not_start_is_passed_over(desktop, tmp_path):
    for name in ("chromium", "firefox"):
        (tmp_path / name).write_text("#!/bin/sh\necho Cannot open the display >&2")
        (tmp_path / name).chmod(0o700)
    done = trodden("demo", env=desktop | {"PATH": tmp_path, "DISPLAY": ":unused"})
    assert "Chromium did not start. Cannot open the display" in done.stderr
    assert "Firefox did not start. Cannot open the display" in done.stderr
    assert "Trail conditions" in done.stdout


def test_an_unknown_browser_is_refused_with_the_choices(desktop):
    refusal = trodden("demo", "--browser", "Mosaic", env=desktop, succeeds=False)
    assert "Firefox, Chromium" in refusal.stderr


@pytest.mark.parametrize("browser", ["Chromium", "Firefox"])
def test_a_browser_opens_with_the_extension_talking_to_the_demos_host(desktop, display, browser):
    def visits_captured():
        (history,) = desktop["TMPDIR"].glob("trodden-demo-*/data/history.sqlite")
        with closing(sqlite3.connect(history)) as db:
            return db.execute("SELECT count(*) FROM visits WHERE tab IS NOT NULL").fetchone()[0]

    command, environment = [*TRODDEN, "demo", "--browser", browser], desktop | {"DISPLAY": display}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as demo:
        try:
            assert next(filter(str.strip, demo.stdout)).startswith(f"{browser} is open")
            assert until(visits_captured) == 1
        finally:
            demo.send_signal(signal.SIGINT)
        assert demo.wait() == 0
    assert left_behind(desktop) == []
