"""How the test command gets its programs, with stand-ins for the package managers."""

import shutil
import subprocess
import sys
from pathlib import Path

SCRIPTS = Path(__file__).parents[2] / "scripts"
PRESENT = ["chromedriver", "firefox", "nginx", "git", "npm", "Xvfb"]


def provide(folder, as_root, **programs):
    """Run a copy of the scripts with only these shell scripts on PATH."""
    for name in ("environment.py", "programs.py"):
        shutil.copy(SCRIPTS / name, folder)
    for name, script in (dict.fromkeys(PRESENT, "") | programs).items():
        (folder / name).write_text(f"#!/bin/sh\n{script}")
        (folder / name).chmod(0o700)
    code = f"import programs; programs.is_root = lambda: {as_root}; programs.provide_programs()"
    command = [sys.executable, "-c", code]
    return subprocess.run(command, cwd=folder, env={"PATH": folder}, capture_output=True, text=True)


def test_what_is_missing_is_installed_where_that_is_possible(tmp_path):
    managers = {
        "apt-get": 'case "$*" in install*chromium) /bin/cp git chromium;; esac',
        "micromamba": 'case "$*" in create*geckodriver) /bin/cp git geckodriver;; esac',
    }
    assert provide(tmp_path, True, **managers).returncode == 0


def test_otherwise_it_says_exactly_what_to_install(tmp_path):
    done = provide(tmp_path, False, **{"apt-get": "/bin/cp git chromium"})
    assert done.returncode == 1
    assert "sudo apt-get install chromium\n" in done.stderr
    assert "github.com/mozilla/geckodriver" in done.stderr
