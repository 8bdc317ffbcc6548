"""What Chromium and Firefox really write, and where they really look for the host."""

import os

import pytest

from support.drivers import FAMILIES, eventually, open_browser, until
from support.programs import exported, trodden
from support.website import Website, links
from trodden.browsers.sources import open_source
from trodden.folders import cache_folder


def pages_and_hops(profile):
    with open_source(profile) as source:
        visits = [visit for visit in source.visits() if visit.url.startswith("http://127.0.0.1")]
    pages = {(visit.parent, visit.link, visit.url) for visit in visits if not visit.hop}
    return pages, {visit.url for visit in visits if visit.hop}


@pytest.mark.parametrize("family", FAMILIES)
def test_a_running_browsers_profile_is_imported_as_it_was_browsed(family, tmp_path, home):
    with (
        Website() as site,
        Website() as elsewhere,
        open_browser(family, tmp_path / "user", home, extension=False) as browser,
    ):
        url, far = site.url, elsewhere.url("/far")
        tabs = "".join(f'<a href="{to}" target="_blank">tab</a> ' for to in ("/tab", far))
        file = '<a href="/file" download>file</a>'
        start = site.page("/start", tabs + file + links("/b", "/moved", "/script", "/gone"))
        site.page("/b", '<iframe src="/framed"></iframe>')
        site.redirect("/moved", "/c")
        site.responses["/script"] = (200, {}, b"<script>location.replace('/d')</script>")
        site.page("/gone", "Not found", status=404)

        browser.go(start)
        for href in ("/tab", far):
            browser.click(f'a[href="{href}"]')
            browser.driver.switch_to.window(browser.tab)
        for href, end in {"/b": "/b", "/moved": "/c", "/script": "/d", "/gone": "/gone"}.items():
            browser.follow(href, arrives_at=url(end))
            browser.driver.back()
        browser.driver.refresh()
        browser.click("a[download]")
        until(lambda: "/file" in site.requested)
        browser.go(url("/typed"))

        profile = browser.profile / "Default" if family == "chromium" else browser.profile
        pages = {(None, None, start), (None, None, url("/typed"))}
        pages |= {(start, None, page) for page in (url("/tab"), far, url("/b"))}
        pages |= {(start, url("/moved"), url("/c")), (start, url("/script"), url("/d"))}
        # Chromium writes every ten seconds.
        eventually(lambda: pages_and_hops(profile), (pages, {url("/moved"), url("/script")}))
        trodden("import", profile)

    imported = {(visit.get("from"), visit["url"], visit["title"]) for visit in exported()}
    assert {(start, far, "Page /far"), (start, url("/c"), "Page /c")} <= imported


@pytest.mark.parametrize("family", FAMILIES)
def test_a_browser_reaches_the_host_after_trodden_install(family, tmp_path, home):
    user = tmp_path / "Zoë Smith"
    cache = cache_folder().parent
    folders = {"HOME": user, "XDG_CONFIG_HOME": user / ".config", "XDG_CACHE_HOME": cache}
    trodden("install", env=os.environ | folders)

    profile = user / ".config/chromium" if family == "chromium" else None
    with (
        Website() as site,
        open_browser(family, user, home, profile=profile, host=False) as browser,
    ):
        browser.go(site.url("/first"))
        eventually(lambda: [visit["url"] for visit in exported()], [site.url("/first")])
