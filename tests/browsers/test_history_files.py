import os
import random
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, suppress

import pytest

from support.browser_files import NEW_YEAR, ChromiumHistory, FirefoxHistory, SafariHistory
from trodden.browsers.sources import open_source
from trodden.errors import TroddenError
from trodden.history.records import Visit

A, B, C, D = (f"https://example.org/{name}" for name in "abcd")


def made(kind, folder):
    with kind(folder / "profile" / kind.FILE) as history:
        yield history


@pytest.fixture(params=[ChromiumHistory, FirefoxHistory])
def history(request, tmp_path):
    yield from made(request.param, tmp_path)


@pytest.fixture
def chromium(tmp_path):
    yield from made(ChromiumHistory, tmp_path)


@pytest.fixture
def firefox(tmp_path):
    yield from made(FirefoxHistory, tmp_path)


@pytest.fixture
def safari(tmp_path):
    yield from made(SafariHistory, tmp_path)


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def read(path):
    with open_source(path) as source:
        visits = list(source.visits())
        assert source.total == len(visits)
        return visits


def steps(history):
    return [(visit.parent, visit.url) for visit in read(history.path) if not visit.hop]


def test_each_return_to_a_page_has_its_own_time_and_parent(history):
    last = 0
    for url in (A, B, A, C, A):
        last = history.visit(url, last)
    assert steps(history) == [(None, A), (A, B), (B, A), (A, C), (C, A)]
    assert [visit.time - NEW_YEAR for visit in read(history.path)] == [0, 60, 120, 180, 240]


def test_each_browser_counts_time_from_its_own_epoch(chromium, firefox, safari):
    chromium.visit(A, visit_time=13411699200000000)
    firefox.visit(A, visit_date=1767225600000000)
    safari.visit(A)
    safari.db.execute("UPDATE history_visits SET visit_time = 788918400")
    for history in (chromium, firefox, safari):
        assert read(history.path) == [Visit(A, 1767225600, "A page")]


def test_visits_come_in_time_order_when_synced_ones_were_stored_late(firefox):
    firefox.visit(B)
    firefox.visit(A, visit_date=(NEW_YEAR - 1) * 10**6)
    assert steps(firefox) == [(None, A), (None, B)]


def test_tabs_opened_from_a_page_all_have_it_as_parent(chromium):
    first = chromium.visit(A)
    chromium.visit(B, first)
    chromium.visit(C, opener_visit=first)
    chromium.visit(D, external_referrer_url=A)
    assert steps(chromium) == [(None, A), (A, B), (A, C), (A, D)]


def test_a_referrer_cut_down_to_its_origin_is_not_taken_for_the_home_page(chromium):
    home = "https://example.org/"
    chromium.visit(home)
    chromium.visit("https://example.com/far", external_referrer_url=home)
    chromium.visit(A, external_referrer_url=home)
    chromium.visit(B, external_referrer_url="https://example.org/erased")
    assert [parent for parent, _ in steps(chromium)] == [None, None, home, None]


def test_typing_and_reloading_follow_no_link(history):
    first = history.visit(A)
    typed = history.visit(B, first, history.TYPED)
    history.visit(B, typed, history.RELOAD)
    assert steps(history) == [(None, A), (None, B), (None, B)]


def test_going_back_follows_no_link(chromium):
    chromium.visit(A, chromium.visit(B), chromium.BACK)
    assert steps(chromium) == [(None, B), (None, A)]


def test_a_redirect_passes_its_parent_on_to_the_page_at_its_end(history):
    hop = history.visit(B, history.visit(A), history.REDIRECTING)
    history.visit(C, hop, history.REDIRECTED)
    assert read(history.path)[1:] == [
        Visit(B, NEW_YEAR + 60, hop=True),
        Visit(C, NEW_YEAR + 120, "A page", parent=A, link=B),
    ]


def test_a_page_that_redirects_after_being_read_is_no_hop(chromium):
    timed_out = chromium.visit(A, how=chromium.REDIRECTING, visit_duration=600_000_000)
    chromium.visit(B, timed_out, 0x6000_0000)
    assert steps(chromium) == [(None, A), (None, B)]


