"""The rule test, and the PR and NR of a pair of pages.

The kernel compiles `direction` and `confidence` as they stand, so they use plain numbers only.
"""

from typing import NamedTuple

from trodden.mining.thresholds import Thresholds

# Squaring rounds, and a correlation exactly on its threshold must still pass.
_ROUNDING = 1 - 1e-14
# Sums are added up in any order, and a mean of rules at 0.8 must not come out just below it.
_DIGITS = 10


def direction(left: int, right: int, both: int, sessions: int, min_correlation: float) -> int:
    """1 or -1 if Pearson's phi between the two sides of a split is strong enough; otherwise 0."""
    covariance = sessions * both - left * right
    if min_correlation > 0:
        variances = float(left * (sessions - left)) * float(right * (sessions - right))
        if float(covariance) ** 2 < min_correlation**2 * variances * _ROUNDING:
            return 0
    return int(covariance > 0) - int(covariance < 0)


def confidence(count: int, left: int, min_support: int, min_confidence: float) -> float:
    """The share of the left side's sessions that bear a rule out, or 0 if that makes no rule."""
    share = count / left
    return share if (count >= min_support) & (share >= min_confidence) else 0.0


class LongerRules(NamedTuple):
    """The rules of three or more pages that have one page on the left and another on the right."""

    positive_sum: float = 0.0
    positive_count: int = 0
    negative_sum: float = 0.0
    negative_count: int = 0


NO_LONGER_RULES = LongerRules()


class PairScore(NamedTuple):
    pr: float | None
    """The mean confidence of the positive rules from the first page to the second."""
    nr: float | None
    correlation: int
    """The sign of the two pages' own correlation, which settles a pair that has both values."""


def score_pair(
    source: int,
    target: int,
    together: int,
    sessions: int,
    *,
    linked: bool,
    longer: LongerRules = NO_LONGER_RULES,
    thresholds: Thresholds,
) -> PairScore:
    """Add the rule between two pages themselves to their longer rules.

    The arguments count sessions: with the source page, with the target, with both, and in all.
    They may be newer than `longer`, as may the knowledge that the source links to the target.
    """
    positive_sum, positive_count, negative_sum, negative_count = longer
    support = thresholds.min_support
    if source >= support and target >= support:
        sign = direction(source, target, together, sessions, thresholds.min_correlation)
        if sign > 0:
            share = confidence(together, source, support, thresholds.min_confidence)
            positive_sum += share
            positive_count += share > 0
        elif sign < 0 and linked:
            without = source - together
            share = confidence(without, source, support, thresholds.min_negative_confidence)
            negative_sum += share
            negative_count += share > 0
    return PairScore(
        round(positive_sum / positive_count, _DIGITS) if positive_count else None,
        round(negative_sum / negative_count, _DIGITS) if negative_count else None,
        direction(source, target, together, sessions, 0.0),
    )
