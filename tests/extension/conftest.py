"""A file's tests share one browser of each family. Each test has a site of its own."""

import time

import pytest

from support.drivers import FAMILIES, open_browser
from support.programs import Host, exported, trodden
from support.website import Website

DAY = 24 * 3600
AGENT = "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0"


@pytest.fixture(scope="module", params=FAMILIES)
def shared_browser(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    with open_browser(request.param, folder / "user", folder / "trodden") as browser:
        yield browser


@pytest.fixture
def browser(shared_browser, home, monkeypatch):
    monkeypatch.setenv("TRODDEN_HOME", str(shared_browser.home))
    shared_browser.close_other_tabs()
    yield shared_browser
    # A new tab has no history, and its Link Analyzer is off.
    shared_browser.driver.switch_to.window(shared_browser.driver.window_handles[0])
    shared_browser.driver.switch_to.new_window("tab")
    shared_browser.tab = shared_browser.driver.current_window_handle
    (shared_browser.home / "settings.toml").unlink(missing_ok=True)


@pytest.fixture
def site():
    with Website() as website:
        yield website


@pytest.fixture
def rehearse(site):
    """Give the history a daily walk along some of the site's paths."""

    def walk(*paths, days=25, titles=None):
        with Host() as host:
            for day in range(days, 0, -1):
                start, parent = time.time() - day * DAY, None
                for step, path in enumerate(paths):
                    title = (titles or {}).get(path, f"Page {path}")
                    host.visit(site.url(path), start + 30 * step, parent, title)
                    parent = site.url(path)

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
        visits = [visit for visit in exported() if site.name in visit["url"]]
        return [
            " > ".join(filter(None, [visit.get("from"), visit["url"]])).replace(site.url(""), "")
            for visit in visits
            if not visit.get("hop")
        ]

    return recorded
