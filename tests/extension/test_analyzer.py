"""The Link Analyzer, judged by the pixels that it draws."""

import pytest
from selenium.webdriver import ActionChains, Keys

from support.drivers import eventually, ink_in, until
from support.website import links

pytestmark = pytest.mark.usefixtures("shared_history")

USED, UNUSED = "[href='/used']", "[href='/unused']"
BOTH = {USED: "green", UNUSED: "red"}
PAIR = links("/used", "/unused")
PICTURE = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='120' height='90'/>"
STRICT = {
    "X-Frame-Options": "DENY",
    "Content-Security-Policy": "default-src 'none'; require-trusted-types-for 'script'",
    "Cross-Origin-Embedder-Policy": "require-corp",
    "Cross-Origin-Opener-Policy": "same-origin",
}


@pytest.fixture
def analyze(browser, site, rehearse):
    """Switch the analyzer on for a page from which `/used` was always followed."""

    def show(body, days=25, **options):
        rehearse("/a", "/used", days=days)
        browser.go(site.page("/a", body, **options))
        browser.toggle_analyzer()

    return show


def evidence(browser, selector):
    ActionChains(browser.driver, duration=0).move_to_element(browser.find(selector)).perform()
    with browser.inside("marks"):
        return until(lambda: browser.texts("#evidence:not([hidden])"))[0]


def region(browser, box):
    return ink_in(browser.screenshot().crop(box))


def test_marks_let_clicks_through_and_stay_on_from_page_to_page(browser, site, analyze):
    site.page("/used", links("/never"))
    analyze(PAIR)
    browser.await_marks(BOTH)
    browser.follow("/used")
    browser.await_marks({"[href='/never']": "red"})
    browser.driver.back()
    browser.await_marks(BOTH)


def test_a_page_that_forbids_frames_and_all_else_gets_its_colors(browser, analyze):
    analyze(PAIR, headers=STRICT)
    browser.await_marks(BOTH)


def test_three_views_make_no_link_red(browser, analyze):
    analyze(PAIR, days=2)
    with browser.inside("legend"):
        browser.await_text("From 3 views of this page in your history")
    assert "Too little evidence" in evidence(browser, UNUSED)
    assert browser.marks(UNUSED) == [None]


def test_a_headline_that_appeared_today_is_not_red(browser, site, analyze):
    analyze(PAIR)
    browser.await_marks(BOTH)
    browser.go(site.page("/a", PAIR + links("/today")))
    browser.await_marks(BOTH | {"[href='/today']": None})


def test_two_links_to_one_page_both_say_that_they_share_its_clicks(browser, analyze):
    analyze('<header><a href="/used">Pricing</a></header><main><p>.<p><a href="/used">See</a>', 40)
    browser.await_marks({"header a": "green", "main a": "green"})
    for selector in ("main a", "header a"):
        assert "40 clicks in 41 views of this page\nShared by 2 links" in evidence(
            browser, selector
        )


def test_the_keyboard_brings_up_the_evidence(browser, analyze):
    analyze(PAIR)
    browser.await_marks(BOTH)
    browser.find(USED).send_keys(Keys.TAB)
    with browser.inside("marks"):
        browser.await_text("0 clicks in 26 views", "#evidence")


def test_menus_pictures_and_late_links_are_marked_and_nothing_moves(browser, site, rehearse):
    body = f"""<nav style="display: flex; gap: 30px"><a id="flex" href="/unused">Flex</a>
        <details><summary>More</summary><a id="folded" href="/unused">Folded</a></details></nav>
        <p><a href="/used"><img alt="" src="{PICTURE}"></a></p>"""
    state = """return [document.documentElement.scrollHeight, document.body.outerHTML,
        [...document.body.querySelectorAll("*")].map((e) => e.getBoundingClientRect().toJSON())]"""
    rehearse("/a", "/used")
    browser.go(site.page("/a", body))
    before = browser.run(state)
    browser.toggle_analyzer()
    browser.await_marks({"#flex": "red", "img": "green"})
    assert browser.run(state) == before
    assert region(browser, (0, 50, 14, 80)) == "green", "the whole picture is framed"

    browser.click("summary")
    browser.run("document.body.insertAdjacentHTML('beforeend', '<a id=late href=/used>Late</a>')")
    browser.await_marks({"#folded": "red", "#late": "green"})

    browser.toggle_analyzer()
    browser.await_marks(dict.fromkeys(["#flex", "img", "#folded", "#late"]))
    assert set(browser.frames()) <= {"Trodden’s suggestions"}


