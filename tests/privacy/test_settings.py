import shutil
from pathlib import Path

import pytest

from support.histories import NEW_YEAR, page
from support.programs import Host, exported, trodden
from trodden.settings import MEANINGS, Settings, load_settings, settings_path


def test_the_file_explains_every_setting():
    trodden("settings", "cards", "Quiet")
    assert set(MEANINGS) == set(Settings.__struct_fields__)
    assert all(meaning in settings_path().read_text() for meaning in MEANINGS.values())
    assert load_settings().cards == "quiet"


def test_a_stored_file_opens_whole():
    shutil.copy(Path(__file__).parent.parent / "samples" / "settings-1.toml", settings_path())
    lists = ("bank.example", "*/admin/*"), ("news.example",), ("meet.example",)
    assert load_settings() == Settings(True, "eager", 1767225600, 365, *lists)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('exlude = ["a.example"]', "'exlude'"),
        ('cards = "loud"', "'loud'"),
        ("retention_days = -1", "retention_days"),
        ('exclude = ["a.example", "two words"]', "'two words'"),
        ("\nexclude = [a.example]", "line 2"),
        ("format = 2", "newer Trodden"),
    ],
)
def test_a_bad_setting_is_named_and_nothing_is_recorded_until_it_is_mended(text, named):
    settings_path().write_text(text)
    assert named in trodden("settings", succeeds=False).stderr
    with Host() as host:
        error = host.attempt("visit", url=page("a"), time=NEW_YEAR)["error"]
        assert error["code"] == "settings"
        assert named in error["message"]
        settings_path().write_text("\ufeffpaused = false\r\n", encoding="utf-8")
        host.visit(page("b"), NEW_YEAR)
    assert [visit["url"] for visit in exported()] == [page("b")]


def test_a_refused_change_leaves_the_file_alone():
    trodden("exclude", "a.example")
    trodden("exclude", "b.example", "two words", succeeds=False)
    trodden("settings", "retention_days", "soon", succeeds=False)
    assert load_settings() == Settings(exclude=("a.example",))


def test_a_hundred_thousand_patterns_are_all_obeyed(tmp_path):
    patterns = [f"s{n}.example/p{n}" if n % 2 else f"s{n}.example" for n in range(100_000)]
    (tmp_path / "list.txt").write_text("# a comment\n\n" + "\n".join(patterns))
    trodden("exclude", "--from", tmp_path / "list.txt")
    settings = load_settings()
    assert not any(settings.records(f"https://s{n}.example/p{n}") for n in range(0, 100_000, 7))
    assert settings.records("https://s99999.example/other")
