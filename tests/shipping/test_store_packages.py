import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from trodden import __version__
from trodden.browsers.extension import bundled_files

SCRIPTS = Path(__file__).parents[2] / "scripts"
SECRET = "a-made-up-secret"


def package(folder, *arguments, **variables):
    """Run the script with nothing on PATH but the folder, so that it can never reach Mozilla."""
    command = [sys.executable, SCRIPTS / "package_extension.py", "--output", folder, *arguments]
    environment = {"PATH": str(folder), **variables}
    return subprocess.run(command, capture_output=True, text=True, env=environment)


def manifest_in(folder, family):
    with zipfile.ZipFile(folder / f"trodden-{__version__}-{family}.zip") as archive:
        assert archive.namelist() == list(bundled_files())
        return json.loads(archive.read("manifest.json"))


def test_each_store_gets_its_own_manifest_without_the_key(tmp_path):
    assert package(tmp_path).returncode == 0
    chromium, firefox = manifest_in(tmp_path, "chromium"), manifest_in(tmp_path, "firefox")
    assert "key" not in chromium | firefox
    assert set(chromium["background"]) == {"service_worker", "type"}
    assert set(firefox["background"]) == {"scripts", "type"}


def test_signing_hands_an_unlisted_build_with_the_users_id_to_web_ext(tmp_path):
    npm = tmp_path / "npm"
    npm.write_text(f'#!/bin/sh\necho "$* secret=${{#WEB_EXT_API_SECRET}}" >> "{tmp_path}/calls"')
    npm.chmod(0o700)
    done = package(
        tmp_path, "--sign", "me@example.org", WEB_EXT_API_KEY="k", WEB_EXT_API_SECRET=SECRET
    )

    call = (tmp_path / "calls").read_text().splitlines()[-1]
    assert "web-ext sign --channel=unlisted" in call
    assert call.endswith(f"secret={len(SECRET)}")
    assert SECRET not in call
    gecko = manifest_in(tmp_path, "firefox")["browser_specific_settings"]["gecko"]
    assert gecko["id"] == "me@example.org"
    assert "trodden install --extension-id 'me@example.org'" in done.stdout


@pytest.mark.parametrize(
    ("identifier", "problem"), [("me@example.org", "WEB_EXT_API_KEY"), ("me", "does not look like")]
)
def test_signing_says_what_it_lacks(tmp_path, identifier, problem):
    done = package(tmp_path, "--sign", identifier)
    assert done.returncode != 0
    assert problem in done.stderr
    assert list(tmp_path.glob("*.zip")) == []
