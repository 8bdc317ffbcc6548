"""The script that a browser runs to start the host."""

import os
import shlex
import sys
from pathlib import Path

from trodden.folders import data_folder, replace_file

# A browser started from the desktop lacks the shell's variables, and would use other folders.
_FOLDER_VARIABLES = ("TRODDEN_HOME", "HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME")


def launcher_folder() -> Path:
    return data_folder() / "native-host"


def launcher_path() -> Path:
    return launcher_folder() / ("trodden-host.bat" if sys.platform == "win32" else "trodden-host")


def write_launcher() -> Path:
    """Write a script that starts this very Trodden on this very data, from any environment."""
    path = launcher_path()
    path.parent.mkdir(mode=0o700, exist_ok=True)
    replace_file(path, os.fsencode(launcher_script()))
    path.chmod(0o700)
    return path


def launcher_script() -> str:
    variables = {name: os.environ[name] for name in _FOLDER_VARIABLES if os.environ.get(name)}
    if "TRODDEN_HOME" in variables:
        variables["TRODDEN_HOME"] = str(data_folder())  # it may have been given as a relative path
    # -P keeps the browser's working folder off the import path.
    command = [sys.executable, "-P", "-m", "trodden", "host"]
    return (_batch_file if sys.platform == "win32" else _shell_script)(variables, command)


def _shell_script(variables: dict[str, str], command: list[str]) -> str:
    exports = [f"export {name}={shlex.quote(value)}" for name, value in variables.items()]
    return "\n".join(["#!/bin/sh", *exports, f"exec {shlex.join(command)}", ""])


def _batch_file(variables: dict[str, str], command: list[str]) -> str:
    lines = [
        "@echo off",
        "chcp 65001 >nul",  # the lines below are UTF-8
        *(f'set "{name}={value}"' for name, value in variables.items()),
        " ".join(f'"{word}"' for word in command),
        "",
    ]
    return "\r\n".join(lines).replace("%", "%%")
