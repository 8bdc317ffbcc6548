import pytest
from hypothesis import given
from hypothesis import strategies as st

from trodden.verdicts.classes import Classes
from trodden.verdicts.evidence import CROWD, PERSON, SMALL_CROWD, Evidence, Scale, expected_clicks
from trodden.verdicts.judge import Judge


@pytest.mark.parametrize(
    ("evidence", "verdict"),
    [
        (Evidence(pr=0.8), ("green", "very frequently used", True)),
        (Evidence(pr=(0.1 + 0.7 + 1.6) / 3), ("green", "very frequently used", True)),
        (Evidence(pr=0.2), ("green", "good", False)),
        (Evidence(pr=0.19), (None, "not evaluated", False)),
        (Evidence(nr=0.74), (None, "not evaluated", False)),
        (Evidence(nr=0.75), ("red", "rarely used", False)),
        (Evidence(nr=0.95), ("red", "very rarely used", True)),
        (Evidence(pr=0.5, nr=0.8, correlated=True), ("green", "good", False)),
        (Evidence(pr=0.5, nr=0.8), ("red", "rarely used", False)),
        (Evidence(pr=0.5, nr=0.71), (None, "not evaluated", False)),
        (Evidence(views=100, clicks=90), (None, "not evaluated", False)),
    ],
)
def test_rules_sorts_links_into_the_published_classes(evidence, verdict):
    assert Judge("rules")(evidence) == verdict


def test_classes_can_be_renamed_and_moved():
    judge = Judge("rules", classes=Classes({"fair": 0.1, "top": 0.9, "fine": 0.5}, {"bad": 0.5}))
    assert judge(Evidence(pr=0.6)) == ("green", "fine", False)
    assert judge(Evidence(pr=0.9)) == ("green", "top", True)
    assert judge(Evidence(nr=0.6)) == ("red", "bad", False)


@pytest.mark.parametrize(
    "side", [{}, {"a": 0.5, "b": 0.5}, {"a": 1.5}, {"a": 0.1, "b": 0.2, "c": 0.3, "d": 0.4}]
)
def test_impossible_classes_are_refused(side):
    with pytest.raises(ValueError, match="thresholds"):
        Classes(positive=side)


@pytest.mark.parametrize(
    ("scale", "clicks", "views", "color"),
    [
        (PERSON, 3, 4, "green"),
        (PERSON, 1, 1, None),
        (PERSON, 3, 200, None),
        (PERSON, 0, 3, None),
        (PERSON, 0, 20, "red"),
        (PERSON, 1, 20, None),
        (SMALL_CROWD, 3, 4, "green"),
        (SMALL_CROWD, 40, 2000, "green"),
        (CROWD, 3, 4, None),
        (CROWD, 40, 2000, "green"),
        (CROWD, 0, 2000, "red"),
        (CROWD, 40, 1_000_000, "red"),
    ],
)
@pytest.mark.parametrize("expected", [None, 3, 300])
def test_combined_scales_with_the_source(scale, clicks, views, color, expected):
    assert Judge(scale=scale)(Evidence(views, clicks, expected=expected)).color == color


def test_a_busier_site_must_show_more():
    assert Scale.of_crowd(0) == Scale.of_crowd(500) == SMALL_CROWD
    assert Scale.of_crowd(10**9) == CROWD
    assert PERSON.follow_clicks < Scale.of_crowd(5000).follow_clicks < CROWD.follow_clicks


def test_a_target_that_draws_clicks_elsewhere_gets_the_benefit_of_the_doubt():
    dull, popular = expected_clicks([0, 0], [0.1, 5])[0], expected_clicks([9, 0], [1, 5])[1]
    judge = Judge(scale=CROWD)
    assert judge(Evidence(views=30, expected=dull)).color == "red"
    assert judge(Evidence(views=30, expected=popular)).color is None


def test_a_link_is_overlooked_only_if_people_go_on_to_its_target_another_way():
    assert Judge()(Evidence(views=50, clicks=1, pr=0.7, trips=30)).color == "amber"
    assert Judge()(Evidence(views=50, clicks=30, pr=0.7, trips=5)).color == "green"
    assert Judge()(Evidence(views=50, clicks=0, pr=0.7, trips=0)).color == "red"


@given(st.integers(0, 9), st.none() | st.floats(0, 100), st.integers(0, 10**7))
def test_nothing_is_red_on_fewer_than_ten_views(views, expected, size):
    judge = Judge(scale=Scale.of_crowd(size))
    assert judge(Evidence(views, nr=1, expected=expected)).color is None
