"""Where Trodden keeps its files. Every folder is open to its owner only."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import platformdirs

_PLATFORM = platformdirs.PlatformDirs("trodden", appauthor=False)


def data_folder(*parts: str) -> Path:
    """The folder for databases, or one below it; created if need be."""
    return _private(_moved_home() or _PLATFORM.user_data_path, *parts)


def config_folder() -> Path:
    return _private(_moved_home() or _PLATFORM.user_config_path)


def cache_folder(*parts: str) -> Path:
    """For compiled code. It holds nothing personal, so `TRODDEN_HOME` does not move it."""
    return _private(_PLATFORM.user_cache_path, *parts)


def replace_file(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write a private file so that a reader, or a crash, sees all of it or none."""
    import tempfile

    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


def _moved_home() -> Path | None:
    home = os.environ.get("TRODDEN_HOME")
    return Path(home).expanduser().absolute() if home else None


def _private(folder: Path, *parts: str) -> Path:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return _private(folder / parts[0], *parts[1:]) if parts else folder
