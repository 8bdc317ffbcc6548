"""What the handlers of one running host share."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Mapping
from typing import Any, Concatenate, ParamSpec, TypeVar

from trodden.errors import explain
from trodden.history.schema import history_path, open_history
from trodden.storage.database import Database
from trodden.storage.threaded import ThreadedDatabase
from trodden.worker.launch import run_job

P = ParamSpec("P")
T = TypeVar("T")


class Host:
    def __init__(self, send: Callable[[Mapping[str, Any]], None]) -> None:
        self.send = send
        self.upkeep_due = False
        self._history: ThreadedDatabase | None = None
        self._history_file = 0
        self._turn = asyncio.Lock()
        self._background: set[asyncio.Task[object]] = set()

    async def with_history(
        self, work: Callable[Concatenate[Database, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run `work` on the history database, after all that was asked for earlier."""
        async with self._turn:
            if self._history is None or self._history_file != _history_file():
                await self.close_history()  # a repair may have put another file in its place
                history = ThreadedDatabase(open_history)
                await history
                self._history, self._history_file = history, _history_file()
            return await self._history.run(work, *args, **kwargs)

    async def run_job(
        self, request: int | str | None, job: str, **arguments: Any
    ) -> dict[str, Any]:
        """Have a worker process do something heavy, telling the browser how it goes."""

        def advance(done: float, total: float | None) -> None:
            if request is not None:
                self.send({"progress": {"id": request, "done": done, "total": total}})

        return await run_job(job, arguments, advance)

    def in_background(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[object]:
        """Start work that no reply waits for. It is cancelled when the browser leaves."""
        task = asyncio.create_task(work)
        self._background.add(task)
        task.add_done_callback(self._finish)
        return task

    async def close_history(self) -> None:
        if history := self._history:
            self._history = None
            await history.close()

    async def close(self) -> None:
        async with self._turn:  # so that no task is cancelled with the database's thread at work
            for task in self._background:
                task.cancel()
        await asyncio.gather(*self._background, return_exceptions=True)
        await self.close_history()

    def _finish(self, task: asyncio.Task[object]) -> None:
        self._background.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log_failure("background work", error)


def log_failure(what: str, error: BaseException) -> None:
    """Note where a failure arose. Its message may quote an address, so that is left out."""
    import traceback

    known = explain(error)
    place = "" if known else "\n" + "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("trodden").error(
        "%s failed: %s%s", what, known.code if known else type(error).__name__, place
    )


def _history_file() -> int:
    path = history_path()
    return path.stat().st_ino if path.exists() else 0
