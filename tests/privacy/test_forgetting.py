import json
import random
import time
from urllib.parse import quote

import pytest

from support.histories import DAY, NEW_YEAR, daily, page, remember, trail, write_export
from support.programs import Host, exported, files_holding, trodden
from trodden.history.records import Visit
from trodden.history.state import read_state

CLINIC = "https://www.quietclinic.example/"


def urls():
    return [visit["url"] for visit in exported()]


@pytest.fixture
def browser_history(tmp_path):
    """Enough visits, mixed enough, that SQLite has moved rows from page to page."""
    dice, visits = random.Random(0), []
    for day in range(300):
        start = NEW_YEAR - day * DAY
        private = f"{CLINIC}{dice.random()}"
        names = f"a {CLINIC} {private} https://lab.quietclinic.example/ b {dice.random()}"
        visits += trail(names, start)
        visits.append(Visit(page("out?to=") + private, start + 45, hop=True))
    for visit in visits:
        visit.title = "Rarediagnosis notes" if "quietclinic" in visit.url else "Ordinary notes"
    return write_export(tmp_path / "history.jsonl", visits)


@pytest.mark.parametrize("through", ["command", "dashboard"])
def test_a_forgotten_site_is_gone_from_every_answer_and_byte(home, browser_history, through):
    trodden("import", browser_history)
    with Host() as host:
        host.ask("analyze", url=page("a"), links=[CLINIC + "unopened"])
        host.ask("analyze", url=CLINIC, links=["https://specialist.example/"])
        host.ask("dismiss", url=CLINIC, scope="page", **{"from": page("b")})
        assert CLINIC in str(host.ask("suggest", url=page("a")))
        if through == "command":
            assert "Erased 1,200 visits" in trodden("forget", "QuietClinic.example", "--yes").stdout
        else:
            assert host.ask("forget", site="quietclinic.example")["visits"] == 1200
        for trace in ("quietclinic", "Rarediagnosis", "rarediagnosis", "specialist"):
            assert not files_holding(home, trace)
        answers = [host.ask("suggest", url=page("a")), host.ask("search"), host.ask("routines")]
        assert "quietclinic" not in str([answers, exported("--all")])
        host.visit(CLINIC, NEW_YEAR + 9)  # from a queue that was waiting meanwhile
    assert "1,200 left out (forgotten" in trodden("import", browser_history).stdout
    assert not files_holding(home, "quietclinic")
    assert len(urls()) == 900


def test_a_forgotten_site_is_recorded_when_visited_anew_or_allowed_back(tmp_path):
    old = write_export(tmp_path / "x.jsonl", daily("a"))
    trodden("forget", "https://a.example", "--yes")
    trodden("import", old)
    with Host() as host:
        host.visit(page("b"), time.time())
    assert urls() == [page("b")]
    trodden("import", old, "--forgotten")
    assert urls() == [page("a"), page("b")]


@pytest.mark.parametrize(
    ("arguments", "left"),
    [
        ([page("one?utm_source=x")], "two three"),
        (["a.example/one"], "two three"),
        (["http://www.a.example/one/"], "two three"),
        (["*/t*"], "one"),
        (["--since", "2026-01-02T00:00Z", "--until", "2026-01-03T00:00Z"], "one three"),
        (["--since", "2026-01-02T00:00Z"], "one"),
        (["--everything"], ""),
        (["--page", "https://a.example/"], "one two three"),
    ],
)
def test_each_scope_erases_only_its_own_and_for_good(tmp_path, home, arguments, left):
    old = write_export(tmp_path / "x.jsonl", daily("one", "two", "three"))
    trodden("import", old)
    trodden("forget", *arguments, "--yes")
    trodden("import", old)
    assert urls() == [page(name) for name in left.split()]
    for name in {"one", "two", "three"} - set(left.split()):
        assert not files_holding(home, page(name))


@pytest.mark.parametrize(
    "arguments",
    [["a.example"], ["--yes"], ["a.example", "--everything", "--yes"], ["a b", "--yes"]],
)
def test_an_unconfirmed_or_unclear_request_erases_nothing(tmp_path, arguments):
    trodden("import", write_export(tmp_path / "x.jsonl", daily("a")))
    trodden("forget", *arguments, succeeds=False, input="")
    assert urls() == [page("a")]


