"""A real hub, and four members in real browsers."""

import pytest

from support.drivers import eventually, open_browser, until
from support.programs import files_holding
from support.website import Website, links


@pytest.mark.timeout(400)
def test_three_members_read_a_page_and_a_fourth_is_offered_it(hub, tmp_path):
    with Website() as wiki, Website() as bank:
        start = wiki.page("/start", links("/handbook"))
        wiki.page("/handbook", title="The on-call handbook")
        statement = bank.page("/statement", links(start), title="Overdrawn")

        def member(number, family):
            return open_browser(family, tmp_path / f"user-{number}", tmp_path / f"home-{number}")

        def join_and_start(browser):
            browser.close_other_tabs()  # the welcome page
            browser.dashboard("team")
            browser.type("Invitation", hub.invitation)
            browser.await_text(hub.url)
            browser.type("Site to share", wiki.name)
            browser.press("Share", within="dialog")
            eventually(lambda: browser.ask("team")["sites"], [wiki.name])
            browser.go(statement)
            browser.follow(start)

        def readings():
            return [line.split()[-1] for line in hub.command("members").stdout.splitlines()[1:]]

        for number, family in enumerate(["chromium", "firefox", "chromium"], 1):
            with member(number, family) as browser:
                join_and_start(browser)
                browser.follow("/handbook")
                eventually(readings, ["2"] * number)

        with member(4, "firefox") as browser:
            join_and_start(browser)
            (row,) = browser.card()
            assert "The on-call handbook" in row
            assert "new to you" in row.lower()
            with browser.popup():
                browser.await_text("The on-call handbook")

    assert until(lambda: files_holding(hub.home, wiki.name))
    assert files_holding(tmp_path / "home-4", "Overdrawn")
    for private in (f"{bank.name}/", "Overdrawn"):
        assert not files_holding(hub.home, private)
