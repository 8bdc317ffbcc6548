"""A database for asyncio programs: the host and the hub."""

from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

import aiosqlite

from trodden.storage.database import Database

P = ParamSpec("P")
T = TypeVar("T")


class ThreadedDatabase(aiosqlite.Connection):
    """Runs whole functions on aiosqlite's thread, in the order in which they were asked for.

    Logic is then written once, as plain functions of a `Database` that commands call directly,
    and two requests can never interleave inside one transaction.
    """

    def __init__(self, connect: Callable[[], Database]) -> None:
        super().__init__(connect, iter_chunk_size=64)

    async def run(
        self, work: Callable[Concatenate[Database, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        result: T = await self._execute(work, self._conn, *args, **kwargs)  # type: ignore[no-untyped-call]
        return result
