"""Say why a result is less than the user asked for."""

import numpy as np

from trodden.mining.kernel.layout import Longs
from trodden.mining.results import Pairs
from trodden.mining.rules import confidence, direction
from trodden.mining.thresholds import Thresholds


def lowered_length(asked: Thresholds, reached: int) -> str | None:
    if reached == asked.max_length:
        return None
    return (
        f"The rule length was lowered from {asked.max_length} to {reached}: longer rules would "
        f"pass the limit of work. Raise min_support (now {asked.min_support}) to mine them."
    )


def missing_rules(sessions: int, counts: Longs, pairs: Pairs, thresholds: Thresholds) -> str | None:
    """If no rule was found, the threshold that stopped the pairs which came closest."""
    if pairs.positive_count.any() or pairs.negative_count.any():
        return None
    if not sessions:
        return "No rules: there are no sessions to mine."
    support = thresholds.min_support
    frequent = np.flatnonzero(pairs.together >= support)
    if not len(frequent):
        most = counts.max(initial=0)
        fact = (
            f"no two pages share {support} sessions"
            if most >= support
            else f"the most visited page is in only {most} of the {sessions} sessions"
        )
        return f"No positive rules: min_support is {support}, and {fact}."
    attracted, closest = False, 0.0
    for row in frequent:
        left, right = int(counts[pairs.source[row]]), int(counts[pairs.target[row]])
        both = int(pairs.together[row])
        attracted |= direction(left, right, both, sessions, 0) > 0
        if direction(left, right, both, sessions, thresholds.min_correlation) > 0:
            if confidence(both, left, support, thresholds.min_confidence):
                return None
            closest = max(closest, both / left)
    if closest:
        return (
            f"No positive rules: min_confidence is {thresholds.min_confidence:g}, "
            f"and the best pair of pages reaches {closest:.3g}."
        )
    if attracted:
        return (
            f"No positive rules: min_correlation is {thresholds.min_correlation:g}, "
            "and no pair of pages reaches it."
        )
    return (
        "No positive rules: they need a correlation above 0, whatever min_correlation is, and no "
        f"pages that reach min_support ({support}) are together more often than by chance."
    )
