import gzip
import os
import random
import shutil
import subprocess
import sys

import pytest

from support.programs import TRODDEN, trodden
from trodden.errors import TroddenError
from trodden.folders import cache_folder
from trodden.mining.files import read_links, read_sessions
from trodden.mining.miner import warm

SESSIONS = "a b c\n" * 4 + "a b\n" * 2 + "a d\n" * 5 + "b d e\n" * 6 + "c e\n" * 3


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    warm()
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sessions.txt").write_text(SESSIONS)
    (tmp_path / "links.tsv").write_text("a\tb\na\td\na\te\n")


def test_writes_a_row_for_each_pair_with_a_value(tmp_path):
    trodden("mine", "sessions.txt", "--links", "links.tsv", "--output", "out.csv")
    lines = (tmp_path / "out.csv").read_text().splitlines()
    assert lines[:2] == ["from,to,pr,nr", "a,b,0.681818,"]
    assert lines[13:] == ["a,e,,1.0"]


def test_lists_the_rules():
    lines = trodden("mine", "sessions.txt", "--links", "links.tsv", "--rules").stdout.splitlines()
    assert {"a c,b,positive,4,1.0", "a,e,negative,11,1.0"} <= set(lines)
    assert "a c,b" not in trodden("mine", "sessions.txt", "--rules", "--top", 1).stdout


def test_an_empty_result_says_why():
    done = trodden("mine", "sessions.txt", "--min-support", 50)
    assert done.stdout == "from,to,pr,nr\n"
    assert "min_support is 50" in done.stderr


def test_never_writes_over_its_input(tmp_path):
    trodden("mine", "sessions.txt", "--output", "./sessions.txt", succeeds=False)
    assert (tmp_path / "sessions.txt").read_text() == SESSIONS


def test_a_page_that_looks_like_a_formula_stays_text(tmp_path):
    (tmp_path / "sessions.txt").write_text("=1+1 -1\n" * 4 + "x\n")
    assert "\n'=1+1,-1,1.0,\n" in trodden("mine", "sessions.txt").stdout


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's count of peak memory")
def test_a_few_identical_long_sessions_fit_in_memory_and_lower_the_length(tmp_path):
    draw = random.Random(0)
    sessions = [draw.sample(range(2000), 3) for _ in range(10_000)] + [range(200)] * 5
    (tmp_path / "long.txt").write_text("\n".join(" ".join(map(str, s)) for s in sessions))
    # A child inherits its parent's peak, so a fresh small process does the asking.
    peak = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [*TRODDEN, "mine", "long.txt", "--max-length", "6", "--output", "out.csv"]
    done = subprocess.run([sys.executable, "-c", peak, *command], capture_output=True, text=True)
    assert "lowered from 6 to 4" in done.stderr
    assert int(done.stdout) < 500 * 1024
    assert len((tmp_path / "out.csv").read_text().splitlines()) == 1 + 200 * 199


@pytest.mark.skipif(sys.platform != "linux", reason="moves the cache with XDG_CACHE_HOME")
def test_cached_code_runs_without_numba_and_is_rebuilt_if_damaged(tmp_path):
    copy = shutil.copytree(cache_folder(), tmp_path / "cache/trodden")
    program = "import sys, trodden.mining.miner as m; m.warm(); print('numba' in sys.modules)"

    def compiles():
        moved = os.environ | {"XDG_CACHE_HOME": str(copy.parent)}
        return subprocess.check_output([sys.executable, "-c", program], env=moved) == b"True\n"

    assert not compiles()
    for path in copy.glob("kernel/count_pages*"):
        path.write_bytes(path.read_bytes()[:-50])
    assert compiles()
    assert not compiles()


def test_sessions_are_read_as_people_save_them(tmp_path):
    path = tmp_path / "saved.gz"
    path.write_bytes(gzip.compress("\ufeffe\u0301\tb \r\n\r\n b  c,d\r".encode()))
    sessions = read_sessions(path)
    assert (sessions.names, sessions.offsets.tolist()) == (["é", "b", "c,d"], [0, 2, 4])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("s.txt", b"a,b\nb,c\n", "white space"),
        ("s.txt", b"a, b\nb, c\n", "white space"),
        ("s.txt", "a b\n".encode("utf-16"), "not UTF-8"),
        ("s.txt", "a b\n".encode("utf-16-le"), "not UTF-8"),
        ("s.gz", gzip.compress(b"a b\n")[:-9], "not a whole gzip file"),
        ("s.gz", gzip.compress(b"a" * 11_000_000), "a line is over"),
    ],
    ids=range(6),
)
def test_unreadable_sessions_are_refused_with_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(TroddenError, match=cause):
        read_sessions(tmp_path / name)


@pytest.mark.parametrize(
    "text",
    [
        "a\tb\nb\tc,d\nb\tunvisited\n",
        '\ufeffLinks of the site\r\nFrom;To\r\n\r\na;b;\r\n"b";c,d\r\n',
        'from,to\na, b\nb,"c,d"\n',
        "a   b\nb c,d",
    ],
)
def test_links_are_read_as_people_save_them(tmp_path, text):
    (tmp_path / "links").write_text(text)
    assert read_links(tmp_path / "links", ["a", "b", "c,d"]) == [("a", "b"), ("b", "c,d")]


def test_a_link_without_two_columns_is_refused(tmp_path):
    (tmp_path / "links").write_text("a\tb\nb,a\n")
    with pytest.raises(TroddenError, match="line 2"):
        read_links(tmp_path / "links", ["a", "b"])


def test_links_that_match_no_page_get_a_warning(tmp_path):
    (tmp_path / "links").write_text("/a\t/b\n")
    assert "spelled alike" in trodden("mine", "sessions.txt", "--links", "links").stderr
