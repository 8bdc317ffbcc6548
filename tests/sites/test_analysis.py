import re
import sqlite3
from datetime import date
from pathlib import Path

import pytest

from support.access_logs import DAY, SITE, START, crowd, line, trail
from trodden.errors import TroddenError
from trodden.sites.configuring import configure
from trodden.sites.new_links import best_new_links
from trodden.sites.periods import open_analysis
from trodden.sites.store import site_folder
from trodden.sites.validation import extended_jaccard, validate_site


def new_links(method="combined"):
    with open_analysis(SITE) as analysis:
        best = best_new_links(analysis, analysis.pages(), method, 10)
        return [(link.source.address, link.target.address) for link in best]


def test_pr_and_nr_are_those_worked_out_from_the_definitions(owner):
    groups = (4, "/a /b /c"), (2, "/a /b"), (5, "/a /d"), (6, "/b /d /e"), (3, "/c /e")
    owner.imports(crowd(*groups, (9, "/a")))
    owner.lists({"/a": "/b /d /e", "/b": "/d", "/c": "/b", "/d": "/d"})
    scores = {pair: (link.pr, link.nr) for pair, link in owner.links().items()}
    assert scores == {
        ("/a", "/b"): (pytest.approx(0.681818, abs=1e-6), None),
        ("/a", "/d"): (None, None),
        ("/a", "/e"): (None, 1),
        ("/b", "/d"): (0.75, None),
        ("/c", "/b"): (pytest.approx(0.785714, abs=1e-6), None),
    }
    assert owner.colors("rules")["/a", "/e"] == "red"
    assert new_links("rules")[:3] == [("/e", "/b"), ("/e", "/d"), ("/d", "/b")]


def test_links_are_followed_overlooked_or_left_alone(owner):
    owner.imports(crowd((30, "/ /docs /pricing"), (20, "/blog /about"), (3, "/new")))
    owner.lists({"/": "/docs /pricing /press", "/new": "/press"})
    assert owner.colors() == {
        ("/", "/docs"): "green",
        ("/", "/pricing"): "amber",
        ("/", "/press"): "red",
        ("/new", "/press"): None,
        ("/docs", "/pricing"): "green",
        ("/blog", "/about"): "green",
    }


def test_new_links_are_ranked_by_the_trips_that_they_would_shorten(owner):
    owner.imports(crowd((5, "/ /a /b"), (9, "/ /c /d"), (20, "/ /e /f"), (30, "/ /g /logout")))
    owner.lists({"/": "/a /c /e /f /g"})
    assert new_links() == [("/", "/d"), ("/", "/b")]


def test_a_pause_of_over_half_an_hour_ends_a_session(owner):
    times = [0, 1800, 3601, 3602]
    owner.imports([line(f"/{n}", time=START + time) for n, time in enumerate(times)])
    owner.lists({"/0": "/1", "/1": "/2", "/2": "/3"})
    assert owner.clicks() == {("/0", "/1"): 1, ("/1", "/2"): 0, ("/2", "/3"): 1}


def test_without_referers_only_steps_along_known_links_are_clicks(owner):
    owner.imports([text.partition(' 512 "')[0] + " 512" for text in crowd((4, "/ /a /b"))])
    assert owner.clicks() == {}
    assert new_links() == [("/", "/b")]
    owner.lists({"/": "/a /b"})
    assert owner.clicks() == {("/", "/a"): 4, ("/", "/b"): 0}


@pytest.mark.parametrize("crawled", [False, True])
def test_a_click_through_a_redirect_is_credited_to_the_link_as_written(owner, crawled):
    lines = []
    for n, referer in enumerate([f"{SITE}/", "http://www.shop.test/", "https://shop.test"]):
        lines += [line("/", client=n), line("/docs/", referer, n, START + 5)]
        lines += [line("/docs", referer, n, START + 5, 301)] * (n > 0)  # the first had it cached
    owner.imports(lines)
    if crawled:
        owner.lists({"/": "/docs"})
    assert owner.clicks() == {("/", "/docs"): 3}
    assert owner.views() == {"/": 3, "/docs/": 3}


