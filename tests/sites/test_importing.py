import bz2
import gzip
import json
import random
import subprocess
import time

import pytest

from support.access_logs import DAY, SITE, START, Owner, crowd, line, trail
from support.programs import TRODDEN, files_holding, trodden
from trodden.errors import TroddenError
from trodden.sites.logs import chunks, requests
from trodden.sites.logs.files import zstd
from trodden.sites.logs.importing import import_logs
from trodden.sites.overlay import list_sites


def test_every_line_is_a_view_or_has_a_reason(owner):
    lines = [
        *trail(["/", "/wiki/Atom"]),
        line("/", status=304),
        line("/logo.PNG?v=2"),
        line("/?feed=rss2"),
        line("/", agent="Googlebot/2.1 (+http://www.google.com/bot.html)"),
        line("/", agent="-"),
        line("/form", method="POST"),
        line("/old", status=301, client=2),
        line("/gone", status=404),
        line("/", status=500),
        "# rotated",
        "nonsense",
    ]
    reply = json.loads(trodden("site", "import", SITE, owner.write(lines), "--json").stdout)
    skipped = {reason: count for reason, count in reply["skipped"].items() if count}
    assert (reply["lines"], reply["views"]) == (13, 3)
    assert skipped == {"asset": 2, "robot": 2, "error": 2} | dict.fromkeys(
        ["method", "redirect", "comment", "malformed"], 1
    )
    assert reply["samples"].keys() == skipped.keys()


def test_appended_renamed_and_compressed_files_add_only_what_is_new(owner):
    lines = [line(f"/{n % 7}", client=n, time=START + n) for n in range(120)]
    assert owner.imports(lines[:100]).views == 100
    tally = owner.imports(lines)
    assert (tally.views, tally.skipped["duplicate"]) == (20, 100)
    rotated = owner.folder / "access.log.1.gz"
    rotated.write_bytes(gzip.compress(owner.write(lines).read_bytes()))
    assert import_logs(SITE, [rotated]).views == 0
    assert sum(owner.views().values()) == 120


def test_identical_lines_within_one_file_stay_two(owner):
    logs = [owner.write([line("/"), line("/")], name) for name in ("a.log", "copy.log")]
    import_logs(SITE, logs)
    import_logs(SITE, logs[:1])
    assert owner.views() == {"/": 2}


@pytest.mark.parametrize("seed", range(3))
def test_overlapping_pieces_in_any_order_equal_one_clean_file(tmp_path, monkeypatch, seed):
    pick = random.Random(seed)
    lines = []
    for visit in range(150):
        client, when = pick.randrange(60), START + 700 * visit
        lines += trail([f"/{pick.randrange(6)}" for _ in range(pick.randint(1, 5))], client, when)
        lines += [line("/site.css", client=client, time=when)] * (client % 3 > 0)
        lines += [line("/forged", "/1", client, when + 3000)] * (visit % 9 == 0)
    whole = Owner(tmp_path)
    whole.imports(lines)
    expected = whole.views(), whole.links()

    monkeypatch.setenv("TRODDEN_HOME", str(tmp_path / "in-pieces"))
    monkeypatch.setattr(requests, "_BLOCK_ROWS", 40)
    pieces = [lines[start : start + 160] for start in range(0, len(lines), 120)]
    pick.shuffle(pieces)
    for piece in pieces:
        whole.imports(pick.sample(piece, len(piece)))
    assert (whole.views(), whole.links()) == expected


def test_a_file_of_many_chunks_is_read_whole(owner, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 1)
    assert owner.imports(crowd((3000, "/ /a"))).views == 6000
    assert owner.clicks() == {("/", "/a"): 3000}


def test_a_folder_may_mix_compressions_and_hold_other_files(owner):
    (folder := owner.folder / "logs" / "2026").mkdir(parents=True)
    for number, compress in enumerate([bytes, gzip.compress, bz2.compress, zstd.compress]):
        halves = [compress(f"{line('/', client=2 * number + n)}\n".encode()) for n in range(2)]
        (folder / f"access.{number}").write_bytes(b"".join(halves))
    (folder / "error.log").write_text("2026/03/01 [error] no such file\n")
    (folder / "empty.log").touch()
    tally = import_logs(SITE, [folder.parent])
    assert tally.views == 8
    assert any("error.log is not an access log" in warning for warning in tally.warnings)


def test_standard_input_is_read(owner):
    done = trodden("site", "import", SITE, "-", input="\n".join(crowd((2, "/ /a"))))
    assert "4 lines gave 4 new page views" in done.stdout


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"not a log\n", "No line of .* can be read, such as 'not a log'"),
        (b"", "no request"),
        (gzip.compress(line("/").encode())[:-9], "damaged or cut short"),
        (zstd.compress(line("/").encode())[:-3], "damaged or cut short"),
        (b"BZh9 nonsense", "damaged or cut short"),
        (gzip.compress(b"\n" * 30_000_000), "unpacks to over"),
        (bz2.compress(b"\0" * 12_000_000) * 1000, "unpacks to over"),
    ],
    ids=range(7),
)
def test_a_file_that_is_no_log_is_refused_and_leaves_nothing(owner, home, content, message):
    (log := owner.folder / "bad").write_bytes(content)
    with pytest.raises(TroddenError, match=message):
        import_logs(SITE, [log])
    assert list_sites() == []
    assert not list(home.rglob("scratch-*"))


def test_a_log_without_views_is_a_warning_and_gives_tables_with_only_a_header(owner):
    done = trodden("site", "import", SITE, owner.write([line("/a", "/", status=301)]))
    assert "no page view" in done.stderr
    for command in ("links", "suggest"):
        (header,) = trodden("site", command, SITE, "--format", "csv").stdout.splitlines()
        assert header.startswith("from,to")


def test_no_client_address_or_secret_is_stored_and_files_are_private(owner, home):
    owner.imports([line("/reset?token=hunter2", "https://mail.test/ann", "203.0.113.77")])
    for secret in ("203.0.113.77", "hunter2", "mail.test"):
        assert not files_holding(home, secret)
    assert all(path.stat().st_mode & 0o077 == 0 for path in home.rglob("*"))


def test_a_killed_import_changes_nothing_and_the_next_one_clears_up(owner, home):
    owner.imports(crowd((3, "/ /a")))
    more = crowd((2000, "/ /b"), time=START + DAY)
    command = [*TRODDEN, "site", "import", SITE, "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as killed:
        killed.stdin.write("\n".join(more).encode())
        killed.stdin.flush()
        while not list(home.rglob("chunk-*")):
            time.sleep(0.01)
        assert owner.clicks() == {("/", "/a"): 3}, "readers do not wait for an import"
        killed.kill()
    assert owner.clicks() == {("/", "/a"): 3}
    assert owner.imports(more).views == 4000
    assert not list(home.rglob("scratch-*"))


def test_a_failure_in_the_last_step_undoes_the_whole_import(owner, monkeypatch):
    owner.imports(crowd((3, "/ /a")))
    with monkeypatch.context() as broken:
        broken.setattr("trodden.sites.analysis.rebuild._store_records", None)
        with pytest.raises(TypeError):
            owner.imports(crowd((5, "/ /b")))
    assert owner.clicks() == {("/", "/a"): 3}
    assert owner.imports(crowd((5, "/ /b"))).skipped["duplicate"] == 3
