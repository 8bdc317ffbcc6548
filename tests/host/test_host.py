import io
import random
import resource
import struct
import subprocess
import sys
import threading
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.histories import DAY, NEW_YEAR, daily, page, write_export
from support.programs import TRODDEN, Host, exported, files_holding, trodden
from trodden import __version__
from trodden.framing import MAX_REQUEST_BYTES, OversizedError, read_frames


def host_after(preparation):
    """A real host in which some Python ran first."""
    return Host(
        [sys.executable, "-c", f"{preparation}\nfrom trodden.host.server import serve; serve()"]
    )


def test_the_arguments_that_browsers_add_are_accepted():
    with Host([*TRODDEN, "host", "chrome-extension://abc/", "--parent-window=0"]) as host:
        assert host.ask("hello")["version"] == __version__
    assert host.process.returncode == 0


@pytest.mark.parametrize(
    ("body", "request_id", "code"),
    [
        (b"", None, "invalid"),
        (b"\xff\xfe", None, "invalid"),
        (b"[1]", None, "invalid"),
        (b'{"id": 7, "type": "visit"', 7, "invalid"),
        (b'{"id": 7, "type": "dance"}', 7, "unknown_type"),
        (b'{"id": 7, "type": "visit", "url": 3}', 7, "invalid"),
        (b'{"id": 7, "type": "visit", "url": "about:blank", "time": 1}', 7, "invalid"),
        (b'{"id": 7, "type": "visit", "url": "https://a.example", "time": 1e30}', 7, "invalid"),
        (b'{"id": 7, "x": ' + b"[" * 200_000, 7, "invalid"),
        (b'{"id": 7, "x": "' + b"x" * MAX_REQUEST_BYTES + b'"}', 7, "too_large"),
    ],
    ids=range(10),
)
def test_a_bad_message_gets_an_error_and_the_host_carries_on(body, request_id, code):
    with Host() as host:
        host.write(body)
        reply = host.read()
        assert (reply["id"], reply["ok"], reply["error"]["code"]) == (request_id, False, code)
        assert host.ask("hello")


def test_a_title_cut_in_the_middle_of_an_emoji_still_counts():
    with Host() as host:
        host.visit(page("a"), NEW_YEAR, title="Party \ud83c")
    assert exported()[0]["title"].startswith("Party")


@given(st.lists(st.binary(max_size=40)), st.binary(max_size=12))
def test_whole_frames_are_read_whatever_follows_them(bodies, rubbish):
    stream = b"".join(struct.pack("=I", len(body)) + body for body in bodies) + rubbish
    frames = list(read_frames(io.BufferedReader(io.BytesIO(stream))))
    assert frames[: len(bodies)] == bodies
    assert all(isinstance(frame, bytes | OversizedError) for frame in frames)


def test_a_handler_that_prints_breaks_no_frame_and_a_bug_logs_no_address(home):
    noisy = """
import os, warnings
from trodden.host.routing import Request, handles
@handles("noisy")
async def noisy(host, request: Request):
    print("noise", flush=True); os.write(1, b"more"); warnings.warn("careful")
    raise KeyError("https://" + "private.example")
"""
    with host_after(noisy) as host:
        assert host.attempt("noisy")["error"]["code"] == "internal"
        assert host.ask("hello")
    assert "noisy failed: KeyError" in (home / "host.log").read_text()
    assert not files_holding(home, "private.example")


def test_an_answer_over_a_megabyte_arrives():
    links = [page(f'"語{n}' * 9) for n in range(12_000)]
    with Host() as host:
        reply = host.ask("analyze", url=page("a"), links=links)
    assert [link["url"] for link in reply["links"]] == links


def test_a_resent_visit_is_stored_once_even_by_another_host():
    for _ in range(2):
        with Host() as host:
            host.visit(page("a"), NEW_YEAR, uid="first")
            host.visit(page("a"), NEW_YEAR + 2, uid="second")
    assert len(exported()) == 2


def test_a_redirect_hop_hands_its_click_on_and_is_never_suggested():
    with Host() as host:
        for start in range(NEW_YEAR, NEW_YEAR + 4 * DAY, DAY):
            host.visit(page("a"), start)
            host.visit(page("out"), start + 20, page("a"), kind="link")
            host.visit(page("b"), start + 22, page("out"), kind="redirect")
        suggestions = host.visit(page("a"), NEW_YEAR + 4 * DAY)["suggestions"]
        links = host.ask("analyze", url=page("a"), links=[page("out")])["links"]
    assert [(s["url"], s["reason"]) for s in suggestions] == [
        (page("b"), "after this page, 4 of 4 times")
    ]
    assert (links[0]["color"], links[0]["clicks"]) == ("green", 4)


def test_every_answered_visit_survives_a_kill_at_a_random_moment():
    dice, answered, number = random.Random(3), set(), 0
    for _ in range(5):
        with Host() as host, suppress(struct.error, BrokenPipeError):
            host.ask("hello")
            threading.Timer(dice.uniform(0.05, 0.3), host.process.kill).start()
            while True:
                number += 1
                host.visit(page(str(number)), NEW_YEAR + 20 * number)
                answered.add(page(str(number)))
    assert answered
    assert answered <= {visit["url"] for visit in exported()}


