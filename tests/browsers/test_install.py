import json
import re
import shutil
import zipfile

import pytest

from support.programs import Host, exported, trodden
from trodden.browsers.diagnosis import diagnose
from trodden.browsers.extension import bundled_files, refresh_extension
from trodden.browsers.installation import install
from trodden.browsers.registration import extension_id

MANIFEST = "org.trodden.host.json"
CHROMIUM_MANIFEST = f".config/chromium/NativeMessagingHosts/{MANIFEST}"
FIREFOX_MANIFEST = f".mozilla/native-messaging-hosts/{MANIFEST}"


def has_used(user, *folders):
    for folder in folders:
        (user / folder).mkdir(parents=True)


def manifest(path):
    return json.loads(path.read_bytes())


def manifests(user):
    return {str(path.relative_to(user)) for path in user.rglob(MANIFEST)}


@pytest.fixture
def connected(user):
    """The manifest of a Chromium that has been connected."""
    has_used(user, ".config/chromium")
    install()
    return user / CHROMIUM_MANIFEST


def test_install_connects_the_browsers_found_and_prints_the_remaining_clicks(user, home):
    has_used(user, ".config/mozilla/firefox", ".config/chromium")
    output = trodden("install").stdout

    assert manifests(user) == {FIREFOX_MANIFEST, CHROMIUM_MANIFEST}
    firefox, chromium = manifest(user / FIREFOX_MANIFEST), manifest(user / CHROMIUM_MANIFEST)
    assert firefox["allowed_extensions"] == [extension_id("firefox")]
    assert chromium["allowed_origins"] == [f"chrome-extension://{extension_id('chromium')}/"]
    assert "allowed_origins" not in firefox
    assert f'"Load unpacked" and choose {home}/browser-extension' in output
    assert f"Choose {home}/trodden.xpi" in output
    assert trodden("doctor").stdout.count("The host answers") == 2


def test_a_browser_that_was_never_started_is_found_on_path(user):
    has_used(user, "bin")
    (user / "bin/vivaldi").touch(mode=0o700)
    assert [browser.name for browser in install()] == ["Vivaldi"]


def test_a_folder_that_another_installer_left_is_no_browser(user):
    has_used(user, ".config/microsoft-edge/NativeMessagingHosts")
    (user / ".config/microsoft-edge/NativeMessagingHosts/org.example.other.json").touch()
    assert install() == []


def test_no_profile_folder_is_created_beside_the_one_in_use(user):
    has_used(user, ".config/librewolf/librewolf")
    assert [browser.name for browser in install()] == ["LibreWolf"]
    assert not (user / ".librewolf").exists()


@pytest.mark.parametrize(
    ("folder", "words"),
    [
        ("snap/firefox/common/.mozilla/firefox", "The Snap sandbox"),
        (".var/app/org.mozilla.firefox/.mozilla/firefox", "The Flatpak sandbox"),
        ("snap/chromium/common/chromium", "The Snap sandbox"),
        ("Documents", "None was found"),
    ],
)
def test_without_an_ordinary_browser_no_success_is_claimed(user, folder, words):
    has_used(user, folder, "bin")
    if folder.startswith("snap/firefox"):
        (user / "bin/firefox").touch(mode=0o700)  # as on Ubuntu, where it starts the Snap
    for command in ("install", "doctor"):
        output = trodden(command, succeeds=False).stdout
        assert words in output
        assert "trodden install" in output
        assert "registered" not in output
        assert "The host answers" not in output


def test_the_launcher_reaches_the_same_data_from_an_empty_environment(user, monkeypatch):
    has_used(user, ".config/chromium")
    monkeypatch.chdir(user)
    monkeypatch.setenv("TRODDEN_HOME", "it's $HOME; 100%")
    install()
    launcher = manifest(user / CHROMIUM_MANIFEST)["path"]
    with Host([launcher, "chrome-extension://an-origin/"], cwd="/", env={}) as host:
        host.visit("https://example.org/", 1767225600)
    assert [visit["url"] for visit in exported()] == ["https://example.org/"]


