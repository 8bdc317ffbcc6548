"""The extension that ships with Trodden, and its copy in a folder that outlives upgrades."""

import io
import json
from pathlib import Path
from typing import Any, Literal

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
    paths = [path for path in folder.rglob("*") if _is_shipped(path)]
    names = sorted(path.relative_to(folder).as_posix() for path in paths)
    names.sort(key=lambda name: name == MANIFEST)
    return {name: (folder / name).read_bytes() for name in names}


def bundled_manifest() -> dict[str, Any]:
    manifest: dict[str, Any] = json.loads((bundled_folder() / MANIFEST).read_bytes())
    return manifest


def build_package(family: Literal["chromium", "firefox"], firefox_id: str | None = None) -> bytes:
    """The same bytes for the same source. Mozilla signs an id for one account, so it can be set."""
    import zipfile  # the host seldom needs it

    manifest = bundled_manifest()
    del manifest["key"]  # it pins the id of an unpacked folder, and stores refuse it
    if family == "firefox":
        del manifest["minimum_chrome_version"], manifest["background"]["service_worker"]
        if firefox_id:
            manifest["browser_specific_settings"]["gecko"]["id"] = firefox_id
    else:
        del manifest["browser_specific_settings"], manifest["background"]["scripts"]
    files = bundled_files() | {MANIFEST: json.dumps(manifest, indent=2).encode()}
    package = io.BytesIO()
    with zipfile.ZipFile(package, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return package.getvalue()


def installed_folder() -> Path:
    """Where the user points the browser. It exists once `trodden install` has run."""
    return data_folder() / "browser-extension"


def firefox_package_path() -> Path:
    """The same extension in one file, which Firefox needs in order to keep it."""
    return data_folder() / "trodden.xpi"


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
    if installed_folder().is_dir() and (outdated := outdated_files()):
        _write(outdated)


def _write(files: dict[str, bytes]) -> None:
    replace_file(firefox_package_path(), build_package("firefox"))
    for name, content in files.items():
        path = installed_folder() / name
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        replace_file(path, content)


def _is_shipped(path: Path) -> bool:
    """Browsers have no use for type declarations, or for the dotfiles of a desktop."""
    return path.is_file() and not path.name.startswith(".") and not path.name.endswith(".d.ts")
