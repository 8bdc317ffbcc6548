"""The miner against a brute force that is written from the definitions in docs/mining.md."""

import random
from collections import defaultdict
from fractions import Fraction
from itertools import combinations
from statistics import mean

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from trodden.errors import TroddenError
from trodden.mining import indexing, miner
from trodden.mining.listing import list_rules
from trodden.mining.miner import mine
from trodden.mining.scores import pair_scores
from trodden.mining.sessions import Sessions
from trodden.mining.thresholds import Thresholds

EXAMPLE = ["abc"] * 4 + ["ab"] * 2 + ["ad"] * 5 + ["bde"] * 6 + ["ce"] * 3


def brute_force_rules(sessions, links, thresholds):
    sessions = [set(session) for session in sessions]
    total, support = len(sessions), thresholds.min_support

    def n(pages):
        return sum(set(pages) <= session for session in sessions)

    def exactly(threshold):
        return Fraction(str(threshold))

    frequent = sorted(page for page in set().union(*sessions) if n([page]) >= support)
    for length in range(2, thresholds.max_length + 1):
        for pages in combinations(frequent, length):
            if length > 2 and n(pages) < support:
                continue
            for left in (x for size in range(1, length) for x in combinations(pages, size)):
                right = tuple(page for page in pages if page not in left)
                x, y, both = n(left), n(right), n(pages)
                covariance = total * both - x * y
                if not covariance:
                    continue
                phi_squared = Fraction(covariance**2, x * (total - x) * y * (total - y))
                if phi_squared < exactly(thresholds.min_correlation) ** 2:
                    continue
                if covariance > 0:
                    count, least = both, thresholds.min_confidence
                elif length > 2 or (*left, *right) in links:
                    count = sum(set(left) <= s and s.isdisjoint(right) for s in sessions)
                    least = thresholds.min_negative_confidence
                else:
                    continue
                if count >= support and Fraction(count, x) >= exactly(least):
                    yield left, right, covariance > 0, count, count / x


def assert_equals_brute_force(sessions, links, thresholds):
    rules = sorted(brute_force_rules(sessions, links, thresholds))
    confidences = defaultdict(list)
    for left, right, positive, _, confidence in rules:
        for a in left:
            for b in right:
                confidences[a, b, positive].append(confidence)
    scores = {
        (a, b, positive): value
        for (a, b), score in pair_scores(sessions, links, thresholds).items()
        for positive, value in ((True, score.pr), (False, score.nr))
        if value is not None
    }
    assert scores == pytest.approx({key: mean(values) for key, values in confidences.items()})

    numbered = Sessions.of(sessions)
    linked = numbered.number_links(links)
    listed = list_rules(mine(numbered, thresholds, links=linked, best_sets=10_000), linked)

    def named(pages):
        return tuple(sorted(numbered.names[page] for page in pages))

    assert sorted((named(left), named(right), *rest) for left, right, *rest in listed) == rules


page = st.integers(0, 7)
share = st.sampled_from([0, 0.1, 0.2, 0.25, 0.5, 0.7, 1])


@settings(max_examples=200)
@given(
    repeated=st.lists(st.tuples(st.lists(page, max_size=9), st.integers(1, 5)), max_size=14),
    links=st.sets(st.tuples(page, page)),
    thresholds=st.builds(
        Thresholds,
        min_support=st.integers(1, 5),
        min_confidence=share,
        min_negative_confidence=share,
        min_correlation=st.sampled_from([0, 0, 0.2, 0.5, 1]),
        max_length=st.integers(2, 6),
    ),
)
def test_scores_and_rules_equal_the_brute_force(repeated, links, thresholds):
    sessions = [session for session, times in repeated for _ in range(times)]
    assert_equals_brute_force(sessions, links, thresholds)


@pytest.mark.parametrize(
    ("pages", "chance", "length"), [(8, 0.6, 6), (11, 0.45, 5), (16, 0.3, 4), (45, 0.08, 3)]
)
def test_inputs_that_fill_several_words_and_batches_equal_the_brute_force(pages, chance, length):
    draw = random.Random(pages)
    sessions = [[p for p in range(pages) if draw.random() < chance] for _ in range(260)]
    links = set(combinations(range(pages), 2))
    thresholds = Thresholds(min_support=2, min_negative_confidence=0.1, max_length=length)
    assert_equals_brute_force(sessions, links, thresholds)


