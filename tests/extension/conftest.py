"""A file's tests share one browser of each family. Each test has a site of its own."""

import io
import json
import time
from contextlib import closing

import pytest

from support.drivers import FAMILIES, open_browser
from support.histories import DAY, remember
from support.programs import trodden
from support.website import Website
from trodden.folders import data_folder
from trodden.history.exporting import export_visits
from trodden.history.records import Visit
from trodden.history.schema import open_history

AGENT = "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0"


@pytest.fixture(scope="module", params=FAMILIES)
def shared_browser(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    with open_browser(request.param, folder / "user", folder / "trodden") as browser:
        yield browser


@pytest.fixture
def shared_history(shared_browser, home, monkeypatch):
    """Spares a restart of the host, for tests that other sites' visits cannot disturb."""
    monkeypatch.setenv("TRODDEN_HOME", str(shared_browser.home))


@pytest.fixture
def browser(shared_browser, home):
    # A new tab has no past, and its Link Analyzer is off.
    driver = shared_browser.driver
    driver.switch_to.window(driver.window_handles[0])
    driver.switch_to.new_window("tab")
    shared_browser.tab = driver.current_window_handle
    shared_browser.close_other_tabs()
    if data_folder() != shared_browser.home:
        shared_browser.move_to(home)
    return shared_browser


@pytest.fixture
def site():
    with Website() as website:
        yield website


@pytest.fixture
def rehearse(site):
    """Give the history a daily walk along some of the site's paths."""

    def walk(*paths, days=25, titles=None):
        visits, now = [], time.time()
        for day in range(days, 0, -1):
            for step, path in enumerate(paths):
                title = (titles or {}).get(path, f"Page {path}")
                parent = site.url(paths[step - 1]) if step else None
                visits.append(Visit(site.url(path), now - day * DAY + 30 * step, title, parent))
        with closing(open_history()) as db:
            remember(db, visits)

    return walk


@pytest.fixture
def import_visitors(site, tmp_path):
    """Import a log in which every visitor went from `/a` by way of `/used` to `/far`."""

    def line(visitor, step, path, referer):
        moment = time.gmtime(time.time() - DAY + 600 * visitor + 20 * step)
        return (
            f"203.0.113.{visitor} - - [{time.strftime('%d/%b/%Y:%H:%M:%S', moment)} +0000] "
            f'"GET {path} HTTP/1.1" 200 512 "{referer}" "{AGENT}"\n'
        )

    def run():
        steps = [("/a", "-"), ("/used", site.url("/a")), ("/far", site.url("/used"))]
        lines = [line(who, n, *step) for who in range(1, 81) for n, step in enumerate(steps)]
        lines += [
            line(who, n, path, "-") for who in range(81, 121) for n, path in enumerate(["/x", "/y"])
        ]
        (tmp_path / "access.log").write_text("".join(lines))
        trodden("site", "import", site.url(), tmp_path / "access.log")

    return run


@pytest.fixture
def trail(site):
    """The site's recorded visits in order, each as `/page` or `/parent > /page`."""

    def recorded():
        with closing(open_history()) as db:
            export_visits(db, lines := io.BytesIO(), lambda *_: None)
        visits = map(json.loads, lines.getvalue().splitlines())
        return [
            " > ".join(filter(None, [visit.get("from"), visit["url"]])).replace(site.url(""), "")
            for visit in visits
            if site.name in visit["url"] and not visit.get("hop")
        ]

    return recorded
