"""What counts as a visit, and which page led to which."""

import pytest
from selenium.webdriver import ActionChains, Keys

from support.drivers import eventually, until
from support.programs import exported, files_holding
from support.website import links

pytestmark = pytest.mark.usefixtures("shared_history")

APP = """<button onclick="history.pushState(0, '', '/app/inbox');
    setTimeout(() => document.title = 'Inbox', 50)">Inbox</button>
<button onclick="history.replaceState(0, '', '?scrolled=300')">Scroll</button>"""


def test_links_make_steps_and_the_address_bar_does_not(browser, site, trail):
    site.page("/b", '<a href="/c" rel="noreferrer">on</a>')
    browser.go(site.page("/a", links("/b")))
    browser.follow("/b")
    browser.follow("/c")
    browser.go(site.url("/typed"))
    eventually(trail, ["/a", "/a > /b", "/b > /c", "/typed"])
    assert exported()[-1]["title"] == "Page /typed"


def test_going_back_is_a_visit_but_reloading_and_jumping_within_a_page_are_not(
    browser, site, trail
):
    browser.go(site.page("/a", links("/b", "/c", "#part")))
    browser.follow("/b")
    browser.driver.back()
    browser.follow("#part")
    browser.driver.refresh()
    browser.follow("/c")
    eventually(trail, ["/a", "/a > /b", "/a", "/a > /c"])


def test_links_opened_in_tabs_all_come_from_their_page(browser, site, trail):
    browser.go(site.page("/a", links("/b", "/c") + '<a href="/d" target="_blank">d</a>'))
    for href in ("/b", "/c"):
        link = browser.find(f'a[href="{href}"]')
        ActionChains(browser.driver).key_down(Keys.CONTROL).click(link).key_up(
            Keys.CONTROL
        ).perform()
    browser.click('a[href="/d"]')
    eventually(lambda: sorted(trail()), ["/a", "/a > /b", "/a > /c", "/a > /d"])


def test_single_page_routes_are_pages_with_their_own_titles(browser, site, trail):
    browser.go(site.page("/app", APP + links("#/sent")))
    browser.press("Inbox")
    eventually(lambda: exported()[-1]["title"], "Inbox")
    browser.follow("#/sent")
    browser.press("Scroll")
    browser.go(site.url("/end"))
    eventually(trail, ["/app", "/app > /app/inbox", "/app/inbox > /app/inbox#/sent", "/end"])


@pytest.mark.parametrize(
    "hop",
    [
        None,
        "<script>location.replace('/new')</script>",
        '<meta http-equiv=refresh content="0;/new">',
    ],
    ids=["server", "script", "refresh"],
)
def test_a_redirect_credits_the_link_that_was_clicked(browser, site, trail, hop):
    site.page("/old", hop) if hop else site.redirect("/old", "/new")
    browser.go(site.page("/a", links("/old")))
    browser.follow("/old", arrives_at=site.url("/new"))
    eventually(trail, ["/a", "/a > /new"])
    assert exported()[-1]["link"] == site.url("/old")


def test_error_pages_and_frames_are_not_visits(browser, site, trail):
    site.page("/gone", links("/b"), status=404)
    browser.go(site.page("/a", links("/gone") + '<iframe src="/framed"></iframe>'))
    browser.follow("/gone")
    browser.follow("/b")
    eventually(trail, ["/a", "/b"])


def test_a_prerendered_page_counts_only_once_it_is_shown(browser, site, trail):
    rules = '{"prerender": [{"urls": ["/shown", "/unseen"]}]}'
    browser.go(
        site.page("/a", f'{links("/shown")}<script type="speculationrules">{rules}</script>')
    )
    if browser.family == "chromium":  # Firefox does not prerender
        until(lambda: {"/shown", "/unseen"} <= set(site.requested))
    browser.click('a[href="/shown"]')
    eventually(trail, ["/a", "/a > /shown"])


def test_restored_tabs_make_no_visits_and_no_steps(browser, site, trail):
    browser.go(site.page("/a", links("/b")))
    browser.follow("/b")
    # Duplicating restores a tab from its saved state, as starting the browser does.
    restore = """const [tab] = await chrome.tabs.query({url: "http://*/b"});
        for (let i = 0; i < 6; i++) await chrome.tabs.duplicate(tab.id)"""
    loaded = "return (await chrome.tabs.query({url: 'http://*/b', status: 'complete'})).length"
    with browser.aside():
        browser.run(restore)
        eventually(lambda: browser.run(loaded), 7)
    browser.go(site.url("/end"))
    eventually(trail, ["/a", "/a > /b", "/end"])


def test_a_page_cannot_flood_the_history_by_script(browser, site, trail):
    browser.go(site.url("/a"))
    browser.run("for (let i = 0; i < 60; i++) history.pushState(0, '', `/made/${i}`)")
    browser.go(site.url("/end"))
    until(lambda: trail()[-1:] == ["/end"])
    assert len(trail()) == 1 + 10 + 1


def test_a_private_window_leaves_nothing(browser, site, trail):
    browser.go(site.page("/a", links("/b")))
    browser.open_private(
        site.page("/hidden-page", "<script>onload = () => fetch('/seen')</script>")
    )
    until(lambda: "/seen" in site.requested)
    browser.follow("/b")
    eventually(trail, ["/a", "/a > /b"])
    assert files_holding(browser.home, "hidden-page") == []
