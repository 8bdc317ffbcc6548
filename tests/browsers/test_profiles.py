import json
import sys
from pathlib import Path

from support.browser_files import ChromiumHistory, FirefoxHistory, SafariHistory
from trodden.browsers.profiles import find_profiles


def make_profile(kind, folder, visits=1):
    with kind(folder / kind.FILE) as history:
        for number in range(visits):
            history.visit(f"https://example.org/{number}")


def listing():
    return [(profile.browser, profile.name, *profile.survey()) for profile in find_profiles()]


def test_profiles_of_ordinary_and_sandboxed_browsers_are_listed_with_counts(user):
    roots = [".mozilla", ".config/mozilla", "snap/firefox/common/.mozilla"]
    for visits, root in enumerate([*roots, ".var/app/org.mozilla.firefox/.mozilla"], 1):
        make_profile(FirefoxHistory, user / root / "firefox/x1y2.default", visits)
    chrome = user / ".config/google-chrome"
    for visits, folder in enumerate(["Default", "Profile 2", "System Profile"], 5):
        make_profile(ChromiumHistory, chrome / folder, visits)
    names = {"profile": {"info_cache": {"Profile 2": {"name": "Work"}}}}
    (chrome / "Local State").write_text(json.dumps(names))

    assert listing() == [
        ("Firefox", "default", 1, None),
        ("Firefox", "default", 2, None),
        ("Firefox (Snap)", "default", 3, None),
        ("Firefox (Flatpak)", "default", 4, None),
        ("Chrome", "Default", 5, None),
        ("Chrome", "Work", 6, None),
    ]


def test_firefox_names_its_profiles_and_may_keep_them_elsewhere(user, tmp_path):
    root = user / ".mozilla/firefox"
    make_profile(FirefoxHistory, root / "a.default")
    make_profile(FirefoxHistory, tmp_path / "100% elsewhere")
    (root / "profiles.ini").write_text(
        "[Profile0]\nName=Home\nIsRelative=1\nPath=a.default\n"
        f"[Profile1]\nName=Work\nIsRelative=0\nPath={tmp_path}/100% elsewhere\n"
        "[Profile2]\nName=Never started\nPath=b.empty\n[General]\nVersion=2\n"
    )
    assert listing() == [("Firefox", "Home", 1, None), ("Firefox", "Work", 1, None)]


def test_one_damaged_profile_does_not_hide_the_others(user):
    root = user / ".config/chromium"
    make_profile(ChromiumHistory, root / "Default")
    make_profile(ChromiumHistory, root / "Profile 1")
    (root / "Default/History").write_bytes(b"SQLite format 3\0" + b"x" * 5000)
    (root / "Local State").write_text("{")
    (damaged, whole) = listing()
    assert damaged[2] is None
    assert "Default is damaged" in damaged[3]
    assert whole == ("Chromium", "Profile 1", 1, None)


def test_safari_asks_for_full_disk_access_until_it_is_given(user, monkeypatch):
    def refuse(folder):
        raise PermissionError(1, "Operation not permitted", str(folder))

    make_profile(SafariHistory, user / "Library/Safari", 3)
    monkeypatch.setattr(sys, "platform", "darwin")
    assert listing() == [("Safari", "Default", 3, None)]
    monkeypatch.setattr(Path, "iterdir", refuse)
    ((_, _, visits, problem),) = listing()
    assert visits is None
    assert "Full Disk Access" in problem
