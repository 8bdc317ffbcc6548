"""Spell out the rules themselves. The miner never holds them, so they come from its counts."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from trodden.mining.kernel.layout import Ints
from trodden.mining.results import Mined
from trodden.mining.rules import confidence, direction

Pages = tuple[int, ...]


class Rule(NamedTuple):
    left: Pages
    right: Pages
    positive: bool
    sessions: int
    """With all of the left side, and all of the right if positive, or else none of it."""
    confidence: float


def list_rules(mined: Mined, links: Ints) -> Iterator[Rule]:
    """The rules between two pages, then those of `mined.best_sets`, most frequent first.

    A set is never more frequent than its subsets, so the best sets include their own subsets.
    """
    counts: dict[Pages, int] = {(page,): n for page, n in enumerate(mined.page_counts.tolist())}
    linked = {(source, target) for source, target in links.tolist()}
    pairs: dict[Pages, int] = {(min(link), max(link)): 0 for link in sorted(linked)}
    for source, target, together in zip(*(c.tolist() for c in mined.pairs[:3]), strict=True):
        if source < target:
            pairs[source, target] = together
    counts |= pairs
    counts.update(mined.best_sets)
    for pair in sorted(pairs, key=lambda pair: -pairs[pair]):
        if min(counts[(page,)] for page in pair) >= mined.thresholds.min_support:
            for rule in _rules_of(pair, counts, mined):
                if rule.positive or rule.left + rule.right in linked:
                    yield rule
    for pages, _ in mined.best_sets:
        yield from _rules_of(pages, counts, mined)


def _rules_of(pages: Pages, counts: dict[Pages, int], mined: Mined) -> Iterator[Rule]:
    thresholds, both = mined.thresholds, counts[pages]
    for left in _subsets(pages, range(1, len(pages))):
        right = tuple(page for page in pages if page not in left)
        sign = direction(
            counts[left], counts[right], both, mined.sessions, thresholds.min_correlation
        )
        if sign > 0:
            count, least = both, thresholds.min_confidence
        elif sign < 0:
            count, least = _without(left, right, counts), thresholds.min_negative_confidence
        else:
            continue
        if share := confidence(count, counts[left], thresholds.min_support, least):
            yield Rule(left, right, sign > 0, count, share)


def _without(left: Pages, right: Pages, counts: dict[Pages, int]) -> int:
    return sum(
        (-1 if len(extra) % 2 else 1) * counts[tuple(sorted(left + extra))]
        for extra in _subsets(right, range(len(right) + 1))
    )


def _subsets(pages: Pages, sizes: range) -> Iterator[Pages]:
    return (subset for size in sizes for subset in combinations(pages, size))
