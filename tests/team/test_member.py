"""A member's host and commands, with a real hub."""

import json
import socket
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from support.drivers import eventually, until
from support.programs import Host, files_holding, trodden
from trodden.history.recording import add_bookmarks
from trodden.history.records import Bookmark
from trodden.history.schema import open_history
from trodden.hub.messages import Reading, Suggestion, fingerprint
from trodden.settings import Settings
from trodden.team import erasure, membership, outbox
from trodden.team.news import new_to_member
from trodden.team.schema import open_team, team_path

WIKI = "https://wiki.example/"
NOW = time.time() - 3600


def on_hub(hub, query="SELECT url FROM pages ORDER BY url"):
    with closing(sqlite3.connect(hub.home / "hub.sqlite")) as db:
        return [value for (value,) in db.execute(query)]


def await_delivery(host):
    eventually(lambda: host.ask("team")["waiting"], 0)


@pytest.fixture
def host(hub):
    with Host() as joined:
        joined.ask("team_join", invitation=hub.invitation)
        joined.ask("team_share", site="wiki.example", past=True)  # NOW is an hour ago
        yield joined


def test_without_a_team_nothing_is_made_or_sent():
    with Host() as host:
        assert not host.visit(WIKI, NOW)["shared"]
        assert not host.ask("team")["joined"]
        assert host.ask("team_suggest", url=WIKI)["suggestions"] == []
    assert "not in a team" in trodden("team", "status").stdout
    assert not team_path().exists()


def test_no_other_page_reaches_the_hub_even_as_a_parent(hub, host):
    trail = ["https://bank.example/", WIKI + "a", "https://mail.wiki.example/", WIKI + "b"]
    host.browse([*trail, WIKI + "c"], NOW)
    host.ask("exclude", pattern="wiki.example/private")
    host.browse([WIKI + "private", WIKI + "d"], NOW + 600)
    host.ask("settings", change={"paused": True})
    host.visit(WIKI + "paused", time.time())
    await_delivery(host)
    assert on_hub(hub) == [WIKI + page for page in "abcd"]
    assert on_hub(hub, "SELECT count(*) FROM steps") == [1]
    assert [host.ask("status", url=url)["shared"] for url in trail] == [False, True, False, True]


def test_neither_a_late_visit_from_before_sharing_nor_a_wrapped_address_is_sent(hub):
    with Host() as host:
        host.ask("team_join", invitation=hub.invitation)
        host.ask("team_share", site="wiki.example", past=False)
        host.visit(WIKI + "earlier", NOW)
        host.browse([WIKI + "out?to=https%3A%2F%2Fbank.example%2F", WIKI + "a"], time.time())
        await_delivery(host)
    assert on_hub(hub) == [WIKI + "a"]


def test_the_hub_is_not_asked_about_a_page_that_is_not_shared(hub, host):
    hub.stop()
    host.ask("exclude", pattern="wiki.example/private")
    assert host.attempt("team_suggest", url=WIKI)["error"]["code"] == "hub"
    for url in ("https://bank.example/", WIKI + "private"):
        assert host.ask("team_suggest", url=url)["suggestions"] == []
    host.ask("settings", change={"paused": True})
    assert host.ask("team_suggest", url=WIKI)["suggestions"] == []


@pytest.mark.parametrize("past", [False, True])
def test_the_preview_is_what_sharing_the_past_sends(hub, past):
    with closing(open_history()) as db:
        add_bookmarks(
            db, [Bookmark(WIKI + "kept", NOW), Bookmark("https://bank.example/")], Settings()
        )
    with Host() as host:
        host.browse(["https://bank.example/", WIKI + "a", WIKI + "b", WIKI + "a", WIKI + "x"], NOW)
        host.ask("exclude", pattern="wiki.example/x")
        host.ask("team_join", invitation=hub.invitation)
        preview = host.ask("team_preview", site="https://www.wiki.example/")
        assert (preview["visits"], preview["bookmarks"], on_hub(hub)) == (3, 1, [])
        host.ask("team_share", site="wiki.example", past=past)
        await_delivery(host)
    assert [page["url"] for page in preview["pages"]] == [WIKI + "a", WIKI + "b", WIKI + "kept"]
    assert on_hub(hub) == [page["url"] for page in preview["pages"] if past]


def test_suggestions_leave_out_what_was_read_before_sharing(hub):
    for _ in range(3):
        hub.member(WIKI + "a", WIKI + "new")
        hub.member(WIKI + "a", WIKI + "old")
    with Host() as host:
        host.visit(WIKI + "old", NOW)
        host.ask("team_join", invitation=hub.invitation)
        host.ask("team_share", site="wiki.example")
        assert host.visit(WIKI + "a", NOW + 60)["shared"]
        for asked in ({"url": WIKI + "a"}, {}):
            (offer,) = host.ask("team_suggest", **asked)["suggestions"]
            assert (offer["url"], offer["title"]) == (WIKI + "new", "Page new")
    assert "Page new" in trodden("team", "suggest", "wiki.example/a").stdout


