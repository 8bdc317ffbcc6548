"""A virtual environment for this checkout, made from a lock file with nothing but Python."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TOOLS = ROOT / ".tools"

_OLDEST = (3, 11)
_PROGRAMS = "Scripts" if os.name == "nt" else "bin"


def environment(name: str) -> Path:
    """The Python of an environment with `locks/NAME.txt` and this checkout, built if need be."""
    _switch_to_a_recent_python()
    folder = TOOLS / f"{name}-{sys.version_info.major}.{sys.version_info.minor}"
    lock, stamp = ROOT / "scripts/locks" / f"{name}.txt", folder / "built-from.txt"
    python = folder / _PROGRAMS / ("python.exe" if os.name == "nt" else "python")
    recipe = os.fsencode(ROOT) + b"\n" + lock.read_bytes()
    if not (python.exists() and stamp.exists() and stamp.read_bytes() == recipe):
        _build(folder, python, lock)
        stamp.write_bytes(recipe)
    return python


def is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


def _switch_to_a_recent_python() -> None:
    """A system's `python3` is often older than another that is installed beside it."""
    if sys.version_info[:2] >= _OLDEST:
        return
    for minor in range(_OLDEST[1], 20):
        if newer := shutil.which(f"python3.{minor}"):
            os.execv(newer, [newer, *sys.argv])
    sys.exit(f"Trodden needs Python 3.{_OLDEST[1]} or later, and this is {sys.version.split()[0]}.")


def _build(folder: Path, python: Path, lock: Path) -> None:
    print(f"Installing the libraries into {folder}. This happens once.", file=sys.stderr)
    if subprocess.call([sys.executable, "-m", "venv", "--clear", folder], stdout=sys.stderr):
        sys.exit("Python could not make an environment. On Debian or Ubuntu, install python3-venv.")
    pip = "-m pip install -qq --disable-pip-version-check --no-compile --require-hashes -r"
    if subprocess.call([python, *pip.split(), lock], stdout=sys.stderr):
        sys.exit("The libraries could not be installed; pip says why above.")
    (libraries,) = [*folder.glob("lib/*/site-packages"), *folder.glob("Lib/site-packages")]
    (libraries / "trodden.pth").write_bytes(os.fsencode(ROOT / "daemon") + b"\n")
