"""Find the frequent sets of one length, from those that are a page shorter.

Each page that is paired with the root gets a bit for each of the root's sessions. All such pages
are at least as frequent as the root, so there are never more bits than page views in the input.
"""

from typing import NamedTuple

from trodden.mining.kernel.layout import Found, Index, Ints, Longs, Test, Tree, report, span
from trodden.mining.kernel.scoring import Batch, add_sets, score_batch


class Counting(NamedTuple):
    """One thread's room for counting."""

    bits: Longs
    """Word `w` of the root's `c`-th partner is at `w * partners + c`."""
    column: Ints
    """Each page's place among the root's partners."""
    tally: Longs
    path: Ints
    """The pages of the set being extended."""
    pages: Ints
    sessions: Ints


def popcount(word: int) -> int:
    """Compiled to the processor's own instruction."""
    return (int(word) % 2**64).bit_count()


def extend_sets(
    first: int,
    last: int,
    nodes: Ints,
    index: Index,
    tree: Tree,
    test: Test,
    found: Found,
    room: Counting,
    batch: Batch,
) -> int:
    """Find the children of `nodes[first:last]`, and score them if the batch has room for sums.

    Returns how many words were compared.
    """
    path = room.path
    root, work, waiting = -1, 0, 0
    for place in range(first, last):
        node = nodes[place]
        for depth in range(len(path) - 1, -1, -1):
            path[depth] = tree.page[node]
            node = tree.parent[node]
        partners = tree.page[tree.first_child[path[0]] : tree.first_child[path[0] + 1]]
        words = (tree.sessions[path[0]] + 63) // 64
        if path[0] != root:
            root = path[0]
            _set_bits(index, root, partners, words, room)
        later = room.column[path[-1]] + 1
        tally = room.tally[: len(partners) - later]
        work += _tally_partners(len(partners), later, words, room, tally)
        kept = 0
        for i in range(len(tally)):
            room.pages[kept], room.sessions[kept] = partners[later + i], tally[i]
            kept += tally[i] >= test.min_support
        report(found, place, room.pages[:kept], room.sessions[:kept])
        if kept and len(batch.sums):
            add_sets(batch, waiting, tree, path, room.pages[:kept], room.sessions[:kept])
            waiting += kept
        if waiting >= batch.size or (waiting and place == last - 1):
            score_batch(batch, waiting, len(path) + 1, test)
            waiting = 0
    return work


def _set_bits(index: Index, root: int, partners: Ints, words: int, room: Counting) -> None:
    width = len(partners)
    room.bits[: words * width] = 0
    for column in range(width):
        room.column[partners[column]] = column
    sessions = index.sessions_of.values[span(index.sessions_of, root)]
    for number in range(len(sessions)):
        start, bit = (number >> 6) * width, 1 << (number & 63)
        place = index.pages_of.starts[sessions[number] + 1] - 1
        while index.pages_of.values[place] != root:
            page = index.pages_of.values[place]
            # Columns of earlier roots are left in place, so a column must be checked.
            column = room.column[page]
            if column < width and partners[column] == page:
                room.bits[start + column] |= bit
            place -= 1


def _tally_partners(width: int, later: int, words: int, room: Counting, tally: Longs) -> int:
    """Count the sessions that each partner from column `later` on shares with the whole path."""
    tally[:] = 0
    work = words + len(tally)
    for word in range(words if len(tally) else 0):
        bits = room.bits[word * width : (word + 1) * width]
        shared = bits[later - 1]
        for depth in range(1, len(room.path) - 1):
            shared &= bits[room.column[room.path[depth]]]
        if shared:
            others = bits[later:]
            for i in range(len(tally)):
                tally[i] += popcount(shared & others[i])
            work += len(tally)
    return work