def test_a_pair_is_found_among_a_page_s_many_partners():
    sessions = [[0, 1, 2]] * 2 + [[1, other] for other in range(3, 40)] * 2
    sessions += [[other] for other in range(2, 40)] * 80
    scores = pair_scores(sessions, thresholds=Thresholds(min_support=2, min_confidence=0))
    # 1 -> 0, 1 -> 0 2 and 1 2 -> 0
    assert scores[1, 0].pr == pytest.approx((2 / 76 + 2 / 76 + 1) / 3)


def test_the_example_in_the_docs():
    scores = pair_scores(EXAMPLE, ["ab", "ad", "ae"])
    assert sum(score.pr is not None for score in scores.values()) == 12
    assert scores["a", "b"].pr == pytest.approx(0.681818, abs=1e-6)
    assert scores["c", "b"].pr == pytest.approx(0.785714, abs=1e-6)
    assert {pair: s.nr for pair, s in scores.items() if s.nr} == {("a", "e"): 1}
    assert ("a", "d") not in scores


def test_the_best_sets_are_the_most_frequent():
    draw = random.Random(1)
    sessions = [{p for p in range(12) if draw.random() < 0.3 + p / 20} for _ in range(200)]
    numbered = Sessions(
        np.array([page for session in sessions for page in session]),
        np.cumsum([0, *map(len, sessions)]),
        range(12),
    )
    counts = {
        pages: sum(session.issuperset(pages) for session in sessions)
        for length in (3, 4)
        for pages in combinations(range(12), length)
    }
    best = mine(numbered, best_sets=40).best_sets
    assert [each.sessions for each in best] == sorted(counts.values(), reverse=True)[:40]
    assert dict(best).items() <= counts.items()
    assert len(dict(best)) == 40


def test_rare_pairs_are_counted_on_request():
    sessions = Sessions.of(["a"] * 4 + ["b"] * 4 + ["ab", "ac"])
    assert not len(mine(sessions).pairs.source)
    assert mine(sessions, rare_pairs=True).pairs.together.tolist() == [1, 1]


def test_past_the_limit_of_work_the_result_is_that_of_a_shorter_length():
    sessions = Sessions.of([range(20)] * 5 + [[0, 1]] * 9 + [[30]] * 9)
    lowered = mine(sessions, Thresholds(max_length=6), max_work=20_000)
    assert lowered.thresholds.max_length == 3
    assert "lowered from 6 to 3" in lowered.notice
    for ours, expected in zip(lowered.pairs, mine(sessions, lowered.thresholds).pairs, strict=True):
        assert ours == pytest.approx(expected)


def test_too_many_sets_to_hold_lowers_the_length_with_a_warning(monkeypatch):
    monkeypatch.setattr(miner, "MAX_STORED_SETS", 100)
    with pytest.warns(UserWarning, match="lowered from 4 to 3"):
        pair_scores([range(20)] * 5)


def test_too_many_pairs_are_refused(monkeypatch):
    monkeypatch.setattr(indexing, "MAX_PAIRS", 100)
    with pytest.raises(TroddenError, match="Raise min_support"):
        pair_scores([range(20)] * 5)


@pytest.mark.parametrize(
    ("sessions", "thresholds", "named"),
    [
        ([], {}, "no sessions"),
        (
            EXAMPLE,
            {"min_support": 13},
            "min_support is 13, and the most visited page is in only 12",
        ),
        (EXAMPLE, {"min_support": 7}, "min_support is 7, and no two pages share"),
        (EXAMPLE, {"min_confidence": 0.9, "max_length": 2}, "min_confidence is 0.9"),
        (EXAMPLE, {"min_correlation": 0.99}, "min_correlation is 0.99"),
        (["ab"] * 9, {}, "correlation above 0"),
    ],
)
def test_an_empty_result_names_the_threshold_responsible(sessions, thresholds, named):
    assert named in mine(Sessions.of(sessions), Thresholds(**thresholds)).notice


def test_a_result_with_rules_has_no_notice():
    assert mine(Sessions.of(EXAMPLE), Thresholds(max_length=2)).notice is None


@pytest.mark.parametrize(
    "bad", [{"min_support": 0}, {"max_length": 7}, {"min_confidence": float("nan")}]
)
def test_a_bad_threshold_is_named(bad):
    with pytest.raises(TroddenError, match=next(iter(bad))):
        Thresholds(**bad)


@pytest.mark.parametrize(("pages", "offsets"), [([0, 2], [0, 2]), ([0], [0, 2]), ([0], [1, 0])])
def test_arrays_that_would_lead_the_kernel_astray_are_refused(pages, offsets):
    with pytest.raises(ValueError, match="must"):
        Sessions(np.array(pages), np.array(offsets), range(2))
