"""However visits arrive, what is learned equals what mining them from scratch would find."""

import tempfile
from contextlib import closing
from itertools import permutations
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.histories import NEW_YEAR, daily, page, remember, trail
from trodden.history.catalog import find_pages
from trodden.history.erasing import erase_pages, erase_period
from trodden.history.links import pair_scores
from trodden.history.long_rules import THRESHOLDS, refresh_long_rules
from trodden.history.rebuilding import rebuild
from trodden.history.recording import Arrival, add_live_visit
from trodden.history.records import Visit
from trodden.history.schema import SCHEMA, microseconds
from trodden.history.trail import Trail
from trodden.mining.miner import mine
from trodden.mining.rules import LongerRules, score_pair
from trodden.mining.sessions import Sessions
from trodden.settings import Settings
from trodden.storage.database import open_database, writing

PAGES = [page(name) for name in "abcd"] + ["https://b.example/", "https://b.example/e"]


@st.composite
def histories(draw):
    steps = st.tuples(st.sampled_from(PAGES), st.sampled_from([25, 25, 900, 1800, 1801]))
    visits, time = [], NEW_YEAR
    for url, pause in draw(st.lists(steps, min_size=20, max_size=90)):
        time += pause
        visits.append(Visit(url, time, parent=visits[-1].url if visits else None))
    return visits


def sessions_by_definition(visits):
    sessions, previous = [], 0
    for visit in sorted(visits, key=lambda visit: visit.time):
        if visit.time - previous > 1800 or len(sessions[-1] | {visit.url}) > 200:
            sessions.append(set())
        sessions[-1].add(visit.url)
        previous = visit.time
    return sessions


def stored_sessions(db):
    urls = dict(db.execute("SELECT id, url FROM pages"))
    trails = db.execute("SELECT trail FROM sessions ORDER BY start")
    return [{urls[number] for number in Trail(packed).pages} for (packed,) in trails]


def learned(db):
    queries = (
        "SELECT url, sessions, last, frecency, habit FROM pages",
        "SELECT name, sessions, seen, revisited FROM sites",
        "SELECT * FROM page_sessions",
        "SELECT name, session FROM site_sessions JOIN sites ON id = site",
        "SELECT start, end, size FROM sessions",
    )
    return [set(db.execute(query)) for query in queries]


def assert_equals_a_rebuild(db):
    incremental = learned(db)
    rebuild(db)
    assert learned(db) == incremental


def scores_from_scratch(sessions):
    numbered = Sessions.of(session for session in sessions if len(session) > 1)
    mined = mine(numbered, THRESHOLDS, rare_pairs=True)
    rows = {row[:2]: row[2:] for row in zip(*(c.tolist() for c in mined.pairs), strict=True)}
    for (a, source), (b, target) in permutations(enumerate(numbered.names), 2):
        together, *longer = rows.get((a, b), (0,))
        counts = int(mined.page_counts[a]), int(mined.page_counts[b]), together, mined.sessions
        score = score_pair(*counts, linked=True, longer=LongerRules(*longer), thresholds=THRESHOLDS)
        yield source, target, score[:2]


@settings(max_examples=40)
@given(histories(), st.randoms(use_true_random=True))
def test_any_order_of_visits_imports_and_restarts_equals_mining_from_scratch(visits, random):
    arrivals = random.sample(visits, len(visits)) + random.sample(visits, 10)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "history")
        while arrivals:
            with closing(open_database(path, SCHEMA)) as db:
                size = random.randint(1, 15)
                batch, arrivals = arrivals[:size], arrivals[size:]
                if random.random() < 0.5:
                    remember(db, batch)
                    continue
                for visit in batch:
                    live = Visit(visit.url, visit.time, parent=visit.parent, live=True)
                    add_live_visit(db, live, Arrival(uid=str(visit.time)), Settings())
        with closing(open_database(path, SCHEMA)) as db:
            sessions = sessions_by_definition(visits)
            assert stored_sessions(db) == sessions
            assert db.execute("SELECT count(*) FROM visits").fetchone() == (len(visits),)
            refresh_long_rules(db)
            ids = find_pages(db, PAGES)
            for source, target, expected in scores_from_scratch(sessions):
                found = pair_scores(db, ids[source], [ids[target]]).get(ids[target], (None, None))
                assert found[:2] == pytest.approx(expected)
            assert_equals_a_rebuild(db)


@given(histories(), st.sampled_from(PAGES), st.integers(0, 19), st.integers(0, 9000))
def test_erasing_leaves_what_never_seeing_those_visits_would(visits, url, first, length):
    since = visits[first].time
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(open_database(Path(folder, "h"), SCHEMA)) as db,
    ):
        remember(db, visits)
        with writing(db):
            erase_pages(db, find_pages(db, [url]).values())
            erase_period(db, microseconds(since), microseconds(since + length))
        kept = [v for v in visits if v.url != url and not since <= v.time < since + length]
        assert stored_sessions(db) == sessions_by_definition(kept)
        assert_equals_a_rebuild(db)


def test_a_very_long_session_is_split_and_a_late_visit_moves_the_cuts(history):
    visits = trail(" ".join(map(str, range(450))), NEW_YEAR)
    remember(history, visits[1:])
    remember(history, visits[:1])
    assert [len(session) for session in stored_sessions(history)] == [200, 200, 50]
    assert stored_sessions(history) == sessions_by_definition(visits)
    assert_equals_a_rebuild(history)


def test_a_visit_counts_in_the_pair_rules_at_once(history):
    remember(history, daily(*["a b"] * 3, *["c d"] * 4, "a"))
    a, b = find_pages(history, [page("a"), page("b")]).values()
    assert b not in pair_scores(history, a, [b])
    remember(history, [Visit(page("b"), NEW_YEAR + 7 * 86400 + 60)])
    assert pair_scores(history, a, [b])[b].pr == 1