def test_a_hub_s_answer_is_checked_like_any_input():
    urls = ["javascript:1", WIKI + "logout", "https://muted.example/", WIKI + "b", WIKI + "b#top"]
    offered = [Suggestion(url, "One\x1b\ntwo", "why", chance=0.9) for url in urls]
    with closing(open_history()) as db:
        news = new_to_member(db, offered, WIKI, Settings(never_suggest=("muted.example",)))
        assert [(each["url"], each["title"]) for each in news.suggestions] == [
            (WIKI + "b", "One two")
        ]
        assert news.confident
        assert not new_to_member(db, offered, WIKI, Settings(cards="off")).confident


def test_visits_outlast_a_silent_hub_and_a_killed_host(hub, host):
    hub.stop()
    with socket.create_server(("127.0.0.1", hub.port)):  # accepts, and never answers
        host.browse([WIKI + page for page in "abc"], NOW)
        assert host.ask("team")["waiting"] == 3
        host.process.kill()
    hub.start()
    with Host():
        eventually(lambda: on_hub(hub, "SELECT readers FROM pages"), [1, 1, 1])


def test_the_host_tries_again_by_itself(hub, host):
    hub.stop()
    host.visit(WIKI + "a", NOW)
    assert "cannot be reached" in until(lambda: host.ask("team")["problem"])
    hub.start()
    eventually(lambda: on_hub(hub), [WIKI + "a"])
    eventually(lambda: host.ask("team")["problem"], None)


@pytest.mark.parametrize("hub_is_down", [False, True])
@pytest.mark.parametrize(
    ("command", "left"),
    [
        (["forget", WIKI + "merger", "--yes"], [WIKI + "a", WIKI + "b"]),
        (["forget", "wiki.example", "--yes"], []),
        (["team", "unshare", "wiki.example"], []),
        (["team", "leave", "--yes"], []),
    ],
)
def test_taking_a_page_back_erases_it_on_the_hub(hub, host, home, command, left, hub_is_down):
    host.browse([WIKI + "a", WIKI + "merger", WIKI + "b"], NOW)
    await_delivery(host)
    if hub_is_down:
        hub.stop()
        host.browse([WIKI + "merger", WIKI + "b"], NOW + 600)
    host.__exit__()
    assert bool(trodden(*command).stderr) == hub_is_down
    gone = "merger" if left else "wiki.example"
    assert not [path for path in files_holding(home, gone) if path.name.startswith("team")]
    if hub_is_down:
        hub.start()
        trodden("team", "status")
    assert on_hub(hub) == left
    eventually(lambda: files_holding(hub.home, gone), [])


def test_forgetting_in_the_browser_reaches_the_hub(hub, host):
    host.browse([WIKI + "a", WIKI + "merger"], NOW)
    await_delivery(host)
    host.ask("forget", url=WIKI + "merger")
    eventually(lambda: on_hub(hub), [WIKI + "a"])


def test_an_erasure_mentions_only_pages_that_were_shared():
    with closing(open_team()) as db:
        membership.begin(db, membership.Membership("https://hub.example", "token"))
        outbox.share(db, "wiki.example", [Reading(WIKI + "a", NOW)])
        erasure.retract([WIKI + "a", WIKI + "before-sharing", "https://bank.example/"])
        outbox.disclose(db, [Reading(WIKI + "a", NOW + 1)])
        first = outbox.next_parcel(db)
        outbox.delivered(db, first)
        assert first.body.pages == [fingerprint(WIKI + "a")]
        assert [visit.time for visit in outbox.next_parcel(db).body.visits] == [NOW + 1]


def test_a_removed_member_is_told_and_can_join_again(hub, host):
    hub.command("remove", 1, "--yes")
    host.visit(WIKI, NOW)
    assert "new invitation" in until(lambda: host.ask("team")["problem"])
    host.ask("team_leave")
    await_delivery(host)
    assert host.ask("team_join", invitation=hub.invitation)["sites"] == []


def test_the_commands_ask_before_sharing(hub, tmp_path):
    visits = [{"url": f"{WIKI}{number}", "time": NOW + number} for number in range(1200)]
    (tmp_path / "past.jsonl").write_text("\n".join(map(json.dumps, visits)))
    trodden("import", tmp_path / "past.jsonl")
    code, _, address = hub.invitation.partition("@")
    assert "does not name its hub" in trodden("team", "join", code, succeeds=False).stderr
    trodden("team", "join", code, "--hub", address)
    assert "already" in trodden("team", "join", hub.invitation, succeeds=False).stderr
    declined = trodden("team", "share", "wiki.example", "--past", input="n\n", succeeds=False)
    assert "And 1,180 more" in declined.stdout
    assert "Shared: nothing" in trodden("team", "status").stdout
    trodden("team", "share", "wiki.example", "--past", input="y\n")
    assert len(on_hub(hub)) == 1200


def test_a_stored_team_of_format_1_opens():
    with closing(sqlite3.connect(team_path())) as db:
        db.executescript((Path(__file__).parents[1] / "samples/team-1.sql").read_text())
    with closing(open_team()) as db:
        assert membership.status(db) == (True, "https://hub.example", ("wiki.example",), 2, None)


def test_naming_a_part_of_a_site_does_not_share_all_of_it(host):
    part = "https://code.example/our-team"
    assert "only a part" in trodden("team", "share", part, "--yes", succeeds=False).stderr
    assert not host.attempt("team_share", site=part)["ok"]
    assert host.ask("team")["sites"] == ["wiki.example"]
