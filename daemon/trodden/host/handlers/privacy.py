"""Messages that change what is recorded and kept."""

import asyncio
from typing import Any

from trodden.history.erasing import count_visits_to, pages_matching, scrub_if_owed
from trodden.history.schema import history_path
from trodden.history.state import read_state
from trodden.host.handlers import team
from trodden.host.routing import Reply, Request, Time, TimedRequest, handles
from trodden.host.state import Host
from trodden.host.upkeep import schedule_upkeep, upkeep_now
from trodden.privacy.controls import add_patterns, remove_patterns, set_settings, settings_in_force
from trodden.privacy.forgetting import Scope, forget, is_retention_due, scope_of
from trodden.settings import load_settings, settings_path
from trodden.storage.database import Database

_BYTES_SCRUBBED_AT_ONCE = 40_000_000
_SECONDS_BEFORE_SCRUBBING = 4


class ChangeSettings(TimedRequest):
    change: dict[str, Any] | None = None


class Exclude(Request):
    pattern: str
    remove: bool = False


class Interpret(Request):
    text: str


class Forget(Request):
    url: str | None = None
    site: str | None = None
    pattern: str | None = None
    since: Time | None = None
    until: Time | None = None
    everything: bool = False


class Export(Request):
    all: bool = False


@handles("settings")
async def settings(host: Host, request: ChangeSettings) -> Reply:
    if request.change:
        await host.with_history(set_settings, request.change, request.time)
        await finish_erasing(host)
    return {"settings": load_settings(), "path": str(settings_path())}


@handles("exclude")
async def exclude(host: Host, request: Exclude) -> Reply:
    return {"stored": await host.with_history(_exclude, request)}


@handles("interpret")
async def interpret(host: Host, request: Interpret) -> Reply:
    scope = scope_of(request.text)
    kind = "site" if scope.site else "pattern" if scope.patterns else "url"
    return {"what": {kind: request.text}, "words": scope.describe()}


@handles("forget")
async def forget_scope(host: Host, request: Forget) -> Reply:
    patterns = [request.pattern] if request.pattern else []
    scope = Scope(
        request.url, request.site, patterns, request.since, request.until, request.everything
    )
    visits = await host.with_history(forget, scope)
    await team.on_erased(host)
    if history_path().stat().st_size <= _BYTES_SCRUBBED_AT_ONCE:
        await host.with_history(scrub_if_owed)
    else:
        host.in_background(_scrub_after_the_last(host))
    schedule_upkeep(host)
    return {"visits": visits}


@handles("export")
async def export(host: Host, request: Export) -> Reply:
    return await host.run_job(request.id, "export", everything=request.all)


async def finish_erasing(host: Host) -> None:
    """Erase what is past retention, and clear what an interrupted erasure left in the file."""
    if await host.with_history(_has_erasing_to_do):
        await upkeep_now(host)
        await team.on_erased(host)


async def _scrub_after_the_last(host: Host) -> None:
    """Rewriting a large file takes seconds, which a run of erasures should pay once, afterwards."""
    owed = await host.with_history(read_state, "scrub_owed")
    await asyncio.sleep(_SECONDS_BEFORE_SCRUBBING)
    if owed and owed == await host.with_history(read_state, "scrub_owed"):
        await upkeep_now(host)


def _exclude(db: Database, request: Exclude) -> int:
    (remove_patterns if request.remove else add_patterns)("exclude", [request.pattern])
    return count_visits_to(db, pages_matching(db, [request.pattern]))


def _has_erasing_to_do(db: Database) -> bool:
    return bool(read_state(db, "scrub_owed")) or is_retention_due(db, settings_in_force(db))
