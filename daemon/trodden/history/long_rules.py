"""Rules of three or more pages. A worker mines them; the host only reads them."""

import struct
import time
from collections.abc import Iterable, Iterator

import msgspec

from trodden.history.schema import microseconds
from trodden.history.state import read_state, write_state
from trodden.history.trail import Trail
from trodden.mining.rules import LongerRules
from trodden.mining.thresholds import Thresholds
from trodden.sessions import MIN_PAGES
from trodden.storage.database import Database, as_list, reading, writing

THRESHOLDS = Thresholds()

_TALLY = struct.Struct("<idqdq")  # a target page, then the fields of LongerRules
_BEST_SETS = 5000
_GROUPS = 30
_LARGEST_GROUP = 8
_KEPT_BY_GROWING = 0.7  # a group takes in more pages only if it keeps this share of its sessions


def longer_rules_from(db: Database, page: int) -> dict[int, LongerRules]:
    row = db.execute("SELECT tallies FROM long_rules WHERE page = ?", (page,)).fetchone()
    tallies = _TALLY.iter_unpack(row[0] if row else b"")
    return {target: LongerRules(*tally) for target, *tally in tallies}


def page_groups(db: Database) -> list[tuple[int, list[int]]]:
    """Pages that are usually opened together, with the number of sessions that hold them all."""
    rows = db.execute("SELECT sessions, pages FROM page_groups ORDER BY rowid")
    return [(sessions, msgspec.json.decode(pages)) for sessions, pages in rows]


def are_stale(db: Database) -> bool:
    return read_state(db, "changes") != read_state(db, "mined_changes")


def drop_long_rules(db: Database) -> None:
    db.execute("DELETE FROM long_rules")
    db.execute("DELETE FROM page_groups")
    write_state(db, "mined_at", 0)


def refresh_long_rules(db: Database) -> None:
    """Mine all sessions again. This imports the miner, so the host must not call it."""
    with reading(db):
        changes, erasures = read_state(db, "changes"), read_state(db, "erasures")
        sessions = _frequent_pages_by_session(db)
    enough = sum(len(session) > MIN_PAGES for session in sessions) >= THRESHOLDS.min_support
    tallies, groups = _mine(sessions) if enough else ([], [])
    with writing(db):
        if read_state(db, "erasures") != erasures:
            return  # these rules may know something that has just been forgotten
        drop_long_rules(db)
        db.executemany("INSERT INTO long_rules VALUES (?, ?)", tallies)
        db.executemany("INSERT INTO page_groups VALUES (?, ?)", groups)
        write_state(db, "mined_changes", changes)
        write_state(db, "mined_at", microseconds(time.time()))


def _frequent_pages_by_session(db: Database) -> list[frozenset[int]]:
    rows = db.execute("SELECT id FROM pages WHERE sessions >= ?", (THRESHOLDS.min_support,))
    frequent = {page for (page,) in rows}
    trails = db.execute("SELECT trail FROM sessions WHERE size >= ?", (MIN_PAGES,))
    return [Trail(packed).distinct & frequent for (packed,) in trails]


def _mine(sessions: list[frozenset[int]]) -> tuple[list[tuple[int, bytes]], list[tuple[int, str]]]:
    import numpy as np

    from trodden.mining.miner import mine
    from trodden.mining.sessions import Sessions

    numbered = Sessions.of(sessions)
    mined, names = mine(numbered, THRESHOLDS, best_sets=_BEST_SETS), np.array(numbered.names)
    source, target, _, *tally = mined.pairs
    table = np.rec.fromarrays([names[target], *tally], formats="<i4,<f8,<i8,<f8,<i8")
    ruled = (mined.pairs.positive_count > 0) | (mined.pairs.negative_count > 0)
    sources, starts = np.unique(source[ruled], return_index=True)
    rows = zip(names[sources].tolist(), np.split(table[ruled], starts[1:]), strict=False)
    best = [frozenset(numbered.names[page] for page in found.pages) for found in mined.best_sets]
    return [(page, rules.tobytes()) for page, rules in rows], list(_groups(best, sessions))


def _groups(
    best: list[frozenset[int]], sessions: Iterable[frozenset[int]]
) -> Iterator[tuple[int, str]]:
    """The best sets overlap heavily, so grow each by the others, and skip those it covers."""
    holding = dict.fromkeys(frozenset().union(*best), 0)  # each page's sessions, as bits
    for number, session in enumerate(sessions):
        for page in session & holding.keys():
            holding[page] |= 1 << number

    def count(pages: Iterable[int]) -> int:
        shared = -1
        for page in pages:
            shared &= holding[page]
        return shared.bit_count()

    grouped: set[int] = set()
    for _ in range(_GROUPS):
        if not best:
            return
        group = best[0]
        least = max(THRESHOLDS.min_support, _KEPT_BY_GROWING * count(group))
        for other in best:
            grown = group | other
            if group & other and len(grown) <= _LARGEST_GROUP and count(grown) >= least:
                group = grown
        yield count(group), as_list(sorted(group))
        grouped |= group
        best = [other for other in best if 2 * len(other & grouped) < len(other)]
