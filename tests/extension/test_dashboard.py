"""The dashboard: the first run, what was learned, and each control."""

import time

import pytest
from selenium.webdriver.support.select import Select

from support.browser_files import ChromiumHistory
from support.drivers import FAMILIES, eventually, open_browser, until
from support.hubs import Hub
from support.programs import Host, exported, files_holding
from support.website import MARKUP


def settings(browser):
    return browser.ask("settings")["settings"]


@pytest.mark.parametrize("family", FAMILIES)
def test_the_first_run_imports_a_profile_and_ends_on_suggestions(family, tmp_path, home):
    user = tmp_path / "user"
    with ChromiumHistory(user / ".config/vivaldi/Default/History") as history:
        for _ in range(20):
            mail = history.visit("https://mail.example/", how=history.TYPED, title="Morning mail")
            history.visit("https://news.example/", source=mail, title="Morning news")

    with open_browser(family, user, home) as browser:
        browser.dashboard("sites")
        views = "return chrome.extension.getViews({type: 'tab'}).map((view) => view.location.hash)"
        until(lambda: "#welcome" in browser.run(views))
        browser.dashboard("welcome")
        browser.await_text("Connected to Trodden")
        browser.await_text("Vivaldi Default\n40 visits")
        browser.press("Import")
        browser.await_text("Imported 40 visits")
        browser.await_text("Morning mail", "[aria-label='Your first suggestions']")


def test_what_was_learned_shows_paths_habits_and_the_evaluation(browser, site, rehearse):
    rehearse("/in", "/middle", "/out", titles={"/in": MARKUP})
    browser.dashboard("learned")
    browser.await_text("25 of 25 times", ".habit")
    browser.type("Page to show", f"{site.name}/middle")
    browser.await_text("Page /middle", ".trunk")
    browser.await_text(f"{MARKUP}\n25 times", "[aria-label='Came from']")
    browser.press("Page /out", within="[aria-label='Went on to']")
    browser.await_text("Page /out", ".trunk")
    browser.press("Replay my history")
    browser.await_text("Frecency", ".chart")
    assert browser.texts(".chart th")[0] == "Trodden"
    assert browser.texts("main img") == []


def test_history_is_searched_and_a_page_is_forgotten(browser, rehearse, trail):
    rehearse("/kept", "/regretted", days=2, titles={"/regretted": f"Regretted {MARKUP}"})
    browser.dashboard("history")
    browser.type("Search by title or address", "regretted")
    eventually(lambda: browser.texts(".page-title"), [f"Regretted {MARKUP}"])
    browser.press("Paths of")
    browser.await_text("Page /kept", ".unfolded")
    browser.press("Forget Regretted")
    browser.press("Cancel", within="dialog")
    assert len(trail()) == 4
    browser.press("Forget Regretted")
    browser.press("Forget", within="dialog")
    browser.await_text("Erased 2 visits")
    assert trail() == ["/kept", "/kept"]
    assert files_holding(browser.home, "egretted") == []


def test_long_history_comes_a_screenful_at_a_time(browser, site, rehearse):
    rehearse(*(f"/many/{number}" for number in range(70)), days=1)
    browser.dashboard("history")
    browser.type("Search by title or address", f"{site.name}/many")
    until(lambda: not browser.texts("[aria-busy=true]"))
    browser.press("Show more")
    eventually(lambda: len(set(browser.texts(".page-title"))), 70)


def test_settings_are_saved(browser):
    browser.dashboard("privacy")
    browser.press("Quiet")
    browser.await_text("Only when Trodden is very sure")
    browser.type("No cards while on", "video.example")
    browser.find("[aria-label='Remove video.example']")
    browser.type("Never suggest", "ads.example")
    browser.press("Remove video.example")
    eventually(lambda: browser.texts(".chips li"), ["ads.example"])
    browser.press("Pause recording")
    until(lambda: settings(browser)["paused"])
    saved = settings(browser)
    assert [saved[key] for key in ("cards", "no_cards_on", "never_suggest")] == [
        *("quiet", [], ["ads.example"])
    ]


