"""The toolbar popup and its switches."""

import time

from support.drivers import eventually, until
from support.programs import Host, trodden
from support.website import MARKUP, links

OPEN_PAGES = "return (await chrome.tabs.query({url: 'http://*/*'})).map(({url}) => url ?? '')"


def setting(name):
    with Host() as host:
        return host.ask("settings")["settings"][name]


def test_it_suggests_for_the_page_and_opens_a_suggestion_in_its_tab(browser, site, rehearse):
    rehearse("/a", "/b", titles={"/b": MARKUP})
    browser.go(site.url("/a"))
    with browser.popup():
        browser.await_text(MARKUP, "[aria-label='Where next']")
        assert browser.run("return suggestions.scrollWidth <= suggestions.clientWidth")
        browser.press(MARKUP)
    eventually(lambda: browser.driver.current_url, site.url("/b"))


def test_a_blank_tab_offers_where_to_pick_up_and_opens_a_group(browser, site, rehearse):
    paths = ["/calendar", "/mail", "/news"]
    rehearse(*paths, days=40)
    with browser.aside("learned"):  # which has the longer rules mined now
        browser.find(".paths")
    with browser.popup():
        browser.await_text("Page /mail", "[aria-label='Pick up where you left off']")
        browser.press("Open all")
        eventually(lambda: sorted(browser.run(OPEN_PAGES)), [site.url(path) for path in paths])


def test_the_start_up_badge_points_to_where_to_pick_up_once(browser, site, rehearse):
    rehearse("/a", "/b", "/c", "/d", "/e", "/f")
    browser.dashboard("sites")
    browser.run("await (await import('/background/startup.js')).onStartup()")
    badge = "return chrome.action.getBadgeText({})"
    until(lambda: browser.run(badge).isdigit())
    browser.stop_background()  # so that it reads what this page's copy of the module has kept
    browser.go(site.url("/a"))
    with browser.popup():
        browser.await_text("Pick up where you left off")
        assert browser.texts("body")[0].count("Page /b") == 1
        assert browser.run(badge) == ""


def test_it_switches_the_link_analyzer(browser, site, rehearse):
    rehearse("/a", "/b")
    browser.go(site.page("/a", links("/b")))
    for color in ("green", None):
        with browser.popup():
            browser.press("Link Analyzer")
            checked = "return document.querySelector('[data-key=\"Link Analyzer\"]').defaultChecked"
            eventually(lambda: browser.run(checked), bool(color))  # noqa: B023
        browser.await_marks({"a": color})


def test_it_pauses_and_resumes(browser, site, trail):
    for state, path in [("Paused", "/during"), ("Connected", "/after")]:
        with browser.popup():
            browser.press("Pause recording")
            browser.await_text(state, "#state")
        browser.go(site.url(path))
    eventually(trail, ["/after"])


def test_it_holds_cards_back_for_an_hour(browser):
    with browser.popup():
        browser.press("No cards for an hour")
        browser.await_text("Until", "#controls")
        assert 3400 < setting("snoozed_until") - time.time() <= 3601
        browser.press("No cards for an hour")
        until(lambda: not setting("snoozed_until"))


def test_it_stops_suggesting_a_site_and_takes_that_back(browser, site):
    browser.go(site.url("/a"))
    for muted in ([site.name], []):
        with browser.popup():
            browser.press("Never suggest this site")
            eventually(lambda: setting("never_suggest"), muted)


def test_it_stops_recording_a_site_and_offers_to_erase_it(browser, site, trail):
    browser.go(site.url("/a"))
    eventually(trail, ["/a"])
    with browser.popup():
        browser.press("Never record this site")
        browser.await_text("Still stored: 1 visit")
        browser.press("Erase them")
        eventually(trail, [])
    browser.go(site.url("/unrecorded"))
    with browser.popup():
        browser.press("Never record this site")
        eventually(lambda: setting("exclude"), [])
    browser.go(site.url("/b"))
    eventually(trail, ["/b"])


def test_it_says_when_a_wider_rule_keeps_a_site_unrecorded(browser, site):
    trodden("exclude", "127.0.0.1")
    browser.go(site.url("/a"))
    with browser.popup():
        browser.press("Never record this site")
        browser.await_text("A wider rule covers this page", "#problem")


def test_on_an_imported_site_it_offers_what_visitors_read_next(browser, site, import_visitors):
    import_visitors()
    browser.go(site.url("/a"))
    with browser.popup():
        browser.await_text("/used", "[aria-label='Visitors read next']")