def test_what_is_opened_during_a_pause_is_never_stored_nor_imported(tmp_path, home):
    with Host() as host:
        trodden("pause")
        during = time.time()
        assert host.visit(CLINIC, during)["paused"]
        host.ask("analyze", url=CLINIC, links=[CLINIC + "x"])
        trodden("resume")
        host.visit(page("b"), time.time(), CLINIC)
    trodden("import", write_export(tmp_path / "x.jsonl", [Visit(CLINIC, during)]))
    assert urls() == [page("b")]
    assert not files_holding(home, "quietclinic")


def test_an_excluded_site_leaves_no_trace_even_as_a_parent_or_link(tmp_path, home):
    old = write_export(tmp_path / "x.jsonl", daily(f"a {CLINIC} b"))
    trodden("import", old)
    assert "covers 1 stored visit." in trodden("exclude", "quietclinic.example", input="").stdout
    trodden("exclude", "quietclinic.example", "--erase")
    with Host() as host:
        host.browse([CLINIC, page("c")], time.time())
        host.ask("analyze", url=page("c"), links=[CLINIC])
        assert not host.ask("status", url=CLINIC)["recorded"]
    assert "1 left out (excluded)" in trodden("import", old).stdout
    assert files_holding(home, "quietclinic") == [home / "settings.toml"]
    trodden("exclude", "quietclinic.example", "--remove")
    assert "Nothing is excluded" in trodden("exclude").stdout


def test_retention_erases_old_visits_now_and_when_the_host_starts(tmp_path, home):
    now = time.time()
    visits = [Visit(page(f"{days}-days"), now - days * DAY) for days in (400, 40, 4)]
    trodden("import", write_export(tmp_path / "x.jsonl", visits))
    trodden("settings", "retention_days", "90")
    assert urls() == [page("40-days"), page("4-days")]
    (home / "settings.toml").write_text("retention_days = 30")
    with Host() as host:
        while host.ask("status")["visits"] > 1 or files_holding(home, "40-days"):
            time.sleep(0.1)
    assert urls() == [page("4-days")]


@pytest.mark.parametrize(
    "command",
    [
        ["exclude", "quietclinic.example", "--erase"],
        ["forget", f"{CLINIC}results?id=1", "--yes"],
    ],
)
def test_an_address_that_wraps_a_private_page_goes_with_it(tmp_path, home, command):
    wrapper = page("out?to=") + quote(f"{CLINIC}results?id=1", safe="")
    old = write_export(tmp_path / "x.jsonl", daily(f"a {wrapper}"))
    trodden("import", old)
    trodden(*command)
    trodden("import", old)
    assert urls() == [page("a")]
    assert not files_holding(home, "results")


def test_bookmarks_stay_forgotten_too(tmp_path):
    line = {"kind": "bookmark", "url": CLINIC, "time": NEW_YEAR}
    (tmp_path / "x.jsonl").write_text(json.dumps(line))
    assert "1 new bookmark" in trodden("import", tmp_path / "x.jsonl").stdout
    trodden("forget", "--everything", "--yes")
    assert "nothing new" in trodden("import", tmp_path / "x.jsonl").stdout


@pytest.mark.parametrize("scope", ["a.example", "--everything"])
def test_forgetting_a_visit_from_a_wrong_clock_does_not_stop_recording(tmp_path, scope):
    old = write_export(tmp_path / "x.jsonl", [Visit(page("future"), time.time() + 900 * DAY)])
    trodden("import", old)
    trodden("forget", scope, "--yes")
    trodden("import", old)
    with Host() as host:
        host.visit(page("now"), time.time())
    assert urls() == [page("now")]


def test_a_large_history_is_scrubbed_just_after_the_answer(home, history):
    remember(history, daily(f"a {CLINIC}"))
    history.execute("INSERT INTO state VALUES ('ballast', zeroblob(41000000))")
    history.execute("PRAGMA wal_checkpoint")
    with Host() as host:
        assert host.ask("forget", site="quietclinic.example")["visits"] == 1
        assert [found["url"] for found in host.ask("search")["pages"]] == [page("a")]
        while read_state(history, "scrub_owed"):
            time.sleep(0.1)
        assert not files_holding(home, "quietclinic")


def test_a_part_of_a_site_is_never_taken_for_all_of_it():
    with Host() as host:
        host.browse([CLINIC, CLINIC + "results"], NEW_YEAR)
        refusal = host.attempt("forget", site="quietclinic.example/results")
    assert "only a part of quietclinic.example" in refusal["error"]["message"]
    assert len(urls()) == 2