def test_excluding_offers_to_erase_and_names_a_bad_pattern(browser, site, rehearse, trail):
    rehearse("/open", "/private/a", days=2)
    browser.dashboard("privacy")
    browser.type("Never record", "not a pattern")
    browser.await_text("not a pattern", ".problem")
    browser.type("Never record", f"{site.name}/private/*")
    browser.await_text("the 2 visits already stored", "dialog")
    browser.press("Forget", within="dialog")
    eventually(trail, ["/open", "/open"])
    browser.press(f"Remove {site.name}")
    eventually(lambda: settings(browser)["exclude"], [])


def test_a_shorter_retention_asks_before_it_erases(browser, rehearse, trail):
    rehearse("/a", days=40)
    browser.dashboard("privacy")
    Select(browser.find("select")).select_by_visible_text("30 days")
    browser.await_text("Keep only 30 days?", "dialog")
    assert len(trail()) == 40
    browser.press("Erase older visits")
    eventually(lambda: len(trail()), 29)


def test_the_export_lands_in_downloads(browser, site, rehearse):
    rehearse("/exported", days=1)
    browser.dashboard("privacy")
    browser.press("Export everything")
    browser.await_text("Saved", "#toast")
    assert files_holding(browser.downloads, site.url("/exported"))


def test_a_site_is_listed_and_its_report_is_saved(browser, site, import_visitors):
    import_visitors()
    browser.dashboard("sites")
    browser.await_text("320 views", ".sites")
    browser.press("Save report")
    (report,) = until(lambda: [p for p in browser.downloads.glob("*.html") if p.stat().st_size])
    assert site.name in report.read_text()


def test_a_member_previews_shares_unshares_and_leaves(browser, site, rehearse, tmp_path):
    rehearse("/a", "/b", days=2, titles={"/b": MARKUP})
    with Hub(tmp_path / "hub") as hub:
        browser.dashboard("team")
        browser.type("Invitation", f"wrong@{hub.url}")
        browser.await_text("invitation", ".problem")
        browser.type("Invitation", hub.invitation)
        browser.type("Site to share", site.name)
        browser.await_text(MARKUP, "dialog")
        assert files_holding(hub.home, site.name) == []
        browser.press("Also send 4 past visits")
        browser.press("Share", within="dialog")
        until(lambda: files_holding(hub.home, site.url("/b")))

        browser.go(site.url("/a"))
        with browser.popup():
            browser.await_text("Shared with your team")

        browser.dashboard("team")
        browser.press("Stop sharing")
        browser.press("Stop sharing", within="dialog")
        browser.await_text("You share nothing yet")
        browser.press("Leave the team")
        browser.press("Leave", within="dialog")
        browser.await_text("Join a team")


def test_a_period_a_site_and_everything_are_forgotten(browser, site, rehearse, trail):
    def confirm_until(recorded, expected):
        browser.press("Forget", within="dialog")
        eventually(recorded, expected)

    rehearse("/old", days=3)
    with Host() as host:
        host.visit(site.url("/recent"), time.time() - 60)
        host.visit(site.url("/one-day"), time.mktime((2024, 5, 6, 23, 30, 0, 0, 0, -1)))
        host.visit("https://other.example/", time.time() - 7200)
    browser.dashboard("privacy")
    browser.press("Forget the last hour")
    confirm_until(trail, ["/one-day", "/old", "/old", "/old"])
    browser.run(
        "for (const day of document.querySelectorAll('[type=date]')) day.value = '2024-05-06'"
    )
    browser.press("Forget these days")
    confirm_until(trail, ["/old"] * 3)
    with Host() as host:
        for age, path in enumerate(["/notes/2", "/notes/1", "/notes"], 2):
            host.visit(site.url(path), time.time() - age * 7200)
    browser.type("Site or page to forget", f"{site.name}/notes")
    browser.await_text("Forget the page", "dialog")
    confirm_until(trail, ["/old"] * 3 + ["/notes/1", "/notes/2"])
    browser.type("Site or page to forget", f"{site.name}/notes/*")
    confirm_until(trail, ["/old"] * 3)
    browser.type("Site or page to forget", site.name)
    browser.await_text("and its subdomains", "dialog")
    confirm_until(trail, [])
    assert exported()
    browser.press("Forget everything")
    confirm_until(exported, [])