def test_two_browsers_and_an_import_share_one_history(tmp_path):
    path = write_export(tmp_path / "old.jsonl", daily(*["a b"] * 3000, first_day=-3000))
    with Host() as one, Host() as two, subprocess.Popen([*TRODDEN, "import", path]) as importing:
        sent = 0
        while importing.poll() is None or sent < 20:
            sent += 1
            (one, two)[sent % 2].visit(page(f"live/{sent}"), NEW_YEAR + 60 * sent)
    assert importing.returncode == 0
    assert len(exported()) == 6000 + sent


def test_the_clock_going_back_loses_nothing():
    with Host() as host:
        for day in (9, 8, 7, 1):
            host.browse([page("a"), page("b")], NEW_YEAR + day * DAY)
        assert host.visit(page("a"), NEW_YEAR)["suggestions"][0]["url"] == page("b")
    assert len(exported()) == 9


def test_a_full_disk_is_reported_and_recording_resumes(home):
    with Host() as host:
        host.visit(page("before"), NEW_YEAR)
        room = (home / "history.sqlite-wal").stat().st_size
        resource.prlimit(host.process.pid, resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))
        error = host.attempt("visit", url=page("lost"), time=NEW_YEAR + 60)["error"]
        assert error["code"] == "disk_full"
        resource.prlimit(host.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        host.visit(page("after"), NEW_YEAR + 90)
    assert [visit["url"] for visit in exported()] == [page("before"), page("after")]


def test_files_are_private_and_hold_no_secret(home):
    url = "https://me:hunter2secret@a.example/x?token=hunter2secret"
    with Host(umask=0) as host:
        host.visit(url, NEW_YEAR, title=url)
        host.visit(page("b"), NEW_YEAR + 9, url, link=url + "&y=1")
        host.ask("analyze", url=url, links=[url + "&z=1"])
        host.ask("settings", change={"cards": "quiet"})
        assert not files_holding(home, "hunter2secret")
        assert not [path for path in [home, *home.rglob("*")] if path.stat().st_mode & 0o077]


def test_the_host_and_light_commands_import_nothing_heavy(tmp_path):
    heavy = {"numpy", "numba", "llvmlite", "duckdb", "rich", "jinja2", "aiohttp", "selectolax"}
    traced = [sys.executable, "-X", "importtime", "-m", "trodden"]
    with (tmp_path / "imports").open("w") as log:
        with Host([*traced, "host"], stderr=log) as host:
            host.browse([page("a"), page("b")], NEW_YEAR)
            host.ask("analyze", url=page("a"), links=[page("b")])
            host.ask("status", url=page("a"))
        for command in (["--help"], ["pause"], ["search", "a"], ["export"], ["site", "list"]):
            subprocess.run([*traced, *command], stderr=log, stdout=subprocess.DEVNULL, check=True)
    lines = (tmp_path / "imports").read_text().splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "aiosqlite" in imported
    assert not imported & heavy


def test_the_dashboard_s_questions_are_answered(tmp_path):
    trodden("import", write_export(tmp_path / "x.jsonl", daily(*["a b c", "x y"] * 5)))
    with Host() as host:
        routines = host.ask("routines")
        paths = host.ask("paths", url=page("b"))
        evaluation = host.ask("evaluate")
        refusal = host.attempt("import", paths=[str(tmp_path / "x.jsonl")])
    assert (routines["visits"], routines["pages"], routines["sessions"]) == (25, 5, 10)
    assert [len(group["pages"]) for group in routines["groups"]] == [3]
    assert {(habit["times"], habit["of"]) for habit in routines["habits"]} == {(5, 5)}
    assert [[p["url"] for p in paths[side]] for side in ("before", "after")] == [
        [page("a")],
        [page("c")],
    ]
    assert evaluation["rankers"][0] == {"name": "Trodden", "hit_rate": 1, "long_hit_rate": None}
    assert host.progress
    assert "not a browser profile" in refusal["error"]["message"]


def test_a_burst_of_visits_starts_one_worker_later_and_idleness_starts_none(home):
    counted = """
import asyncio, trodden.host.upkeep as upkeep
from trodden.host.routing import Request, handles
upkeep._SECONDS_BETWEEN_RUNS = 0
runs, real_run, real_sleep, released = [], upkeep.upkeep_now, asyncio.sleep, asyncio.Event()
async def run(host):
    await real_run(host); runs.append(1)
upkeep.upkeep_now, asyncio.sleep = run, lambda _: released.wait()
@handles("pass_time")
async def pass_time(host, request: Request):
    released.set()
    await asyncio.gather(*host._background)
    return {"runs": len(runs)}
"""
    with host_after(counted) as host:
        for tab in range(200):
            host.visit(page(str(tab)), NEW_YEAR, tab=tab)
        assert [host.ask("pass_time")["runs"] for _ in range(2)] == [1, 1]