def test_marks_follow_scrolling_and_hide_under_a_sticky_header(browser, analyze):
    header = '<div style="position: fixed; inset: 0 0 auto; height: 100px; background: #fff"></div>'
    analyze(f'{header}<div style="height: 3000px"></div>{PAIR}<div style="height: 3000px"></div>')
    browser.run("scrollTo(0, 2850)")
    browser.await_marks(BOTH)
    browser.run("scrollBy(0, document.links[0].getBoundingClientRect().top - 75)")
    browser.await_marks({USED: None, UNUSED: "red"})


def test_marks_keep_up_with_five_thousand_links_and_an_endless_scroll(browser, analyze):
    more = (
        "onscroll = () => document.body.insertAdjacentHTML('beforeend', '<p><a href=/used>+</a>')"
    )
    many = " ".join(f'<a href="/n/{n}">link {n}</a>' for n in range(5000))
    analyze(f'<body style="margin-left: 340px">{many}<script>{more}</script>')
    browser.await_marks({"[href='/n/3']": "red"})
    browser.run("scrollTo(0, 1e6)")
    browser.find(USED)
    browser.run("onscroll = null; document.body.style.paddingBottom = '400px'; scrollTo(0, 1e6)")
    browser.await_marks({"[href='/n/4999']": "red", USED: "green"})


@pytest.mark.parametrize(
    "style",
    [
        "html { zoom: 1.5 } body { margin: 150px 300px }",
        "html { direction: rtl; height: 3000px }",
        "html { color-scheme: dark; background: #111 }",
        "html { transform: translateY(40px) } div, iframe { display: none !important }",
    ],
    ids=["zoomed", "right-to-left", "dark", "transformed"],
)
def test_marks_land_on_their_links_whatever_the_page_style(browser, analyze, style):
    analyze(f"<style>{style}</style>{PAIR}")
    browser.await_marks(BOTH)
    background = (0x11,) * 3 if "dark" in style else (0xFF,) * 3
    assert browser.screenshot().getpixel((700, 400)) == background, "the sheet is clear"


def test_links_inside_web_components_are_marked(browser, analyze):
    def component(name, mode, href):
        inner = f'<template shadowrootmode="{mode}"><a href="{href}"><slot></slot></a></template>'
        return f"<p><x-{name}>{inner}<b>Slotted text</b></x-{name}></p>"

    analyze(component("open", "open", "/used") + component("closed", "closed", "/unused"))
    browser.await_marks({"x-open": "green", "x-closed": "red"})


def test_the_legend_counts_lists_and_switches(browser, analyze):
    analyze(PAIR + links("/unused-too", "mailto:a@example.org"))
    with browser.inside("legend"):
        eventually(lambda: browser.texts(".counts b")[:4], ["1", "0", "2", "1"])
        assert not browser.find("[data-key='Whose clicks visitors']").is_enabled()
        browser.press("Left alone")
        eventually(lambda: browser.texts(".entries strong"), ["/unused", "/unused-too"])
        browser.press("Back to the legend")
        browser.press("Rules")
        eventually(lambda: browser.texts("[aria-pressed=true]"), ["Me", "Rules"])
        browser.press("Fold the legend")
        until(lambda: browser.run("return innerHeight") < 100)
        browser.press("Switch the Link Analyzer off")
    browser.await_marks({USED: None, UNUSED: None})


def test_an_owner_sees_visitors_verdicts_and_missing_links_and_reviews_a_red_one(
    browser, site, import_visitors
):
    import_visitors()
    browser.go(site.page("/a", PAIR))
    browser.toggle_analyzer()
    browser.await_marks(BOTH)
    with browser.inside("legend"):
        browser.await_text("From 80 views of this page in the site’s logs")
        browser.press("Missing links")
        browser.await_text("/far", ".entries")
        browser.press("Back to the legend")
        browser.press("Left alone")
        browser.press("Disagree")
        eventually(lambda: browser.texts("[aria-pressed=true]"), ["Disagree"])

    browser.driver.refresh()
    with browser.inside("legend"):
        browser.press("Left alone")
        eventually(lambda: browser.texts("[aria-pressed=true]"), ["Disagree"])
        browser.press("Back to the legend")
        browser.press("Me")
        browser.await_text("From 1 view of this page in your history")
    browser.await_marks({USED: None, UNUSED: None})
