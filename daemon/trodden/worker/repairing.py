"""Find and salvage damaged databases."""

from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import unquote

from trodden.history import schema as history
from trodden.history.rebuilding import rebuild
from trodden.hub import schema as hub
from trodden.sites import schema as sites
from trodden.sites.store import changing_site, site_files
from trodden.storage.database import Database, Schema
from trodden.storage.salvage import is_damaged, salvage
from trodden.team import schema as team
from trodden.worker.upkeep import one_worker


def repair_history() -> Path | None:
    """If the history is damaged, salvage it and return where the damaged file now is."""
    return _repair(history.history_path(), history.SCHEMA, rebuild)


def repair_all() -> Iterator[Path]:
    """Salvage each damaged database, and yield where its damaged file now is."""
    asides = (
        repair_history(),
        _repair(team.team_path(), team.SCHEMA),
        _repair(hub.hub_path(), hub.SCHEMA),
    )
    yield from filter(None, asides)
    for path in site_files():
        if aside := _repair(path, sites.SCHEMA):
            yield aside
            _reanalyze(unquote(path.parent.name))


def _repair(
    path: Path, schema: Schema, derive: Callable[[Database], None] | None = None
) -> Path | None:
    with one_worker():
        damaged = path.exists() and is_damaged(path, schema)
        return salvage(path, schema, derive) if damaged else None


def _reanalyze(name: str) -> None:
    from trodden.sites.analysis.rebuild import reanalyze

    with changing_site(name) as site:
        reanalyze(site)
