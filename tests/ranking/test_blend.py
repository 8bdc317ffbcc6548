import numpy as np
import pytest

from fitting import Choice, fit_chance, fit_choices
from trodden.ranking.blend import Blend


def test_candidates_are_ranked_and_the_largest_contribution_is_the_cause():
    blend = Blend(("rule", "order", "age"), (1, 1, 3))
    assert list(blend.rank({"a": (1, 0, 0), "b": (2, 2, 1), "c": (0, 0, 1)})) == ["b", "c", "a"]
    causes = {"rules": ("rule", "order"), "recency": ("age",)}
    assert blend.main_cause((2, 2, 1), causes) == "rules"
    assert blend.main_cause((1, 1, 1), causes) == "recency"


def test_fitting_recovers_the_weights_behind_simulated_choices():
    random = np.random.default_rng(0)
    tables = random.normal(size=(3000, 6, 2))
    chosen = (tables @ [2, -1] + random.gumbel(size=(3000, 6))).argmax(1)
    blend = fit_choices(("a", "b"), list(map(Choice, tables, chosen)))
    assert blend.weights == pytest.approx((2, -1), abs=0.15)


def test_a_fitted_chance_is_calibrated():
    blend = fit_chance(("x",), [(0,)] * 10 + [(1,)] * 10, [True] + [False] * 11 + [True] * 8)
    assert [blend.chance((x,)) for x in (0, 1)] == pytest.approx([0.1, 0.8], abs=0.01)
