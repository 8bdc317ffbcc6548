"""Grow the tree of frequent sets a length at a time, scoring each length as it is found."""

from collections.abc import Callable, Iterator

import numpy as np

from trodden.mining import native
from trodden.mining.indexing import NOTHING, RankedPairs, room_for, starts_of, survey_of
from trodden.mining.kernel.layout import Floats, Found, Index, Ints, Test, Tree
from trodden.mining.kernel.scoring import Batch
from trodden.mining.kernel.sets import Counting, extend_sets
from trodden.mining.threads import in_stretches, thread_count

_BATCH_SIZE = 256
# Each thread keeps its own sums, so with very many pairs fewer threads run.
_BYTES_FOR_SUMS = 256 * 2**20
# Measured: a split of a set costs about as much as comparing this many words.
_WORDS_PER_SPLIT = 4
_NO_SUMS = np.empty((0, 0, 4))


class Levels:
    """`nodes` are the longest sets in the tree, and have one page fewer than `length`."""

    def __init__(self, index: Index, pairs: RankedPairs, test: Test) -> None:
        self._index, self._test = index, test
        counts = np.diff(index.sessions_of.starts)
        self._pages = len(counts)
        partners = np.bincount(pairs.first, minlength=self._pages)
        self._most_partners = int(partners.max(initial=0))
        self._most_words = int((partners * ((counts + 63) // 64)).max(initial=0))
        self._tree = Tree(
            page=np.concatenate([np.arange(self._pages), pairs.second], dtype=np.int32),
            sessions=np.concatenate([counts, pairs.together], dtype=np.int32),
            parent=np.concatenate([np.full(self._pages, -1), pairs.first], dtype=np.int32),
            first_child=self._pages + starts_of(partners),
        )
        self.nodes = np.arange(self._pages, len(self._tree.page), dtype=np.int32)
        self.length = 3
        threads = min(thread_count(), 1 + _BYTES_FOR_SUMS // (64 * len(self.nodes) + 1))
        self._sums = [np.zeros((2, len(self.nodes), 4)) for _ in range(threads)]

    def survey(self, max_work: int) -> Found | None:
        """Count each node's children. None if finding and scoring them is too much work."""
        found, work = survey_of(len(self.nodes)), 0
        for first, last, words in self._extend(self.nodes, found, self._test):
            work += words // _WORDS_PER_SPLIT + (int(found.sizes[first:last].sum()) << self.length)
            if work > max_work:
                return None
        return found

    def score(self, survey: Found, keep: bool, advance: Callable[[float], None]) -> None:
        """Add the rules of the surveyed sets to the sums; to `keep` the sets is to move on."""
        fertile = survey.sizes > 0
        nodes = self.nodes[fertile]
        found = room_for(survey._replace(sizes=survey.sizes[fertile])) if keep else NOTHING
        for _, last, _ in self._extend(nodes, found, self._test, scored=True):
            advance(last / len(nodes))
        if keep:
            tree, stored = self._tree, len(self._tree.page)
            self._tree = Tree(
                np.concatenate([tree.page, found.page]),
                np.concatenate([tree.sessions, found.sessions]),
                np.concatenate([tree.parent, np.repeat(nodes, found.sizes)]),
                np.concatenate([tree.first_child[:-1], stored + starts_of(survey.sizes)]),
            )
            self.nodes = np.arange(stored, len(self._tree.page), dtype=np.int32)
            self.length += 1

    def best_sets(self, survey: Found, wanted: int) -> tuple[Ints, Ints]:
        """The most frequent of the surveyed sets, a row each, and their sessions."""
        # The best sets are all children of the nodes that have the best single children.
        chosen = np.argsort(-survey.best, kind="stable")[:wanted]
        least = int(survey.best[chosen[-1]]) if len(chosen) == wanted else 0
        test = self._test._replace(min_support=max(least, self._test.min_support))
        nodes = self.nodes[np.sort(chosen)]
        found = survey_of(len(nodes))
        list(self._extend(nodes, found, test))
        found = room_for(found)
        list(self._extend(nodes, found, test))
        best = np.argsort(-found.sessions, kind="stable")[:wanted]
        columns = [found.page[best]]
        ancestors = nodes[np.searchsorted(found.starts, best, side="right") - 1]
        for _ in range(self.length - 1):
            columns.append(self._tree.page[ancestors])
            ancestors = self._tree.parent[ancestors]
        return np.column_stack(columns), found.sessions[best]

    def take_sums(self) -> Floats:
        """All threads' sums added up, laid out as `Batch.sums`. Nothing can be scored after."""
        total = self._sums.pop()
        while self._sums:
            total += self._sums.pop()
        return total

    def _extend(
        self, nodes: Ints, found: Found, test: Test, scored: bool = False
    ) -> Iterator[tuple[int, int, int]]:
        def extend(first: int, last: int, room: tuple[Counting, Batch]) -> int:
            index, tree = self._index, self._tree
            return native.run(extend_sets, first, last, nodes, index, tree, test, found, *room)

        sums = self._sums if scored else [_NO_SUMS] * thread_count()
        rooms = [(self._counting_room(), self._scoring_room(own)) for own in sums]
        return in_stretches(len(nodes), rooms, extend)

    def _counting_room(self) -> Counting:
        return Counting(
            bits=np.empty(self._most_words, np.int64),
            column=np.zeros(self._pages, np.int32),
            tally=np.empty(self._most_partners, np.int64),
            path=np.empty(self.length - 1, np.int32),
            pages=np.empty(self._most_partners, np.int32),
            sessions=np.empty(self._most_partners, np.int32),
        )

    def _scoring_room(self, sums: Floats) -> Batch:
        masks, columns = 1 << self.length, _BATCH_SIZE + self._most_partners
        return Batch(
            size=_BATCH_SIZE,
            nodes=np.empty((masks, columns), np.int32),
            counts=np.empty((masks, columns), np.int32),
            exactly=np.empty((masks, columns), np.int32),
            shares=np.empty((masks, columns)),
            totals=np.empty((4, columns)),
            subsets=np.empty(masks // 2, np.int32),
            listed=np.full(masks // 2, -1, np.int32),
            children=np.empty((masks // 2, self._pages), np.int32),
            first_pair=self._pages,
            sums=sums,
        )
