"""The extension in real browsers: how soon it shows things, and what it costs when it does not.

A data file is a saved HTML page, whose links are marked in place of the simulated ones.
"""

import time
from contextlib import closing
from typing import Any

from benchmarks.harness import Bench, main
from driving import drivers, website
from trodden.history.recording import add_visits
from trodden.history.records import Visit
from trodden.history.schema import open_history
from trodden.settings import load_settings

_LINKS = 2000
_DAYS = 200
_ROUNDS = 9
_LOADS = 30
_DRAWN_AT = """const [mark] = performance.getEntriesByName("drawn");
    return mark && (performance.timeOrigin + mark.startTime) / 1000"""
_LOAD_TIME = "return performance.getEntriesByType('navigation')[0].loadEventEnd / 1000"
_SCROLL = """const gaps = [];
    for (let before = await new Promise(requestAnimationFrame); gaps.length < 90; ) {
        scrollBy(0, 12);
        const now = await new Promise(requestAnimationFrame);
        gaps.push((now - before) / 1000);
        before = now;
    }
    return gaps"""


def run(bench: Bench) -> None:
    body = bench.data.read_text(encoding="utf-8") if bench.data else _article(_LINKS * bench.scale)
    for family in drivers.FAMILIES:
        with bench.scratch() as folder, website.Website() as site:
            page = site.page("/page", body)
            _rehearse(page, site)
            with drivers.open_browser(family, folder / "bare", None, extension=False) as browser:
                bench.latencies(f"{family}: a page load without Trodden", _loads(browser, site))
            with drivers.open_browser(family, folder / "user", folder / "home") as browser:
                bench.latencies(f"{family}: a page load with Trodden", _loads(browser, site))
                browser.go(page)
                links = browser.run("return document.links.length")
                waits = [_time_to_marks(browser, page) for _ in range(_ROUNDS)]
                bench.latencies(f"{family}: shortcut to marks, {links:,} links", waits)
                bench.latencies(f"{family}: a frame of scrolling, unmarked", browser.run(_SCROLL))
                browser.toggle_analyzer()
                _await_marks(browser)
                bench.latencies(f"{family}: a frame of scrolling, marked", browser.run(_SCROLL))


def _article(links: int) -> str:
    words = [f'Some words, and then <a href="/topic/{n}">topic {n}</a>.' for n in range(links)]
    return "".join(f"<p>{' '.join(words[n : n + 10])}</p>" for n in range(0, links, 10))


def _rehearse(page: str, site: Any) -> None:
    """Many views, each followed by another link, so that there are marks but no card."""
    visits = []
    for day in range(_DAYS, 0, -1):
        start = time.time() - day * 24 * 3600
        visits += [Visit(page, start), Visit(site.url(f"/topic/{day}"), start + 30, parent=page)]
    with closing(open_history()) as db:
        add_visits(db, visits, load_settings())


def _loads(browser: Any, site: Any) -> list[float]:
    seconds = []
    for number in range(_LOADS):
        browser.go(site.page(f"/plain/{number}", _article(200)))
        seconds.append(drivers.until(lambda: browser.run(_LOAD_TIME)))
        time.sleep(0.1)
    return seconds


def _time_to_marks(browser: Any, page: str) -> float:
    browser.go(page)
    time.sleep(0.5)
    start = time.time()
    browser.toggle_analyzer()
    time.sleep(1)  # asking sooner would slow what is measured
    seconds = _await_marks(browser) - start
    browser.toggle_analyzer()
    drivers.until(lambda: "Trodden’s link marks" not in browser.frames())
    return seconds


def _await_marks(browser: Any) -> float:
    with browser.inside("marks"):
        return float(drivers.until(lambda: browser.run(_DRAWN_AT)))


if __name__ == "__main__":
    main(run)
