"""The DuckDB connection in which a site's requests are worked on. It spills to disk when full."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
import numpy as np
from filelock import FileLock, Timeout
from numpy.typing import NDArray

from trodden.sites.store import Site, site_folder

Duck = duckdb.DuckDBPyConnection
Columns = Mapping[str, NDArray[Any]]

THREADS = min(os.cpu_count() or 1, 4)
_MEMORY = "450MB"


class Workspace(NamedTuple):
    duck: Duck
    folder: Path
    """Private, and removed with the workspace."""


@contextmanager
def workspace(site: Site) -> Iterator[Workspace]:
    with _scratch_folder(site_folder(site.name)) as folder:
        config: dict[str, Any] = {
            "memory_limit": _MEMORY,
            "temp_directory": str(folder / "spill"),
            "threads": THREADS,
            "autoinstall_known_extensions": False,
        }
        try:
            with duckdb.connect(config=config) as duck:
                duck.execute("SET enable_progress_bar = false")
                yield Workspace(duck, folder)
        except duckdb.OutOfMemoryException as error:
            raise MemoryError from error
        except duckdb.IOException as error:
            raise OSError(errno.ENOSPC, str(error)) from error


def put(duck: Duck, name: str, **columns: NDArray[Any]) -> None:
    """Make arrays of one length readable as a table."""
    duck.register(name, {key: np.ascontiguousarray(array) for key, array in columns.items()})


def fetch(duck: Duck, query: str, *parameters: object) -> Columns:
    """A query's columns, none of which may hold NULL."""
    columns = duck.execute(query, parameters).fetchnumpy()
    return {name: np.asarray(column) for name, column in columns.items()}


@contextmanager
def _scratch_folder(parent: Path) -> Iterator[Path]:
    """A killed process leaves its folder behind, unlocked, and the next one removes it."""
    for lock in parent.glob("scratch-*/lock"):
        with suppress(Timeout, FileNotFoundError), FileLock(lock, timeout=0):
            shutil.rmtree(lock.parent, ignore_errors=True)
    with (
        tempfile.TemporaryDirectory(prefix="scratch-", dir=parent) as folder,
        FileLock(Path(folder, "lock")),
    ):
        yield Path(folder)