def rewrite(path, /, **changes):
    path.write_text(json.dumps(manifest(path) | changes))


BREAKAGES = {
    "manifest is missing": lambda path, launcher: path.unlink(),
    "is unreadable": lambda path, launcher: path.write_text("{"),
    "does not exist": lambda path, launcher: launcher.unlink(),
    "is not executable": lambda path, launcher: launcher.chmod(0o600),
    "wrong extension id": lambda path, launcher: rewrite(path, allowed_origins=["other"]),
    "stops without answering: .*/gone/python": lambda path, launcher: launcher.write_text(
        "#!/bin/sh\nexec /gone/python"
    ),
    "prints text that is no message": lambda path, launcher: launcher.write_text(
        launcher.read_text().replace("exec", "echo Welcome; exec")
    ),
    "whose data is not": lambda path, launcher: rewrite(
        path, path=shutil.copy(launcher, f"{launcher}-other")
    ),
    "out of date": lambda path, launcher: (
        launcher.parents[1] / "browser-extension/manifest.json"
    ).unlink(),
}


@pytest.mark.parametrize("diagnosis", BREAKAGES)
def test_doctor_tells_each_breakage_apart_and_install_mends_it(connected, home, diagnosis):
    BREAKAGES[diagnosis](connected, home / "native-host/trodden-host")
    output = trodden("doctor", succeeds=False).stdout
    assert [words for words in BREAKAGES if re.search(words, output)] == [diagnosis]
    install()
    assert all(finding.good for finding in diagnose())


def test_doctor_names_a_frame_that_is_no_json(connected, home):
    (home / "native-host/trodden-host").write_text("#!/bin/sh\nprintf '\\4\\0\\0\\0oops'")
    assert "prints text that is no message" in trodden("doctor", succeeds=False).stdout


def test_an_own_build_stays_admitted_by_its_own_family(user):
    has_used(user, ".mozilla/firefox", ".config/chromium")
    trodden("install", "--extension-id", "mine@example.org", "--extension-id", "p" * 32)
    install()
    assert manifest(user / FIREFOX_MANIFEST)["allowed_extensions"][1:] == ["mine@example.org"]
    origins = manifest(user / CHROMIUM_MANIFEST)["allowed_origins"]
    assert origins[1:] == [f"chrome-extension://{'p' * 32}/"]


def test_a_wildcard_is_no_extension_id(user):
    has_used(user, ".config/chromium")
    refusal = trodden("install", "--extension-id", "*", succeeds=False)
    assert "not an extension id" in refusal.stderr
    assert manifests(user) == set()


def test_an_outdated_extension_is_refreshed_and_a_new_install_also_tidies_it(connected, home):
    folder = home / "browser-extension"
    (folder / "manifest.json").write_text("{}")
    (folder / "retired.js").touch()
    (home / "trodden.xpi").unlink()

    refresh_extension()
    assert (folder / "manifest.json").read_bytes() == bundled_files()["manifest.json"]
    assert zipfile.is_zipfile(home / "trodden.xpi")
    install()
    assert not (folder / "retired.js").exists()


def test_an_extension_that_was_never_installed_is_not_refreshed(home):
    refresh_extension()
    assert list(home.iterdir()) == []


def test_uninstall_removes_only_what_install_wrote(connected, user, home):
    has_used(user, ".mozilla/firefox")
    install()
    neighbour = connected.with_name("org.example.other.json")
    neighbour.touch()
    with Host() as host:
        host.visit("https://example.org/", 1767225600)

    output = trodden("uninstall").stdout
    assert "Disconnected Firefox, Chromium." in output
    assert str(home) in output
    assert list(connected.parent.iterdir()) == [neighbour]
    assert {"browser-extension", "native-host", "trodden.xpi"}.isdisjoint(
        p.name for p in home.iterdir()
    )
    assert len(exported()) == 1
    assert "No browser was connected" in trodden("uninstall").stdout
