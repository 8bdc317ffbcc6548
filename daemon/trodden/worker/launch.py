"""The host's side of a worker: start it, relay its progress, and collect its result."""

import asyncio
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import msgspec

from trodden.errors import TroddenError
from trodden.progress import Advance

_MAX_LINE_BYTES = 2**28  # a site's report comes back as one line


async def run_job(job: str, arguments: Mapping[str, Any], advance: Advance) -> dict[str, Any]:
    pipe = asyncio.subprocess.PIPE
    # -P keeps the browser's working folder out of the import path.
    command = (sys.executable, "-P", "-m", "trodden", "worker", job)
    worker = await asyncio.create_subprocess_exec(
        *command, stdin=pipe, stdout=pipe, limit=_MAX_LINE_BYTES
    )
    assert worker.stdin
    assert worker.stdout
    try:
        worker.stdin.write(msgspec.json.encode(arguments))
        worker.stdin.close()
        async for line in worker.stdout:
            match msgspec.json.decode(line):
                case {"done": done, "total": total}:
                    advance(done, total)
                case {"result": dict(result)}:
                    await worker.wait()
                    return result
                case {"error": message, "code": code}:
                    raise TroddenError(message, code)
        raise TroddenError("The work was stopped before it finished. Nothing was lost.", "busy")
    finally:
        with suppress(ProcessLookupError):
            worker.terminate()
        await worker.wait()
