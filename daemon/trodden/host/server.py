"""The host's main loop: read requests from the browser, answer each, stop when it leaves."""

import asyncio
import gc
import logging
import os
import re
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, BinaryIO

import msgspec

from trodden.errors import TroddenError, explain
from trodden.folders import data_folder
from trodden.framing import OversizedError, read_frames, without_lone_surrogates, write_message
from trodden.host import handlers
from trodden.host.routing import ROUTES, Reply
from trodden.host.state import Host, log_failure
from trodden.host.upkeep import repair_history

_REQUESTS_AT_ONCE = 32
_MAX_LOG_BYTES = 1_000_000
_LEADING_ID = re.compile(rb'"id"\s*:\s*(\d{1,15})\b')


class _Envelope(msgspec.Struct):
    id: int | str | None = None
    type: object = None


def serve() -> None:
    """Speak native messaging on standard input and output."""
    requests = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    # From here on a stray print, even by a C library, cannot break a frame.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    _log_to_file()
    gc.freeze()  # full collections then skip the loaded modules, and stay short
    asyncio.run(_converse(requests, replies))


async def _converse(requests: BinaryIO, replies: BinaryIO) -> None:
    def send(message: Mapping[str, Any]) -> None:
        with suppress(BrokenPipeError):  # the browser has left, and the input is about to end
            write_message(replies, message)

    host = Host(send)
    room = threading.Semaphore(_REQUESTS_AT_ONCE)
    frames = _read_in_thread(requests, room)

    async def respond(frame: bytes | OversizedError) -> None:
        send(await _answer(host, frame))
        room.release()

    host.in_background(handlers.on_start(host))
    try:
        async with asyncio.TaskGroup() as answering:
            while (frame := await frames.get()) is not None:
                answering.create_task(respond(frame))
    finally:
        await host.close()


def _read_in_thread(
    requests: BinaryIO, room: threading.Semaphore
) -> asyncio.Queue[bytes | OversizedError | None]:
    """asyncio cannot watch an inherited pipe on Windows, so a thread blocks on it everywhere."""
    loop = asyncio.get_running_loop()
    frames: asyncio.Queue[bytes | OversizedError | None] = asyncio.Queue()

    def read() -> None:
        try:
            for frame in read_frames(requests):
                room.acquire()
                loop.call_soon_threadsafe(frames.put_nowait, frame)
        finally:
            loop.call_soon_threadsafe(frames.put_nowait, None)

    threading.Thread(target=read, daemon=True).start()
    return frames


async def _answer(host: Host, frame: bytes | OversizedError) -> Reply:
    envelope = _Envelope()
    try:
        if isinstance(frame, OversizedError):
            raise frame
        frame = without_lone_surrogates(frame)
        envelope = msgspec.json.decode(frame, type=_Envelope)
        if not isinstance(envelope.type, str) or envelope.type not in ROUTES:
            raise TroddenError(
                f"There is no message type {envelope.type!r:.60}. If the extension is newer than "
                "Trodden, upgrade Trodden.",
                "unknown_type",
            )
        route = ROUTES[envelope.type]
        reply = await route.handler(host, msgspec.json.decode(frame, type=route.request))
        return {"id": envelope.id, "ok": True, **reply}
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        problem = TroddenError(f"The message is malformed: {error}.")
    except Exception as error:
        problem = explain(error) or TroddenError(
            f"Trodden met a bug. There are details in {data_folder() / 'host.log'}.", "internal"
        )
        if problem.code == "internal":
            log_failure(str(envelope.type), error)
        elif problem.code == "damaged":
            problem = await repair_history(host) or problem
    return {
        "id": _guess_id(frame) if envelope.id is None else envelope.id,
        "ok": False,
        "error": {"code": problem.code, "message": str(problem)},
    }


def _guess_id(frame: bytes | OversizedError) -> int | None:
    found = _LEADING_ID.search(frame.head if isinstance(frame, OversizedError) else frame[:256])
    return int(found[1]) if found else None


def _log_to_file() -> None:
    path = data_folder() / "host.log"
    long = path.exists() and path.stat().st_size > _MAX_LOG_BYTES
    handler = logging.FileHandler(path, "w" if long else "a", encoding="utf-8", delay=True)
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    logging.getLogger("trodden").addHandler(handler)
