"""Trodden installed by pip, outside the checkout. Its libraries are borrowed, to stay offline."""

import json
import os
import shutil
import site
import subprocess
import sys
from pathlib import Path

import pytest

from support.drivers import eventually
from support.programs import Host
from trodden import __version__
from trodden.folders import cache_folder

ROOT = Path(__file__).parents[2]
PAGE = "https://example.org/kept"


class Installation:
    def __init__(self, folder):
        self.source, self.user = folder / "source", folder / "Zoë Smith"
        self.programs = self.user / "my env/bin"
        self.data = self.user / ".local/share/trodden"
        cache = cache_folder().parent
        self.environment = {"HOME": self.user, "PATH": os.environ["PATH"], "XDG_CACHE_HOME": cache}

        for name in ("daemon", "extension"):
            shutil.copytree(ROOT / name, self.source / name)
        for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
            shutil.copy(ROOT / name, self.source)
        self.run(sys.executable, "-m", "venv", self.programs.parent)
        (libraries,) = self.programs.parent.glob("lib/*/site-packages")
        (libraries / "borrowed.pth").write_text("\n".join(site.getsitepackages()))

    def run(self, *command, folder="/"):
        done = subprocess.run(
            command, cwd=folder, env=self.environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr or done.stdout
        return done.stdout

    def trodden(self, *arguments):
        return self.run(self.programs / "trodden", *arguments)

    def wheel(self):
        built = self.source.parent / "built"
        shutil.rmtree(built, ignore_errors=True)
        self.run(
            sys.executable,
            "-m",
            "hatchling",
            "build",
            "-t",
            "wheel",
            "-d",
            built,
            folder=self.source,
        )
        return next(built.iterdir())

    def git_url(self):
        author = "-c user.name=Test -c user.email=test@example.org"
        for step in ("init", "add .", f"{author} commit --message Release"):
            self.run("git", *step.split(), folder=self.source)
        return f"git+{self.source.as_uri()}"

    def pip_install(self, package):
        offline = "--no-index --no-deps --no-build-isolation --upgrade"
        self.run(self.programs / "python", "-m", "pip", "install", *offline.split(), package)

    def host(self):
        """Started as a browser might: by the manifest's path, from /, with no environment."""
        manifest = self.user / ".config/chromium/NativeMessagingHosts/org.trodden.host.json"
        return Host([json.loads(manifest.read_bytes())["path"]], cwd="/", env={})

    def extension_version(self):
        return json.loads((self.data / "browser-extension/manifest.json").read_bytes())["version"]


@pytest.mark.parametrize("package", [Installation.wheel, Installation.git_url])
def test_an_installed_trodden_works_and_an_upgrade_keeps_its_data(tmp_path, package):
    installed = Installation(tmp_path)
    installed.pip_install(package(installed))
    assert "Trail conditions" in installed.trodden("demo")
    installed.trodden("install")
    installed.trodden("doctor")
    with installed.host() as host:
        assert host.ask("hello")["version"] == __version__
        host.visit(PAGE, 1767225600)

    for name in ("daemon/trodden/__init__.py", "extension/manifest.json"):
        file = installed.source / name
        file.write_text(file.read_text().replace(f'"{__version__}"', '"99.0"'))
    installed.pip_install(package(installed))
    shutil.rmtree(installed.source)
    with installed.host() as host:
        assert host.ask("hello")["version"] == "99.0"
        eventually(installed.extension_version, "99.0")
    assert PAGE in installed.trodden("export")
