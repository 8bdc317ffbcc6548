import csv
import io
import json
import subprocess
import sys

import msgspec
import pytest

from support.access_logs import DAY, SITE, START, crowd
from support.programs import Host, trodden
from trodden.sites import overlay
from trodden.sites.configuring import Choices, configure, export_choices, restore_choices
from trodden.sites.links.learning import read_links
from trodden.sites.store import changing_site, remove_site, site_files

NOW = START + 30 * DAY


@pytest.fixture
def shop(owner):
    owner.imports(crowd((40, "/ /pricing /signup"), (1960, "/"), (3, "/new")))
    return owner


def marks(page, *links, time=NOW):
    return overlay.analyze(SITE + page, links, "combined", time)["links"]


def test_the_host_judges_the_open_page_by_its_visitors_without_a_crawl(shop):
    links = [
        f"{SITE}/pricing",
        "http://www.shop.test/pricing#a",
        f"{SITE}/press",
        "https://x.test/",
    ]
    with Host() as host:
        reply = host.ask("analyze", url=f"{SITE}/?utm_source=a", links=links)
        assert host.ask("status", url=SITE)["has_logs"]
        assert not host.ask("status", url="https://x.test/")["has_logs"]
        (site,) = host.ask("sites")["sites"]
        (suggestion,) = host.ask("site_suggest", url=f"{SITE}/")["suggestions"]
        assert "<h1>Links on shop.test" in host.ask("site_report", site=site["url"])["html"]
        assert not host.attempt("review", url="https://x.test/", link=SITE, answer="core")["ok"]
    assert (reply["source"], reply["views"], site["views"]) == ("visitors", 2000, 2083)
    found = [(link["color"], link.get("clicks"), link.get("copies")) for link in reply["links"]]
    assert found == [("green", 40, 2), ("green", 40, 2), ("red", 0, 1), (None, None, None)]
    assert [(link["url"], link["trips"]) for link in reply["missing"]] == [(f"{SITE}/signup", 40)]
    assert suggestion["reason"] == "visitors go here next, 40 of 2,000 times"


def test_a_headline_that_appeared_today_is_not_red(shop):
    assert marks("/", "/press")[0].color == "red"
    assert marks("/", "/press", "/loads-late", time=NOW + 2)[1].color == "red"
    old, new = marks("/", "/press", "/headline", time=NOW + DAY)
    assert (old.color, new.color, new.views) == ("red", None, 0)
    shop.imports(crowd((30, "/"), time=NOW + 2 * DAY))
    assert marks("/", "/headline", time=NOW + 3 * DAY)[0].views == 30
    assert marks("/new", "/press")[0].color is None


@pytest.mark.parametrize(("kept_pairs", "at_once"), [(1000, 0.9), (0, None)])
def test_a_link_learned_later_gets_its_nr_at_once_unless_the_site_is_huge(
    owner, monkeypatch, kept_pairs, at_once
):
    monkeypatch.setattr("trodden.sites.analysis.rebuild._MAX_KEPT_PAIRS", kept_pairs)
    owner.imports(crowd((9, "/ /a"), (9, "/b /c"), (1, "/ /d /b")))
    assert marks("/", "/b", "/c")[0].nr == at_once
    configure(SITE, ["min_support=4"])
    assert [link.nr for link in marks("/", "/b", "/c")] == [0.9, 1]


def test_a_page_that_no_visitor_saw_is_not_noted(shop):
    marks("/admin/drafts", "/admin/plan")
    marks("/new", "/press")
    assert set(shop.links()) == {("/", "/pricing"), ("/pricing", "/signup"), ("/new", "/press")}


def test_the_overlay_answers_while_an_import_holds_the_site(shop):
    with changing_site(SITE):
        assert marks("/", "/press")[0].color == "red"


def test_an_alias_shows_the_same_site(shop):
    configure(SITE, ["aliases=staging.test"])
    assert overlay.analyze("http://staging.test/", [], "rules", NOW)["views"] == 2000


