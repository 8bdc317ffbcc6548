"""Add the rules of frequent sets to their pairs' sums, a few hundred sets at a time.

A subset of a set is a bit mask over its pages, and a split is the mask of its left side.
No rule is ever stored.
"""

from typing import NamedTuple

from trodden.mining.kernel.layout import Floats, Ints, Test, Tree
from trodden.mining.rules import confidence, direction

# Listing a node's children by page pays unless they outnumber the look-ups by this much.
_LISTING_RATIO = 16


class Batch(NamedTuple):
    """One thread's room for scoring. The tables have a row for each mask, and a column a set."""

    size: int
    nodes: Ints
    counts: Ints
    exactly: Ints
    """The sessions that hold this subset and no other page of the set."""
    shares: Floats
    totals: Floats
    subsets: Ints
    """The node of each subset of the path that is being extended."""
    listed: Ints
    children: Ints
    """For each mask, the children of node `listed[mask]`, by page."""
    first_pair: int
    sums: Floats
    """For positive, then negative rules; for each pair: sum and count one way, then the other."""


def add_sets(batch: Batch, at: int, tree: Tree, path: Ints, pages: Ints, sessions: Ints) -> None:
    """Put in the batch the counts of all subsets of `path` plus each of `pages`."""
    end, last = at + len(pages), 1 << len(path)
    for depth in range(len(path)):
        bit = 1 << depth
        batch.subsets[bit] = path[depth]
        for mask in range(1, bit):
            batch.subsets[bit + mask] = _child(tree, batch.subsets[mask], path[depth])
    alone, whole = batch.counts[last][at:end], batch.counts[2 * last - 1][at:end]
    for i in range(len(pages)):
        alone[i] = tree.sessions[pages[i]]
        whole[i] = sessions[i]
    for mask in range(1, last):
        node = batch.subsets[mask]
        batch.nodes[mask][at:end] = node
        batch.counts[mask][at:end] = tree.sessions[node]
        if mask < last - 1:
            nodes, counts = batch.nodes[last + mask][at:end], batch.counts[last + mask][at:end]
            _find_children(batch, mask, tree, pages, nodes)
            for i in range(len(nodes)):
                counts[i] = tree.sessions[nodes[i]]


def score_batch(batch: Batch, size: int, length: int, test: Test) -> None:
    negative_splits = _rate_splits(batch, size, length, test, 1)
    _credit_pairs(batch, size, length, batch.sums[0])
    if negative_splits:
        _count_exactly(batch, size, length)
        _rate_splits(batch, size, length, test, -1)
        _credit_pairs(batch, size, length, batch.sums[1])


def _rate_splits(batch: Batch, size: int, length: int, test: Test, sign: int) -> int:
    """Put the confidence of each rule of this sign in `shares`. Counts the negative splits."""
    whole = (1 << length) - 1
    both = batch.counts[whole]
    least = test.min_confidence if sign > 0 else test.min_negative_confidence
    negative = 0
    for mask in range(1, whole):
        left, right, shares = batch.counts[mask], batch.counts[whole - mask], batch.shares[mask]
        count = both if sign > 0 else batch.exactly[mask]
        for i in range(size):
            way = direction(left[i], right[i], both[i], test.sessions, test.min_correlation)
            share = confidence(count[i], left[i], test.min_support, least)
            shares[i] = share if way == sign else 0.0
            negative += way < 0
    return negative


def _count_exactly(batch: Batch, size: int, length: int) -> None:
    """Inclusion-exclusion, a page at a time, gives "all of the left and none of the right"."""
    for depth in range(length):
        bit = 1 << depth
        source = batch.exactly if depth else batch.counts
        for mask in range(1, 1 << length):
            into, counts, wider = batch.exactly[mask], source[mask], source[mask | bit]
            lacks_page = mask & bit == 0
            for i in range(size):
                into[i] = counts[i] - wider[i] * lacks_page


def _credit_pairs(batch: Batch, size: int, length: int, sums: Floats) -> None:
    totals = batch.totals
    for second in range(1, length):
        for first in range(second):
            _total_splits(batch, size, length, first, second, totals[0], totals[1])
            _total_splits(batch, size, length, second, first, totals[2], totals[3])
            nodes = batch.nodes[(1 << first) + (1 << second)]
            for i in range(size):
                pair = sums[nodes[i] - batch.first_pair]
                for field in range(4):
                    pair[field] += totals[field, i]


def _total_splits(
    batch: Batch, size: int, length: int, left: int, right: int, total: Floats, count: Floats
) -> None:
    total[:size] = 0
    count[:size] = 0
    for mask in range(1, 1 << length):
        if mask >> left & 1 and not mask >> right & 1:
            shares = batch.shares[mask]
            for i in range(size):
                total[i] += shares[i]
                count[i] += shares[i] > 0


def _child(tree: Tree, node: int, page: int) -> int:
    """Every subset of a frequent set is frequent, so the child is there to be found."""
    low, span = tree.first_child[node], tree.first_child[node + 1] - tree.first_child[node]
    while span > 1:
        half = span >> 1
        low += half * (tree.page[low + half] <= page)
        span -= half
    return int(low)


def _find_children(batch: Batch, mask: int, tree: Tree, pages: Ints, nodes: Ints) -> None:
    node, by_page = batch.subsets[mask], batch.children[mask]
    if batch.listed[mask] != node:
        first, last = tree.first_child[node], tree.first_child[node + 1]
        if last - first > _LISTING_RATIO * len(pages):
            for i in range(len(pages)):
                nodes[i] = _child(tree, node, pages[i])
            return
        for child in range(first, last):
            by_page[tree.page[child]] = child
        batch.listed[mask] = node
    for i in range(len(pages)):
        nodes[i] = by_page[pages[i]]
