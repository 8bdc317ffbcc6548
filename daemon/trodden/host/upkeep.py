"""When the host starts a worker of its own accord: after new data, and never while idle."""

import asyncio
import time

from trodden.errors import TroddenError
from trodden.history.long_rules import are_stale
from trodden.history.schema import SECOND
from trodden.history.state import read_state
from trodden.host.state import Host
from trodden.storage.database import Database

_SECONDS_AFTER_NEW_DATA = 120  # a burst of visits, as at browser start, leads to one run
_SECONDS_BETWEEN_RUNS = 3600


def schedule_upkeep(host: Host) -> None:
    if not host.upkeep_due:
        host.upkeep_due = True
        host.in_background(_upkeep_later(host))


async def upkeep_now(host: Host) -> None:
    await host.run_job(None, "upkeep")


async def repair_history(host: Host) -> TroddenError | None:
    """Salvage a damaged history, and return what to tell the request that ran into it."""
    await host.close_history()
    try:
        aside = (await host.run_job(None, "repair"))["aside"]
    except TroddenError as error:
        return error
    message = f"The history was damaged, and has been repaired. The damaged file is now {aside}."
    return TroddenError(message, "busy") if aside else None


async def _upkeep_later(host: Host) -> None:
    try:
        await asyncio.sleep(_SECONDS_AFTER_NEW_DATA)
        await asyncio.sleep(await host.with_history(_seconds_until_due))
    finally:
        host.upkeep_due = False
    if await host.with_history(are_stale):
        await upkeep_now(host)


def _seconds_until_due(db: Database) -> float:
    # The absolute value, so that a clock that was set back cannot put mining off for long.
    since = abs(time.time() - read_state(db, "mined_at") / SECOND)
    return max(0, _SECONDS_BETWEEN_RUNS - since)
