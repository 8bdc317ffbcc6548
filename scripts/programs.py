"""The programs that the tests need besides Python: finding them, and getting those that we can."""

from __future__ import annotations  # an old Python must get as far as being told that it is old

import os
import shutil
import subprocess
import sys
from typing import NamedTuple

from environment import TOOLS, is_root

_CONDA_PREFIX = TOOLS / "conda"


class Program(NamedTuple):
    names: str
    """Any one of these on PATH will do."""
    debian: str = ""
    conda: str = ""
    source: str = ""

    def is_missing(self) -> bool:
        return not any(map(shutil.which, self.names.split()))


_NEEDED = [
    Program("chromium chromium-browser", debian="chromium"),
    Program("chromedriver", debian="chromium-driver"),
    Program("firefox-esr firefox", debian="firefox-esr"),
    Program(
        "geckodriver", conda="geckodriver", source="https://github.com/mozilla/geckodriver/releases"
    ),
    Program("nginx", debian="nginx"),
    Program("git", debian="git"),
    Program("npm", conda="nodejs", source="Node.js 20 or later, https://nodejs.org"),
]
if sys.platform == "linux":
    _NEEDED.append(Program("Xvfb", debian="xvfb"))


def provide_programs() -> None:
    """Put every needed program on PATH, or exit saying exactly what to install."""
    os.environ["PATH"] += f"{os.pathsep}{_CONDA_PREFIX / 'bin'}{os.pathsep}/usr/sbin"
    debian = [program.debian for program in _missing() if program.debian]
    if debian and is_root() and shutil.which("apt-get"):
        _install("apt-get", "update", "-qq")
        _install("apt-get", "install", "-qq", "--yes", "--no-install-recommends", *debian)
    conda = [program.conda for program in _missing() if program.conda]
    if conda and shutil.which("micromamba"):
        verb = "install" if (_CONDA_PREFIX / "conda-meta").is_dir() else "create"
        options = "--quiet --yes --override-channels --channel conda-forge --prefix"
        _install("micromamba", verb, *options.split(), str(_CONDA_PREFIX), *conda)
    if missing := _missing():
        sys.exit(_advice(missing))


def _missing() -> list[Program]:
    return [program for program in _NEEDED if program.is_missing()]


def _install(*command: str) -> None:
    """A failure shows in the installer's own words, and then as a program that is still missing."""
    print(" ".join(command), file=sys.stderr)
    subprocess.call(command, env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"})


def _advice(missing: list[Program]) -> str:
    lines = ["The tests need these on PATH:"]
    lines += [f"  {program.names.split()[0]:<13} {program.source}".rstrip() for program in missing]
    if debian := " ".join(program.debian for program in missing if program.debian):
        lines.append(f"On Debian: sudo apt-get install {debian}")
    if conda := " and ".join(program.conda for program in missing if program.conda):
        lines.append(f"With micromamba on PATH, this command gets {conda} from conda-forge itself.")
    return "\n".join(lines)