def test_a_damaged_site_troubles_no_other_and_can_be_removed(shop):
    (path,) = site_files()
    path.write_bytes(b"damaged" * 1000)
    assert not overlay.has_logs("https://other.test/")
    assert "damaged" in trodden("site", "links", SITE, succeeds=False).stderr
    assert remove_site(SITE) == "shop.test"


def test_answers_last_and_a_core_part_is_one_on_every_page(shop):
    overlay.review(f"{SITE}/", f"{SITE}/press#a", "agree")
    overlay.review(f"{SITE}/", f"{SITE}/legal", "core")
    shop.imports(crowd((1, "/"), time=NOW))
    assert [link.review for link in marks("/", "/press", "/legal")] == ["agree", "core"]
    assert [link.review for link in marks("/new", "/press", "/legal")] == [None, "core"]
    overlay.review(f"{SITE}/new", f"{SITE}/legal", None)
    assert marks("/", "/legal")[0].review is None


def test_answers_and_settings_can_be_carried_to_another_computer(shop):
    configure(SITE, ["min_support=9", "since=2026-01-01"])
    overlay.review(f"{SITE}/", f"{SITE}/press", "disagree")
    (exported,) = export_choices()
    remove_site(SITE)
    restore_choices(msgspec.json.decode(msgspec.json.encode(exported), type=Choices))
    assert list(export_choices()) == [exported]


def test_a_missing_link_comes_with_words_that_could_carry_it(shop):
    (folder := shop.folder / "site").mkdir()
    text = '<a href="/x">Open an account</a> No signups lost. You can open an\n Account today.'
    (folder / "index.html").write_text(text)
    (folder / "join.html").write_text("<title>Open an account | Shop</title>")
    shop.imports(crowd((50, "/ /pricing /join.html"), time=START + DAY))
    read_links(SITE, folder)
    missing = overlay.analyze(f"{SITE}/", [], "combined", NOW)["missing"]
    assert [link["anchor"] for link in missing] == ["open an Account", None]
    assert len(overlay.analyze(f"{SITE}/", ["/signup"], "combined", NOW)["missing"]) == 1


def test_the_overlay_loads_nothing_heavy(shop):
    program = (
        "import sys; from trodden.sites import overlay;"
        f"overlay.analyze('{SITE}/', ['/a'], 'rules', 1);"
        "print({'numpy', 'duckdb', 'aiohttp', 'jinja2', 'filelock'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


def test_commands_list_judge_and_remove_a_site(shop, home):
    table = csv.DictReader(io.StringIO(trodden("site", "links", SITE, "--format", "csv").stdout))
    assert [list(row.values())[:5] for row in table][1] == [
        *(f"{SITE}/pricing", f"{SITE}/signup", "green", "40", "40")
    ]
    new = trodden("site", "suggest", "www.shop.test", "--page", "/", "--format", "json").stdout
    assert [row["to"] for row in json.loads(new)] == [f"{SITE}/signup"]
    assert "positive=top:0.5\n" in trodden("site", "settings", SITE, "positive=top:0.5").stdout
    trodden("forget", "shop.test", "--yes")
    assert "2083" in trodden("site", "list").stdout
    trodden("site", "remove", SITE, "--yes")
    assert not list((home / "sites").iterdir())
    assert "nothing on shop.test" in trodden("site", "links", SITE, succeeds=False).stderr


ASSETS = "/a.PDF /a.js?v=2 /blog/feed/ /rss /?feed=rss2 /wp-json/x /_next/image?url=a /a?_rsc=1"
ASSETS += " /socket.io/?EIO=4&transport=polling"
PAGES = "/wiki/Node.js /en/wiki/File:Map.png /tags/vue.js /v1.js/ /a?type=atomic /a?next=b.pdf"
PAGES += " /socketio/socket.io/issues"


def test_the_log_and_the_overlay_agree_on_what_is_no_page(owner):
    assets, pages = [*ASSETS.split(), "/api/export"], PAGES.split()
    owner.imports(crowd(*((12, f"/ {path}") for path in assets + pages)))
    assert set(owner.views()) == {"/", *pages}
    assert {link.label for link in marks("/", *assets)} == {"a download"}
    assert {link.color for link in marks("/", *pages)} == {"green"}
