from support.histories import DAY, NEW_YEAR, daily, page, remember
from trodden.history.links import analyze
from trodden.history.records import Visit
from trodden.settings import Settings

NOW = NEW_YEAR + 3000 * DAY


def marks(db, names, on="a", method="combined", time=NOW):
    return analyze(db, page(on), [page(name) for name in names.split()], method, time, Settings())


def colors(*arguments, **options):
    return [mark.color for mark in marks(*arguments, **options)["links"]]


def test_links_are_green_amber_or_red_by_use(history):
    remember(history, daily(*["a b c"] * 20, *["x y"] * 20))
    assert colors(history, "b c x never") == ["green", "amber", "red", "red"]
    assert colors(history, "b c x never", method="rules") == ["green", "green", "red", None]


def test_three_views_are_no_evidence_against_a_link(history):
    remember(history, daily(*["a b"] * 3))
    assert colors(history, "b never") == ["green", None]


def test_a_link_that_appeared_today_is_judged_on_views_since(history):
    remember(history, daily(*["a"] * 2000))
    assert colors(history, "old") == ["red"]
    assert colors(history, "old headline") == ["red", None]
    remember(history, daily(*["a"] * 25, first_day=3001))
    assert colors(history, "headline", time=NOW + 30 * DAY) == ["red"]


def test_two_anchors_to_one_page_share_its_clicks(history):
    remember(history, daily(*["a pricing"] * 40))
    found = marks(history, "pricing pricing#plans")["links"]
    assert [(mark.clicks, mark.copies) for mark in found] == [(40, 2), (40, 2)]


def test_tabs_opened_from_one_page_are_no_steps_between_them(history):
    for start in range(NEW_YEAR, NEW_YEAR + 5 * DAY, DAY):
        tabs = [Visit(page(n), start + 5 + i, parent=page("a")) for i, n in enumerate("bcd")]
        remember(history, [Visit(page("a"), start), *tabs])
    assert [mark.clicks for mark in marks(history, "b c d")["links"]] == [5, 5, 5]
    assert marks(history, "c", on="b")["links"][0].clicks == 0


def test_a_page_reached_the_long_way_is_a_missing_link(history):
    remember(history, daily(*["a b c"] * 5))
    assert [(m["url"], m["trips"]) for m in marks(history, "b")["missing"]] == [(page("c"), 5)]


def test_a_link_on_most_pages_is_also_judged_site_wide(history):
    remember(history, daily("a home", "b home", "c home", "d"))
    for name in "abcd":
        home, own = marks(history, f"home {name}-only", on=name)["links"]
    assert (home.frame, home.frame_clicks, home.clicks, own.frame) == (True, 3, 0, False)


def test_an_address_that_ends_like_a_file_is_a_page_if_it_was_viewed(history):
    remember(history, daily(*["a wiki/Node.js"] * 20))
    article, download = marks(history, "wiki/Node.js app.zip")["links"]
    assert (article.color, download.color, download.label) == ("green", None, "a download")
