import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from support.histories import NEW_YEAR, SITE, daily, page, remember
from support.programs import Host, exported, trodden
from trodden.history.schema import history_path, open_history
from trodden.sites.store import site_files
from trodden.storage.database import Schema, open_database
from trodden.storage.salvage import kept_aside

SAMPLES = Path(__file__).parent.parent / "samples"
PAGE_BYTES = 4096


def fill_history():
    with closing(open_history()) as db:
        remember(db, daily(*["a b c"] * 2000))
        leaves = (
            "SELECT pageno FROM dbstat WHERE name = 'visits' AND pagetype = 'leaf' ORDER BY path"
        )
        return [number for (number,) in db.execute(leaves)]


def overwrite(offset, length):
    with history_path().open("r+b") as file:
        file.seek(offset)
        file.write(b"\xab" * length)
    return history_path().read_bytes()


def test_migrations_run_once_each_and_a_failed_one_changes_nothing(tmp_path):
    path, first = tmp_path / "db", "CREATE TABLE t (x); INSERT INTO t VALUES ('a;b');"
    open_database(path, Schema((first,))).close()
    with pytest.raises(sqlite3.OperationalError):
        open_database(path, Schema((first, "DELETE FROM t; NONSENSE;")))
    with closing(open_database(path, Schema((first, "ALTER TABLE t ADD y DEFAULT 2;")))) as db:
        assert db.execute("SELECT * FROM t").fetchall() == [("a;b", 2)]


def test_a_stored_history_opens_whole():
    with closing(sqlite3.connect(history_path())) as db:
        db.executescript((SAMPLES / "history-1.sql").read_text())
    records = (SAMPLES / "export-1.jsonl").read_text().splitlines()
    assert trodden("export", "--all").stdout.splitlines()[1:] == records[1:]
    with Host() as host:
        host.visit("https://forgotten.example/", NEW_YEAR)
        assert host.ask("status")["visits"] == 3
        assert host.ask("suggest", url="https://docs.example/start/")["suggestions"]


def test_a_history_from_a_newer_version_is_refused_and_untouched():
    with closing(open_history()) as db:
        db.execute("PRAGMA user_version = 99")
    before = history_path().read_bytes()
    for command in ("export", "repair"):
        assert "newer Trodden" in trodden(command, succeeds=False).stderr
    with Host() as host:
        assert host.attempt("visit", url=page("a"))["error"]["code"] == "newer_format"
    assert history_path().read_bytes() == before


def test_damage_in_several_places_costs_only_the_rows_that_were_there(tmp_path):
    leaves = fill_history()
    for leaf in (leaves[3], leaves[len(leaves) // 2]):
        damaged = overwrite((leaf - 1) * PAGE_BYTES, PAGE_BYTES)
    (backup := tmp_path / "backup").write_text("an earlier export")
    assert "trodden repair" in trodden("export", "--output", backup, succeeds=False).stderr
    assert backup.read_text() == "an earlier export"
    assert "Salvaged" in trodden("repair").stdout
    assert 6000 * (1 - 2.5 / len(leaves)) < len(exported()) < 6000
    assert kept_aside(history_path())[0].read_bytes() == damaged
    assert "Nothing is damaged" in trodden("repair").stdout


def test_the_host_repairs_a_lost_header_by_itself():
    fill_history()
    damaged = overwrite(0, 100)
    with Host() as host:
        error = host.attempt("visit", url=page("a"))["error"]
        assert error["code"] == "busy"
        assert "repaired" in error["message"]
        assert host.ask("visit", url=page("a"))["suggestions"][0]["url"] == page("b")
    assert len(exported()) == 6001
    assert kept_aside(history_path())[0].read_bytes() == damaged


def test_a_file_of_rubbish_is_kept_aside_and_a_new_history_begun():
    history_path().write_bytes(b"rubbish" * 5000)
    trodden("repair")
    assert exported() == []
    assert kept_aside(history_path())[0].read_bytes() == b"rubbish" * 5000


def test_a_site_s_file_is_salvaged_too_and_its_choices_are_exported(tmp_path, monkeypatch):
    line = '192.0.2.{} - - [01/Jan/2026:10:00:00 +0000] "GET /b HTTP/1.1" 200 9 "{}" "{}"\n'
    agent = "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0"
    (tmp_path / "log").write_text("".join(line.format(n, page("a"), agent) for n in range(9)))
    trodden("site", "import", SITE, tmp_path / "log")
    trodden("site", "settings", SITE, "min_support=7")
    listed = trodden("site", "list").stdout
    with site_files()[0].open("r+b") as file:
        file.write(bytes(100))
    assert "Salvaged" in trodden("repair").stdout
    assert trodden("site", "list").stdout == listed
    trodden("export", "--all", "--output", tmp_path / "all")
    monkeypatch.setenv("TRODDEN_HOME", str(tmp_path / "other"))
    trodden("import", tmp_path / "all")
    assert exported("--all")[-1]["site"]["settings"]["min_support"] == 7
