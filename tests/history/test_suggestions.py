import random

import pytest

from support.histories import DAY, NEW_YEAR, daily, page, remember, trail
from trodden.history.baselines import RANKERS
from trodden.history.catalog import find_page
from trodden.history.dismissals import dismiss_card, dismiss_page
from trodden.history.evaluation import evaluate
from trodden.history.long_rules import refresh_long_rules
from trodden.history.recording import add_bookmarks
from trodden.history.records import Bookmark, Visit
from trodden.history.routines import groups_to_open
from trodden.history.schema import microseconds
from trodden.history.suggestions.situation import Situation
from trodden.history.suggestions.suggesting import Query, suggest
from trodden.settings import Settings

NOW = NEW_YEAR + 20 * DAY
OTHER = "https://b.example/"


def arrive(db, name, title="", tabs=(), **settings):
    remember(db, [Visit(page(name), NOW, title)])
    return suggest(db, Query(page(name), NOW, title, tabs, for_card=True), Settings(**settings))


def urls(answer):
    return [suggestion["url"] for suggestion in answer.suggestions]


def test_a_habit_earns_a_card_that_gives_its_reason(history):
    remember(history, daily(*["a b"] * 3, "a c", "a c", *["a b"] * 4, "d e", first_day=10))
    answer = arrive(history, "a")
    assert answer.confident
    assert urls(answer)[:2] == [page("b"), page("c")]
    assert answer.suggestions[0]["reason"] == "after this page, 7 of 9 times"


def test_one_occasion_earns_no_card(history):
    remember(history, daily("a b", first_day=19))
    answer = arrive(history, "a")
    assert urls(answer) == [page("b")]
    assert not answer.confident


def test_aimless_browsing_earns_hardly_any_card(history):
    dice, cards = random.Random(1), 0
    for day in range(60):
        for visit in trail(" ".join(map(str, dice.sample(range(300), 8))), NEW_YEAR + day * DAY):
            remember(history, [visit])
            query = Query(visit.url, visit.time, for_card=True)
            cards += suggest(history, query, Settings()).confident
    assert cards < 10


@pytest.mark.parametrize(
    "silence", [{"cards": "off"}, {"snoozed_until": NOW + 1}, {"no_cards_on": ("a.example",)}]
)
def test_cards_can_be_silenced_while_suggestions_go_on(history, silence):
    remember(history, daily(*["a b"] * 9, first_day=10))
    answer = arrive(history, "a", **silence)
    assert (urls(answer), answer.confident) == ([page("b")], False)


def test_a_card_names_another_site_only_after_repeated_steps_straight_to_it(history):
    remember(history, daily(*[f"a b {OTHER}"] * 9, first_day=10))
    assert urls(arrive(history, "a")) == [page("b")]
    assert OTHER in urls(suggest(history, Query(page("a"), NOW), Settings()))
    answer = arrive(history, "b")
    assert (urls(answer), answer.confident) == ([OTHER], True)


def test_open_tabs_hops_actions_and_muted_sites_are_never_suggested(history):
    visits = daily(*[f"a tab hop logout {OTHER} b"] * 6, first_day=10)
    for visit in visits:
        visit.hop = visit.url == page("hop")
    remember(history, visits)
    answer = arrive(history, "a", tabs=[page("tab#top")], never_suggest=("b.example",))
    assert urls(answer) == [page("b")]


def test_a_dismissed_page_stays_away_there_and_sinks_elsewhere(history):
    remember(history, daily(*["a b", "a c", "d c", "d b"] * 3))
    assert urls(suggest(history, Query(page("d"), NOW), Settings()))[0] == page("b")
    dismiss_page(history, page("b"), page("a"), microseconds(NOW))
    assert urls(suggest(history, Query(page("d"), NOW), Settings()))[0] == page("c")
    assert page("b") not in urls(arrive(history, "a"))


def test_closing_a_card_again_and_again_ends_it(history):
    remember(history, daily(*["a b"] * 9, first_day=10))
    assert arrive(history, "a").confident
    for closing in range(6):
        dismiss_card(history, page("a"), microseconds(NOW - closing))
    assert not arrive(history, "a").confident


def test_a_new_page_takes_the_rules_of_its_section(history):
    days = (
        f"{kind}/{n} {then}"
        for n in range(8)
        for kind, then in [("bugs", "board"), ("cakes", "oven")]
    )
    remember(history, daily(*days))
    assert urls(suggest(history, Query(page("bugs/99"), NOW), Settings()))[0] == page("board")
    assert urls(suggest(history, Query(page("cakes/99"), NOW), Settings()))[0] == page("oven")


@pytest.mark.parametrize(
    ("known", "new"),
    [
        ("Feeding a sourdough starter", "Sourdough starter troubles"),
        ("Ржаная закваска дома", "ЗАКВАСКА ржаная"),
        ("天然酵母パンの作り方", "天然酵母パンのこつ"),
    ],
)
def test_a_new_site_brings_up_pages_with_a_like_title(history, known, new):
    remember(
        history, [Visit(OTHER, NEW_YEAR, known), *daily("a b c d e f g", "h i j k", first_day=2)]
    )
    best = arrive(history, "https://new.example/", new).suggestions[0]
    assert (best["url"], best["reason"]) == (OTHER, "its title is like this page's")


def test_bookmarks_are_the_first_suggestions(history):
    add_bookmarks(history, [Bookmark(OTHER), Bookmark(page("guide"), title="Guide")], Settings())
    first, second = arrive(history, "a").suggestions
    assert (first["title"], second["reason"]) == ("Guide", "in your bookmarks")


def test_a_blank_tab_offers_the_usual_start_and_whole_groups(history):
    remember(history, daily(*["mail news rain bus desk", "x y", "x z"] * 6, first_day=2))
    refresh_long_rules(history)
    assert urls(suggest(history, Query(None, NOW), Settings()))[0] in (page("mail"), page("x"))
    (group,) = groups_to_open(history, NOW, [page("bus")], Settings())
    assert {shown["url"] for shown in group["pages"]} == set(
        map(page, ["mail", "news", "rain", "desk"])
    )
    assert group["reason"] == "opened together 6 times"


@pytest.mark.parametrize("name", RANKERS)
def test_every_ranker_offers_five_known_pages_not_yet_opened(history, name):
    assert RANKERS[name](Situation(history, page("a"), microseconds(NOW))) == []
    remember(history, daily(*["a b c d e f g h"] * 5) + trail("b a", NOW - 30))
    ranked = RANKERS[name](Situation(history, page("a"), microseconds(NOW)))
    assert len(set(ranked)) == 5
    assert set(ranked) <= {find_page(history, page(other)) for other in "cdefgh"}


def test_evaluation_rewards_order_and_reports_long_absences_apart(history):
    routines = [" ".join(f"{routine}{step}" for step in range(4)) for routine in "abcdefgh"]
    remember(history, daily(*routines * 4))
    result = evaluate(history, lambda *_: None)
    rates = {ranker["name"]: ranker["hit_rate"] for ranker in result["rankers"]}
    assert (result["returns"], result["long_returns"]) == (72, 72)
    assert rates["Trodden"] == rates["Markov"] == 1
    assert rates["Most recent"] == 0


def test_evaluation_cannot_see_the_step_that_it_predicts(history):
    others = " ".join(f"https://s{n}.example/" for n in range(20))
    remember(history, daily(OTHER, others, f"a {OTHER}"))
    result = evaluate(history, lambda *_: None)
    assert result["returns"] == 1
    assert {ranker["hit_rate"] for ranker in result["rankers"] if ranker["name"] != "Trodden"} == {
        0
    }
