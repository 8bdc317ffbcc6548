"""Setting the demo up: the site, and simulated data in a home that is thrown away afterwards."""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from trodden.browsers.launcher import write_launcher
from trodden.demo.simulation import simulate_history, simulate_log
from trodden.demo.website import serving
from trodden.history.recording import add_visits
from trodden.history.schema import open_history
from trodden.settings import load_settings
from trodden.sites.links.learning import crawl_links
from trodden.sites.logs.importing import import_logs
from trodden.worker.upkeep import keep_up


class Stage(NamedTuple):
    origin: str
    folder: Path
    launcher: Path


@contextmanager
def staged() -> Iterator[Stage]:
    """While this is open, `TRODDEN_HOME` is the demo's, so the user's own data is out of reach."""
    with (
        tempfile.TemporaryDirectory(prefix="trodden-demo-", ignore_cleanup_errors=True) as scratch,
        _trodden_home(Path(scratch, "data")),
        serving() as origin,
    ):
        now = time.time()
        with closing(open_history()) as db:
            add_visits(db, simulate_history(origin, now), load_settings())
            keep_up(db)
        log = Path(scratch, "access.log")
        log.write_text(simulate_log(origin, now), encoding="utf-8")
        import_logs(origin, [log])
        crawl_links(origin, delay=0)
        yield Stage(origin, Path(scratch), write_launcher())


@contextmanager
def _trodden_home(folder: Path) -> Iterator[None]:
    before = os.environ.get("TRODDEN_HOME")
    os.environ["TRODDEN_HOME"] = str(folder)
    try:
        yield
    finally:
        if before is None:
            del os.environ["TRODDEN_HOME"]
        else:
            os.environ["TRODDEN_HOME"] = before
