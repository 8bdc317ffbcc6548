"""The card of suggestions in a page's corner."""

import pytest
from selenium.webdriver import ActionChains, Keys

from support.drivers import eventually, until
from support.programs import Host
from support.website import MARKUP, links

PAGE = f'<input autofocus aria-label="Search">{links("/b")}<p id="end">The end</p>'


@pytest.fixture
def habit(browser, site, rehearse):
    """The address of a page after which another always follows."""
    rehearse("/a", "/b", titles={"/b": MARKUP})
    return site.page("/a", PAGE)


def suggested(url):
    with Host() as host:
        return [row["url"] for row in host.ask("suggest", url=url)["suggestions"]]


def test_the_card_names_the_usual_next_page_as_text_and_opens_it(browser, site, habit):
    browser.go(habit)
    (row,) = browser.card()
    assert MARKUP in row
    assert "after this page, 25 of 25 times" in row
    with browser.inside("card"):
        assert browser.texts("#rows img, #rows b") == []
        browser.find("#rows a").click()
    eventually(lambda: browser.driver.current_url, site.url("/b"))


def test_the_card_takes_no_focus_moves_nothing_and_gives_way_to_typing(browser, habit):
    layout = """const {scrollWidth, scrollHeight} = document.documentElement;
        return [scrollWidth, scrollHeight, end.getBoundingClientRect().y, document.activeElement]"""
    browser.go(habit)
    browser.card()
    browser.find("input").click()
    with_card = browser.run(layout)
    ActionChains(browser.driver).send_keys("hello").perform()
    eventually(browser.frames, {})
    assert browser.run(layout) == with_card
    assert browser.find("input").get_property("value") == "hello"


def test_escape_closes_the_card(browser, habit):
    browser.go(habit)
    browser.card()
    ActionChains(browser.driver).send_keys(Keys.ESCAPE).perform()
    until(lambda: not browser.frames(), patience=8)  # it would fade by itself after 12 s


def test_the_card_makes_way_for_a_link_beneath_the_clear_part_of_its_frame(browser, site, habit):
    site.page("/a", '<a href="/c" style="position: fixed; right: 90px; bottom: 170px">Beneath</a>')
    browser.go(habit)
    browser.card()
    browser.toggle_analyzer()
    browser.await_marks({"a": "red"})
    ActionChains(browser.driver).move_to_element(browser.find("a")).move_by_offset(3, 0).perform()
    until(lambda: "Trodden’s suggestions" not in browser.frames(), patience=8)
    browser.follow("/c")


def test_not_this_page_is_remembered(browser, site, habit):
    assert site.url("/b") in suggested(habit)
    browser.go(habit)
    with browser.inside("card"):
        browser.press("Not this page")
    eventually(browser.frames, {})
    until(lambda: site.url("/b") not in suggested(habit))


def test_not_on_this_site_is_remembered(browser, site, habit):
    browser.go(habit)
    with browser.inside("card"), Host() as host:
        browser.press("Not on this site")
        eventually(lambda: host.ask("settings")["settings"]["no_cards_on"], [site.name])


def test_a_route_made_by_script_gets_no_card_but_one_made_by_a_click_does(
    browser, site, habit, trail
):
    browser.go(
        site.page("/start", "<button onclick=\"history.pushState(0, '', '/a')\">Go</button>")
    )
    browser.run("history.pushState(0, '', '/a')")
    until(lambda: trail()[-1] == "/start > /a")
    assert browser.frames() == {}
    browser.go(site.url("/start"))
    browser.press("Go")
    assert MARKUP in browser.card()[0]


def test_a_sandboxed_page_is_not_left_with_an_empty_frame(browser, site, habit):
    browser.go(
        site.page("/a", PAGE, headers={"Content-Security-Policy": "sandbox allow-same-origin"})
    )
    until(browser.frames)
    eventually(browser.frames, {})


def test_a_page_with_nothing_to_show_is_left_untouched(browser, site, trail):
    browser.go(site.page("/new", "<p>Hello</p>"))
    eventually(trail, ["/new"])
    assert browser.run("return [...document.querySelectorAll('*')].map((e) => e.localName)") == [
        *("html", "head", "meta", "title", "body", "p")
    ]
