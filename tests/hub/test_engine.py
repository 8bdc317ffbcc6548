"""The hub's rules about what is suggested and kept, on a real database."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.programs import files_holding
from trodden.errors import TroddenError
from trodden.hub import accounts, allowance, recording
from trodden.hub.erasing import erase_pages, remove_member, scrub_if_owed
from trodden.hub.long_sets import LongSets, mine_long_sets
from trodden.hub.messages import Reading, fingerprint, hub_address
from trodden.hub.schema import SCHEMA, hub_path, open_hub
from trodden.hub.suggesting import suggest
from trodden.storage.database import open_in_memory

SITE = "https://wiki.example/"
METHODS = ["blend", "surflen"]


class Team:
    def __init__(self, db=None):
        self.db, self.sets, self.clock = db or open_in_memory(SCHEMA), LongSets(), 1e9

    def member(self, *trail, title=""):
        member, _ = accounts.admit(self.db, accounts.invite(self.db))
        self.walk(member, *trail, title=title)
        return member

    def walk(self, member, *trail, title=""):
        for before, page in zip((None, *trail), trail, strict=False):
            self.clock += 10
            reading = Reading(SITE + page, self.clock, title, before and SITE + before)
            recording.record(self.db, member, [reading])

    def mine(self):
        self.sets = LongSets(mine_long_sets(self.db))

    def answer(self, member, page=None, method="blend", limit=5):
        return suggest(self.db, member, page and SITE + page, self.sets, method, limit)

    def offered(self, *asked, **options):
        return [each.url.removeprefix(SITE) for each in self.answer(*asked, **options)]


@pytest.fixture
def team():
    return Team()


page = st.sampled_from("abcdefgh")
member = st.integers(0, 5)
action = st.tuples(st.sampled_from(["walk"] * 4 + ["erase", "mine"]), member, st.lists(page))


@given(st.lists(action, min_size=8, max_size=30))
def test_only_unread_pages_with_three_readers_are_ever_suggested(actions):
    team = Team()
    read = {team.member(): set() for _ in range(6)}
    for kind, number, pages in actions:
        if kind == "walk":
            team.walk(number + 1, *pages)
            read[number + 1] |= set(pages)
        elif kind == "erase":
            erase_pages(team.db, number + 1, [fingerprint(SITE + each) for each in pages])
            read[number + 1] -= set(pages)
        else:
            team.mine()
    known = {each for each in "abcdefgh" if sum(each in own for own in read.values()) >= 3}
    for asker, own in read.items():
        assert set(team.offered(asker, limit=50)) == known - own
        for here in (None, "a", "unknown"):
            for method in METHODS:
                assert set(team.offered(asker, here, method)) <= known - own - {here}

    for leaver in read:
        remove_member(team.db, leaver)
    for table in ("pages", "readings", "steps", "step_counts", "titles", "baskets"):
        assert not team.db.execute(f"SELECT * FROM {table}").fetchall()


@pytest.mark.parametrize("method", METHODS)
def test_a_page_is_offered_from_its_third_reader_on(team, method):
    asker = team.member("a")
    for expected in ([], [], ["b"]):
        team.member("a", "b")
        assert team.offered(asker, "a", method) == expected


def test_a_page_that_has_left_the_basket_is_still_read(team):
    for _ in range(3):
        team.member("a", "b")
    asker = team.member("b", *map(str, range(210)), "a")
    assert team.offered(asker, "a") == team.offered(asker) == []


def test_a_title_needs_three_members_who_sent_the_same(team):
    asker = team.member("a")
    for title in ("Ann's view", "Plans", "Plans"):
        last = team.member("a", "b", title=title)
    team.walk(last, "b", "b", title="Plans")
    assert team.answer(asker, "a")[0].title == ""
    team.walk(asker + 1, "b", title="Plans")
    assert team.answer(asker, "a")[0].title == "Plans"
    remove_member(team.db, last)
    team.member("a", "b")
    assert team.answer(asker, "a")[0].title == ""


@pytest.mark.parametrize("method", METHODS)
def test_repeating_a_page_does_not_push_it_up(team, method):
    for target in "bbbbbccc":
        pusher = team.member("a", target)
    asker = team.member("a")
    before = team.answer(asker, "a", method)
    team.walk(pusher, *["a", "c"] * 200)
    assert team.offered(asker, "a", method)[0] == "b"
    assert team.answer(asker, "a", method)[0] == before[0]


def test_the_way_in_decides_between_equally_trodden_steps(team):
    for _ in range(4):
        team.member("x", "a", "b")
        team.member("y", "a", "c")
    assert team.offered(team.member("x", "a"), "a")[0] == "b"
    assert team.offered(team.member("y", "a"), "a")[0] == "c"


def test_a_reason_gives_no_count_below_three(team):
    team.member("a", "b")
    team.member("b")
    team.member("b")
    asker = team.member("a")
    (offer,) = team.answer(asker, "a")
    assert (offer.reason, offer.chance) == ("on your team's way on from this page", 0)
    team.member("a", "b")
    team.member("a", "b")
    (offer,) = team.answer(asker, "a")
    assert (offer.reason, offer.chance) == ("3 colleagues went there from this page", 0.75)


def test_a_newcomer_gets_the_most_read_pages_first(team):
    for number in range(9):
        team.member(*"abc"[: 1 + number // 3])
    assert team.offered(team.member()) == ["a", "b", "c"]


def test_an_address_that_acts_is_never_suggested(team):
    for _ in range(3):
        team.member("a", "logout")
    assert team.offered(team.member("a"), "a") == []


def test_surflen_lowers_the_support_only_when_it_finds_nothing(team):
    for _ in range(4):
        team.member("a", "b")
    for _ in range(3):
        team.member("a", "c")
    assert team.offered(team.member("a"), "a", "surflen") == ["b"]
    assert team.offered(team.member("b", "a"), "a", "surflen") == ["c"]


def test_surflen_ranks_by_overlap_once_longer_sets_are_mined(team):
    for _ in range(4):
        team.member("a", "b", "c", "d")
    for _ in range(9):
        team.member("c", "e")
    asker = team.member("a", "b", "c")
    assert team.offered(asker, None, "surflen") == ["e", "d"]
    team.mine()
    assert team.offered(asker, None, "surflen") == ["d", "e"]


def test_surflen_falls_back_on_close_neighbours(team):
    team.member(*"abcdx")
    for _ in range(3):
        team.member("x", "y")
    assert team.offered(team.member(*"abcd"), None, "surflen") == ["x"]
    assert team.offered(team.member(*"abc"), None, "surflen") == []


def test_baskets_too_alike_to_mine_raise_the_support(team):
    for _ in range(3):
        team.member(*map(str, range(200)))
    for _ in range(6):
        team.member(*"abc")
    team.mine()
    assert len(team.sets.overlaps([201, 202], None)) == 1


def test_an_erased_page_leaves_no_bytes_and_others_keep_theirs(home):
    with closing(open_hub()) as db:
        team = Team(db)
        first = team.member("a", "merger-plans", "b", "c", title="Kept")
        team.walk(first, "merger-plans", title="Secret title")
        team.member("a")
        erase_pages(db, first, [fingerprint(SITE + "merger-plans"), fingerprint(SITE + "a")])
        scrub_if_owed(db)
        assert files_holding(home, "merger-plans") == files_holding(home, "Secret") == []
        assert [each.pages for each in accounts.list_members(db)] == [2, 1]
        assert db.execute("SELECT trail FROM steps").fetchall() == [(b"",)]


def test_an_invitation_expires_and_is_for_one_use(team):
    expired, fresh = accounts.invite(team.db, days=-1), accounts.invite(team.db)
    accounts.admit(team.db, f" {fresh.upper()}\n")
    for invitation in (expired, fresh, ""):
        with pytest.raises(TroddenError, match="used up or expired"):
            accounts.admit(team.db, invitation)


def test_a_member_s_storage_is_limited(team, monkeypatch):
    monkeypatch.setattr(recording, "MAX_STORED", 3)
    full = team.member("a", "b")
    with pytest.raises(TroddenError, match="Unshare a site"):
        team.walk(full, "c")
    erase_pages(team.db, full, [fingerprint(SITE + "b")])
    team.walk(full, "c")


def test_one_member_s_rate_does_not_limit_another():
    allowances = allowance.Allowances()
    allowances.spend(1, allowance.BURST - 1)
    with pytest.raises(TroddenError, match="too much"):
        allowances.spend(1, allowance.BURST // 2)
    allowances.spend(2, allowance.BURST // 2)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("hub.example", "https://hub.example"),
        ("https://user:pw@hub.example/trodden/", "https://hub.example/trodden"),
        ("http://localhost:8470", "http://localhost:8470"),
        ("http://[::1]:8470/", "http://[::1]:8470"),
        ("http://hub.example", None),
        ("http://localhost.example", None),
        ("http://127.0.0.1@hub.example", None),
        ("ftp://hub.example", None),
    ],
)
def test_plain_http_is_only_for_this_computer(text, expected):
    if expected:
        assert hub_address(text) == expected
    else:
        with pytest.raises(TroddenError, match="https"):
            hub_address(text)


def test_a_stored_hub_of_format_1_opens():
    with closing(sqlite3.connect(hub_path())) as db:
        db.executescript((Path(__file__).parents[1] / "samples/hub-1.sql").read_text())
    with closing(open_hub()) as db:
        (offer,) = Team(db).answer(accounts.member_with(db, "sample"), "a")
    assert (offer.url, offer.title) == (SITE + "b", "Plans")