def test_a_frame_is_neither_a_visit_nor_a_parent(history):
    history.visit(C, history.visit(B, history.visit(A), history.FRAME))
    assert steps(history) == [(None, A), (None, C)]


def test_safari_marks_redirects_and_failed_loads(safari):
    safari.visit(A, redirect_destination=1002)
    safari.visit(B)
    safari.visit(C, load_successful=0)
    assert [(visit.url, visit.hop) for visit in read(safari.path)] == [(A, True), (B, False)]


def test_broken_rows_cost_only_themselves(firefox):
    firefox.visit(A, title=b"caf\xc3")
    firefox.visit(B, visit_date=None)
    firefox.visit(None)
    firefox.visit(C, source=77, title=None)
    assert read(firefox.path) == [Visit(A, NEW_YEAR, "caf\ufffd"), Visit(C, NEW_YEAR + 180)]


def test_a_database_is_recognised_under_any_name_and_a_profile_by_its_folder(history, tmp_path):
    history.visit(A)
    copy = tmp_path / "what? 100% #1.bak"
    copy.write_bytes(history.path.read_bytes())
    assert read(copy) == read(history.path.parent) == [Visit(A, NEW_YEAR, "A page")]


def test_a_locked_file_is_read_with_its_log_and_left_unchanged(history):
    history.db.executescript("PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL")
    for number in range(5):
        history.visit(f"{A}/{number}")
    with (
        closing(sqlite3.connect(history.path, timeout=0)) as other,
        pytest.raises(sqlite3.OperationalError, match="locked"),
    ):
        other.execute("SELECT * FROM sqlite_master")
    before = {path: path.read_bytes() for path in history.path.parent.iterdir()}
    assert A.encode() not in before[history.path]

    assert len(read(history.path)) == 5
    assert {path: path.read_bytes() for path in history.path.parent.iterdir()} == before


def test_a_change_that_is_half_written_is_not_read(history):
    history.visit(A)
    history.db.executescript("PRAGMA cache_size = 1; BEGIN")
    for number in range(2000):
        history.visit(f"{B}/{number}")
    assert B.encode() in history.path.read_bytes()
    assert steps(history) == [(None, A)]


def test_no_copy_outlives_a_reader_that_is_killed(history, scratch):
    history.visit(A)
    reader = """if True:
        import os, pathlib, sys
        from trodden.browsers.sources import open_source
        with open_source(pathlib.Path(sys.argv[1])) as source:
            os._exit(source.total)"""
    environment = os.environ | {"TMPDIR": str(scratch)}
    assert subprocess.call([sys.executable, "-c", reader, history.path], env=environment) == 1
    assert list(scratch.iterdir()) == []


def test_damage_anywhere_in_a_file_names_that_file(history, tmp_path, scratch):
    for number in range(200):
        history.visit(f"{A}/{number}", 1000 + number)
    whole, damaged = history.path.read_bytes(), tmp_path / "damaged"
    damaged.write_bytes(whole[: len(whole) // 2])
    with pytest.raises(TroddenError, match=f"{damaged} is damaged"):
        read(damaged)
    dice = random.Random(1)
    for _ in range(60):
        at = dice.randrange(len(whole))
        damaged.write_bytes(whole[:at] + dice.randbytes(40) + whole[at + 40 :])
        with suppress(TroddenError), open_source(damaged) as source:
            assert all(isinstance(visit.url, str) for visit in source.visits())
    assert list(scratch.iterdir()) == []


def test_what_is_not_a_history_is_refused_by_name(chromium, tmp_path):
    with closing(sqlite3.connect(tmp_path / "Cookies")) as cookies:
        cookies.execute("CREATE TABLE cookies (name)")
    (tmp_path / "notes.txt").write_text("milk, eggs")
    (tmp_path / "empty.html").touch()
    os.mkfifo(tmp_path / "pipe")
    problems = {
        "Cookies": "not a browser's history",
        "notes.txt": "not something that Trodden can import",
        "empty.html": "is empty",
        "pipe": "not an ordinary file",
        "absent": "does not exist",
        ".": f"Name a profile inside it: {chromium.path.parent}",
    }
    for name, problem in problems.items():
        with pytest.raises(TroddenError, match=problem):
            read(tmp_path / name)
