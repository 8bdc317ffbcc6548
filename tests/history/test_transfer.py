"""`trodden import` and `trodden export`."""

import json
import subprocess
import time
from pathlib import Path

from support.histories import DAY, NEW_YEAR, daily, page, remember, write_export
from support.programs import TRODDEN, Host, exported, trodden
from trodden.history.catalog import count_visits
from trodden.history.records import Visit

SAMPLE = Path(__file__).parent.parent / "samples" / "export-1.jsonl"


def test_everything_that_is_exported_comes_back_in_another_home(tmp_path, monkeypatch):
    trodden("import", SAMPLE)
    with Host() as host:
        host.browse([page("a"), page("b")], NEW_YEAR + DAY)
        host.ask("analyze", url=page("a"), links=[page("b"), page("c")])
        host.ask("dismiss", url=page("b"), scope="page", **{"from": page("a")})
    before = exported("--all")
    trodden("export", "--all", "--output", tmp_path / "all.jsonl")
    monkeypatch.setenv("TRODDEN_HOME", str(tmp_path / "other"))
    for _ in range(2):
        trodden("import", tmp_path / "all.jsonl")
        assert sorted(map(json.dumps, exported("--all"))) == sorted(map(json.dumps, before))


def test_a_stored_export_opens_whole():
    trodden("import", SAMPLE)
    assert exported("--all") == [json.loads(line) for line in SAMPLE.read_text().splitlines()]


def test_visits_captured_live_are_not_doubled_whichever_comes_first(tmp_path):
    logged = [Visit(page(name), NEW_YEAR + 3 * n) for n, name in enumerate("abaca")]
    with Host() as host:
        for visit in logged[:3]:
            host.visit(visit.url, visit.time + 1.4)
        for _ in range(2):
            trodden("import", write_export(tmp_path / "log.jsonl", logged))
        host.visit(page("c"), logged[3].time + 1.4)
    assert [visit["url"] for visit in exported()] == [visit.url for visit in logged]


def test_visits_with_one_time_keep_their_order(history):
    visits = [Visit(page(str(n)), NEW_YEAR) for n in range(50, 0, -1)]
    assert remember(history, visits)["added"] == remember(history, visits)["known"] == 50
    assert [visit["url"] for visit in exported()] == [visit.url for visit in visits]


def test_an_import_killed_midway_is_completed_by_the_next(tmp_path, history):
    visits = [Visit(page(str(n % 977)), NEW_YEAR + 200 * n) for n in range(40_000)]
    path = write_export(tmp_path / "big.jsonl", visits)
    with subprocess.Popen([*TRODDEN, "import", path], stderr=subprocess.PIPE) as importing:
        assert b"Importing" in importing.stderr.readline()
        while not count_visits(history):
            time.sleep(0.01)
        importing.kill()
    assert count_visits(history) < len(visits)
    trodden("import", path)
    assert count_visits(history) == len(visits)


def test_a_file_resaved_by_an_editor_reads_the_same(tmp_path):
    path = write_export(tmp_path / "x.jsonl", daily("a b c"))
    path.write_bytes(b"\xef\xbb\xbf\r\n" + path.read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert "3 new visits" in trodden("import", path).stdout


def test_bad_lines_are_named_and_the_good_ones_kept(tmp_path):
    path = write_export(tmp_path / "x.jsonl", daily("a b"))
    path.write_text(path.read_text() + '{"url": "https://a.example/c"}\n{"url": "htt')
    done = trodden("import", path, succeeds=False)
    assert "line 3: a visit needs" in done.stderr
    assert "line 4" in done.stderr
    assert len(exported()) == 2


def test_a_missing_file_does_not_stop_the_others(tmp_path):
    good = write_export(tmp_path / "x.jsonl", daily("a b"))
    assert "nowhere" in trodden("import", tmp_path / "nowhere", good, succeeds=False).stderr
    assert len(exported()) == 2


def test_search_ignores_case_in_any_script_and_takes_wildcards_as_text(history):
    titles = {"1": "Größe 100%", "2": "ЗАКВАСКА", "café": "Menu", "4": "100 ways"}
    remember(history, [Visit(page(n), NEW_YEAR, title) for n, title in titles.items()])
    for words, title in [
        ("GRÖ", "Größe 100%"),
        ("закваска", "ЗАКВАСКА"),
        ("café menu", "Menu"),
        ("0%", "Größe 100%"),
    ]:
        found = json.loads(trodden("search", words, "--json").stdout)
        assert [shown["title"] for shown in found] == [title]


def test_suggest_and_evaluate_explain_an_empty_history_and_then_work(history):
    assert "trodden import" in trodden("evaluate").stdout
    assert "trodden import" in trodden("suggest").stderr
    remember(history, daily(*["a b"] * 4))
    assert "after this page, 4 of 4 times" in trodden("suggest", page("a")).stdout
    assert "100.0%" in trodden("evaluate").stdout
