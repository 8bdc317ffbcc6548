"""The extension that ships with Trodden, and its copy in a folder that outlives upgrades."""

import json
from pathlib import Path
from typing import Any

from trodden.folders import data_folder, replace_file

MANIFEST = "manifest.json"


def bundled_folder() -> Path:
    """Inside the package when it was installed from a wheel, beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    shipped = package / "extension"
    return shipped if shipped.is_dir() else package.parents[1] / "extension"


def bundled_files() -> dict[str, bytes]:
    """Each file by its relative path. The manifest comes last, so that it is written last."""
    folder = bundled_folder()
    paths = [path for path in folder.rglob("*") if path.is_file() and path.name[0] != "."]
    names = sorted(path.relative_to(folder).as_posix() for path in paths)
    names.sort(key=lambda name: name == MANIFEST)
    return {name: (folder / name).read_bytes() for name in names}


def bundled_manifest() -> dict[str, Any]:
    manifest: dict[str, Any] = json.loads((bundled_folder() / MANIFEST).read_bytes())
    return manifest


def installed_folder() -> Path:
    """Where the user points the browser. It exists once `trodden install` has run."""
    return data_folder() / "extension"


def outdated_files() -> dict[str, bytes]:
    """The bundled files that the installed copy lacks or has in another version."""
    folder = installed_folder()
    return {
        name: content
        for name, content in bundled_files().items()
        if not (folder / name).is_file() or (folder / name).read_bytes() != content
    }


def install_extension() -> Path:
    """Make the installed copy equal to the bundled one."""
    folder, wanted = installed_folder(), bundled_files()
    _write(outdated_files())
    for path in list(folder.rglob("*")):
        if path.is_file() and path.relative_to(folder).as_posix() not in wanted:
            path.unlink()
    return folder


def refresh_extension() -> None:
    """Bring an installed copy up to date after an upgrade. The host calls this as it starts.

    Files are replaced one by one and none is removed, so two hosts may do it at once.
    """
    if installed_folder().is_dir():
        _write(outdated_files())


def _write(files: dict[str, bytes]) -> None:
    for name, content in files.items():
        path = installed_folder() / name
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        replace_file(path, content)