def test_a_page_that_sends_some_visitors_to_log_in_keeps_its_clicks(owner):
    sent_on = [line("/"), line("/me", "/", 1, START + 5, 302), line("/login", "/", 1, START + 5)]
    leaving = [line("/out", "/", 2, START + 5, 302)]
    owner.imports(sent_on + trail(["/", "/me"], client=3) + leaving)
    owner.lists({"/": "/me /login /out"})
    assert owner.clicks() == {("/", "/me"): 2, ("/", "/login"): 0, ("/", "/out"): 1}


def test_a_folder_and_its_index_file_are_one_page(owner):
    owner.imports(crowd((3, "/ /docs/ /a"), (2, "/ /docs/index.html /a")))
    owner.lists({"/": "/docs/index.html", "/docs/index.html": "/a"})
    assert owner.clicks() == {("/", "/docs/index.html"): 5, ("/docs/", "/a"): 5}


def test_a_link_counts_only_the_views_since_it_appeared(owner, monkeypatch):
    for day, links in [(0, "/old"), (5, "/old /headline /taken")]:
        monkeypatch.setattr("time.time", lambda day=day: START + day * DAY)
        owner.lists({"/": links})
    owner.imports(crowd((2000, "/")) + crowd((2, "/ /taken"), time=START + 3 * DAY))
    owner.imports(crowd((3, "/"), time=START + 6 * DAY))
    views = {to: link.views for (_, to), link in owner.links().items()}
    assert views == {"/old": 2005, "/headline": 3, "/taken": 5}
    assert (owner.colors()["/", "/old"], owner.colors()["/", "/headline"]) == ("red", None)


def test_a_link_on_most_pages_is_part_of_the_frame(owner):
    owner.imports(crowd((10, "/0 /help"), (10, "/1 /2")))
    owner.lists({f"/{n}": f"/help /{n + 1}" for n in range(5)})
    links = owner.links()
    assert (links["/1", "/help"].frame, links["/1", "/2"].frame) == ((10, 30), None)


def test_any_period_can_be_asked_for_without_changing_what_is_stored(owner):
    owner.imports(crowd((3, "/ /a")) + crowd((5, "/ /b"), time=START + DAY))
    assert owner.clicks(until=date(2026, 3, 1)) == {("/", "/a"): 3}
    assert owner.clicks(since=date(2026, 3, 2), until=date.max) == {("/", "/b"): 5}
    assert owner.clicks(since=date(2027, 1, 1)) == {}
    assert owner.clicks() == {("/", "/a"): 3, ("/", "/b"): 5}


def test_settings_apply_to_what_was_imported_before_and_can_be_taken_back(owner):
    lines = crowd((2, "/ /a?sort=1"), (2, "/ /a?sort=2"), (1, "/ /admin/x"))
    owner.imports(lines + trail(["/", "/b"], client=99, agent="Mozilla/5.0 Kiosk"))
    before = owner.clicks()
    configure(SITE, ["ignored_parameters=so*", "ignored_paths=/admin/*", "robots=kiosk"])
    assert owner.clicks() == {("/", "/a"): 4}
    assert owner.imports([line("/admin/y")]).skipped["ignored"] == 1
    configure(SITE, ["ignored_parameters=", "ignored_paths=", "robots="])
    assert owner.clicks() == before


def test_a_new_alias_gains_clicks_on_a_second_import_without_doubling_views(owner):
    lines = [line("/"), line("/a", "https://old.test/", time=START + 5)]
    owner.imports(lines)
    configure(SITE, ["aliases=old.test"])
    owner.imports(lines)
    assert (owner.views(), owner.clicks()) == ({"/": 1, "/a": 1}, {("/", "/a"): 1})


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ("min_suport=3", "no setting 'min_suport'"),
        ("min_support=few", "min_support=few"),
        ("max_length=9", "max_length must be"),
        ("positive=good:2", "between 0 and 1"),
        ("aliases=a b", "'a b' is not a host"),
        ("since=March", "since=March"),
        ("robots", "NAME=VALUE"),
    ],
)
def test_a_bad_setting_is_named(change, named):
    with pytest.raises(TroddenError, match=named):
        configure(SITE, [change])


