"""Everything that a member does which involves the hub. The host and the commands share it."""

import asyncio
import importlib
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Self

from trodden.errors import TroddenError, explain
from trodden.hub.messages import (
    MAX_SUGGESTIONS,
    Answer,
    Erasure,
    Joining,
    Question,
    Suggestion,
    hub_address,
    split_invitation,
)
from trodden.storage.threaded import ThreadedDatabase
from trodden.team import membership, outbox
from trodden.team.membership import Membership
from trodden.team.schema import open_team, team_path

PATIENCE_SECONDS = 4

_FIRST_RETRY_SECONDS = 2
_LAST_RETRY_SECONDS = 600
_LOCK_POLL_SECONDS = 0.05


class Member:
    def __init__(self) -> None:
        self.db = ThreadedDatabase(open_team)
        self._due = asyncio.Event()

    async def __aenter__(self) -> Self:
        await self.db
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.db.close()

    async def join(self, invitation: str, hub: str | None = None) -> None:
        """Get an account. Nothing is shared yet, so no page is sent."""
        code, named = split_invitation(invitation)
        if not (hub := hub or named):
            raise TroddenError("This invitation does not name its hub. Give the hub's address too.")
        hub = hub_address(hub)
        await self.db.run(membership.check_free)
        token = (await _ask(hub, None, "ini", Joining(code))).token
        if not (isinstance(token, str) and token.isascii() and token.isprintable()):
            raise TroddenError(f"{hub} did not answer as a Trodden hub does.", "hub")
        await self.db.run(membership.begin, Membership(hub, token))

    async def suggestions(self, page: str | None) -> list[Suggestion]:
        """The hub's answer for a canonical page, or for none. An unshared page is not mentioned."""
        joined = await self.db.run(membership.current)
        if not joined or (page and not await self.db.run(membership.is_shared, page)):
            return []
        hub, token = joined
        request = f"{'suggest' if page else 'get'}?limit={MAX_SUGGESTIONS}"
        await self.try_delivering(PATIENCE_SECONDS / 4)
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                return (await _ask(hub, token, request, page and Question(page))).suggestions
        except TimeoutError:
            raise TroddenError(f"The hub at {hub} is too slow to answer.", "hub") from None

    async def deliver(self, after_each: Callable[[], object] = lambda: None) -> None:
        """Send all that waits. A failure is noted for `status`, and raised."""
        async with _sole_sender():
            for left in await self.db.run(membership.departures):
                with suppress(TroddenError):  # a hub that is gone must not hold up the present one
                    await self._send(left, "leave", {})
                    await self.db.run(membership.departed, left)
            while parcel := await self.db.run(outbox.next_parcel):
                request = "erase" if isinstance(parcel.body, Erasure) else "batch"
                await self._send(parcel.to, request, parcel.body)
                await self.db.run(outbox.delivered, parcel)
                after_each()

    async def try_delivering(self, seconds: float) -> None:
        with suppress(TroddenError, TimeoutError):
            async with asyncio.timeout(seconds):
                await self.deliver()

    async def deliver_while_answered(self) -> None:
        """For a command: send a backlog of any length, but do not sit waiting for a silent hub."""
        clock = asyncio.get_running_loop().time
        with suppress(TroddenError, TimeoutError):
            async with asyncio.timeout(PATIENCE_SECONDS) as limit:
                await self.deliver(lambda: limit.reschedule(clock() + PATIENCE_SECONDS))

    async def keep_delivering(self) -> None:
        """Deliver now, after each `wake`, and at growing intervals while the hub is away."""
        delay = _FIRST_RETRY_SECONDS / 2
        while True:
            self._due.clear()
            try:
                await self.deliver()
                unsent = bool(await self.db.run(membership.departures))
            except Exception as error:
                if explain(error) is None:
                    raise
                unsent = True
            delay = min(2 * delay, _LAST_RETRY_SECONDS) if unsent else _FIRST_RETRY_SECONDS / 2
            with suppress(TimeoutError):
                async with asyncio.timeout(delay if unsent else None):
                    await self._due.wait()

    def wake(self) -> None:
        self._due.set()

    async def _send(self, to: Membership, request: str, body: object) -> None:
        problem = None
        try:
            await _ask(*to, request, body)
        except TroddenError as error:
            # A hub that does not know the member has nothing of theirs left to erase.
            if request == "batch" or getattr(error, "reason", None) != "unknown_member":
                problem = error
        await self.db.run(membership.note_problem, to, str(problem) if problem else None)
        if problem:
            raise problem


async def _ask(hub: str, token: str | None, request: str, body: object) -> Answer:
    # Importing aiohttp takes long enough to hold up the host's answer to a visit.
    client = await asyncio.to_thread(importlib.import_module, "trodden.team.client")
    answer: Answer = await client.ask(hub, token, request, body)
    return answer


@asynccontextmanager
async def _sole_sender() -> AsyncIterator[None]:
    """With two browsers sending at once, an erasure could overtake the visit that it erases."""
    from filelock import FileLock, Timeout

    lock = FileLock(team_path().with_suffix(".lock"), mode=0o600, blocking=False)
    while not lock.is_locked:
        try:
            lock.acquire()
        except Timeout:
            await asyncio.sleep(_LOCK_POLL_SECONDS)
    try:
        yield
    finally:
        lock.release()
