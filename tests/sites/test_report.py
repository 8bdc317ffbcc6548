import pytest
from selectolax.lexbor import LexborHTMLParser

from support.access_logs import SITE, START, crowd, line
from support.drivers import FAMILIES, eventually, open_browser
from support.website import links
from trodden.sites.links.learning import read_links
from trodden.sites.overlay import review
from trodden.sites.report import report_job

HOSTILE = "</script><img src=x onerror=alert(1)>"


@pytest.fixture
def shop(owner):
    pages = {
        "index": links("docs.html", "buy.html", "press.html", "legal.html", "gone.html"),
        "docs": links("buy.html"),
        "buy": links("thanks.html"),
        **dict.fromkeys(["thanks", "press", "legal", "lost"], ""),
    }
    (folder := owner.folder / "site").mkdir()
    for name, body in pages.items():
        (folder / f"{name}.html").write_text(f"<title>{name} {HOSTILE}</title>{body}")
    read_links(SITE, folder)
    visits = crowd((30, "/ /docs.html /buy.html /thanks.html"), (30, "/lost.html /legal.html"))
    owner.imports([*visits, line("/typo", "/docs.html", 0, START + 99, 404)])
    return owner


def report():
    return report_job(lambda *_: None, SITE)["html"]


def listed(html):
    return {
        card.css_first("h3").text(deep=False).strip(): [a.text() for a in card.css("li > a")]
        for card in LexborHTMLParser(html).css("article")
    }


def test_the_report_says_what_to_do_and_names_loose_ends(shop):
    review(f"{SITE}/", f"{SITE}/legal.html", "core")
    html = report()
    assert listed(html) == {
        "Remove": ["/press.html"],
        "Move": ["/buy.html"],
        "Add": ["/thanks.html", "/thanks.html"],
        "Never visited": ["/press.html"],
        "Orphans": ["/lost.html"],
        "Broken links": ["/typo", "/gone.html"],
    }
    assert "<dt>core parts of the site</dt><dd>1</dd>" in html
    assert not LexborHTMLParser(html).css("[src], link")


def test_a_site_without_views_gets_a_report_that_says_so(owner):
    owner.lists({"/": "/a"})
    assert "no page views" in report()


@pytest.mark.parametrize("family", FAMILIES)
def test_pages_can_be_searched_and_their_titles_stay_text(shop, family, home):
    (path := shop.folder / "report.html").write_text(report(), encoding="utf-8")
    with open_browser(family, shop.folder / "browser", home, extension=False) as browser:
        browser.driver.get(path.as_uri())
        assert len(browser.texts("#links tr")) == 5
        browser.find("#search").send_keys("DOCS")
        eventually(lambda: browser.texts("#links a"), ["/buy.html"])
        browser.await_text(f"docs {HOSTILE}", "#chosen-facts")
        assert not browser.texts("img")
