"""The hub's slow work, which no answer waits for: mining longer sets and scrubbing the file."""

import asyncio
import logging
import sys
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from trodden.errors import explain
from trodden.hub.erasing import scrub_if_owed
from trodden.hub.long_sets import LongSets
from trodden.storage.threaded import ThreadedDatabase

_REST_PER_SECOND_OF_WORK = 20

_log = logging.getLogger("trodden")


class Upkeep:
    def __init__(self, db: ThreadedDatabase) -> None:
        self._db = db
        self.long_sets = LongSets()
        self.changed = asyncio.Event()
        self.erased = asyncio.Event()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as jobs:
            jobs.create_task(_whenever(self.changed, self._mine))
            jobs.create_task(_whenever(self.erased, lambda: self._db.run(scrub_if_owed)))

    async def _mine(self) -> None:
        """In a process of its own, so that its memory is given back and it can be stopped."""
        miner = await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-m", "trodden", "hub", "mine", stdout=asyncio.subprocess.PIPE
        )
        try:
            stored, _ = await miner.communicate()
        finally:
            with suppress(ProcessLookupError):
                miner.kill()
            await miner.wait()
        if miner.returncode == 0:  # otherwise it has said why, and the last sets stay in use
            self.long_sets = LongSets(stored)


async def _whenever(due: asyncio.Event, work: Callable[[], Awaitable[None]]) -> None:
    """Work at the start and when it is due, resting so that it takes little of the hub's time."""
    while True:
        due.clear()
        began = time.monotonic()
        try:
            await work()
        except Exception as error:
            known = explain(error)
            _log.error("Upkeep failed: %s", known or "a bug", exc_info=not known)
            due.set()
            await asyncio.sleep(60)
        await asyncio.sleep((time.monotonic() - began) * _REST_PER_SECOND_OF_WORK)
        await due.wait()