def test_verdicts_from_a_first_period_are_checked_on_the_second(owner):
    first = crowd((20, "/ /a"), (20, "/ /b"), (20, "/x /y"))
    owner.imports(first + crowd((20, "/ /a"), (20, "/ /c"), (20, "/x /y"), time=START + DAY))
    owner.lists({"/": "/a /b /c /d"})
    study = validate_site(SITE, None, used=5)
    assert study.split == date(2026, 3, 2)
    checks = {(check.method, check.color): (check.links, check.used) for check in study.checks}
    assert (checks["combined", "green"], checks["combined", "red"]) == ((3, 2), (2, 1))
    assert checks["rules", "green"] == (3, 2)
    # PR is 1 both ways for x and y, and for each child 0.5 from home and 1 back; one child differs.
    assert [row.length for row in study.stability] == [2, 3, 4, 5, 6]
    assert study.stability[0].pr == pytest.approx(3.25 / (2 * 4.5 - 3.25))
    assert extended_jaccard({}, {}) is None
    with pytest.raises(TroddenError, match="split in between"):
        validate_site(SITE, date(2026, 3, 1), used=5)


def test_a_stored_sample_of_the_format_opens_and_takes_more_logs(owner):
    dump = (Path(__file__).parents[1] / "samples" / "site-1.sql").read_text()
    db = sqlite3.connect(site_folder("shop.test") / "site.sqlite")
    db.executescript(dump)
    db.close()
    assert owner.colors("rules") == {
        ("/", "/a"): "green",
        ("/", "/b"): "red",
        ("/b", "/c"): "green",
    }
    assert owner.links()["/", "/b"].review == "agree"
    assert owner.imports(crowd((5, "/ /a"))).views == 2
    assert owner.clicks()["/", "/a"] == 5


def test_referers_that_a_policy_cut_to_the_origin_credit_nothing_to_the_home_page(owner):
    lines = crowd((30, "/ /docs /pricing"), (20, "/blog /about"))
    cut = [re.sub(rf'"{SITE}/\w+"', f'"{SITE}/"', text) for text in lines]
    assert "No referer says" in owner.imports(cut).warnings[0]
    owner.lists({"/": "/docs /pricing /about", "/docs": "/pricing", "/blog": "/about"})
    assert owner.clicks() == {
        ("/", "/docs"): 30,
        ("/", "/pricing"): 0,
        ("/", "/about"): 0,
        ("/docs", "/pricing"): 30,
        ("/blog", "/about"): 20,
    }


def test_a_site_whose_clicks_all_start_at_home_keeps_its_referers(owner):
    tabs = [line("/b", "/", n, START + 60) for n in range(30)]
    owner.imports(crowd((30, "/ /a")) + tabs)
    assert owner.clicks() == {("/", "/a"): 30, ("/", "/b"): 30}


def test_api_calls_are_no_pages_but_a_manual_under_api_is(owner):
    calls = [line(f"/api/cart/{n}", "/", 0, START + 1) for n in range(70)]
    tally = owner.imports(crowd((5, "/ /api/intro /api/auth"), (2, "/ /api/faq")) + calls)
    assert (tally.views, tally.skipped["asset"]) == (17, 72)
    assert owner.views() == {"/": 7, "/api/intro": 5, "/api/auth": 5}
    owner.lists({"/": "/api/faq"})
    assert owner.clicks()["/", "/api/faq"] == 2


def test_stability_counts_a_link_between_pages_that_never_meet(owner):
    for day in (0, 1):
        owner.imports(crowd((5, "/a /b"), (5, "/c /d"), time=START + day * DAY))
    owner.lists({"/a": "/b /c"})
    assert validate_site(SITE, None, used=5).stability[0].nr == 1
