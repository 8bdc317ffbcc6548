"""Starting the host and talking to it, as a browser would."""

import io
import json
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from trodden.errors import TroddenError
from trodden.framing import OversizedError, read_frames, write_message

_PATIENCE_SECONDS = 60


class SilentHostError(TroddenError):
    """The host did not run, as opposed to running and refusing a request."""


def ask_host(program: Path, requests: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """The reply to each request. A refusal, or a host that does not run, is an error."""
    frames = io.BytesIO()
    for number, request in enumerate(requests):
        write_message(frames, {"id": number, **request})
    try:
        done = subprocess.run(
            [program],
            input=frames.getvalue(),
            capture_output=True,
            cwd=program.parent,
            timeout=_PATIENCE_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise SilentHostError(f"The host gave no answer in {_PATIENCE_SECONDS} seconds.") from error
    except OSError as error:
        raise SilentHostError(f"The host does not start: {error.strerror}.") from error
    replies = _replies(done.stdout)
    if len(replies) < len(requests):
        last_words = done.stderr.decode(errors="replace").strip().splitlines()[-1:]
        raise SilentHostError(": ".join(["The host stops without answering", *last_words]) + ".")
    for reply in replies:
        if not reply["ok"]:
            raise TroddenError(reply["error"]["message"], reply["error"]["code"])
    return sorted(replies, key=lambda reply: reply["id"])


def _replies(output: bytes) -> list[dict[str, Any]]:
    replies = []
    try:
        for frame in read_frames(io.BytesIO(output)):
            if isinstance(frame, OversizedError):  # any four letters make a huge length
                raise frame
            replies.append(json.loads(frame))
    except (OversizedError, ValueError) as error:
        raise SilentHostError(
            f"The host prints text that is no message: {output!r:.60}."
        ) from error
    return replies
