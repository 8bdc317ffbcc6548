"""Native messaging frames: a 32-bit length in native order, then that much JSON."""

import re
import struct
from collections.abc import Iterator, Mapping
from typing import Any, BinaryIO

import msgspec

from trodden.errors import TroddenError

MAX_REQUEST_BYTES = 16 * 2**20
MAX_REPLY_BYTES = 2**20  # one byte more, and the browser closes the port

_LENGTH = struct.Struct("=I")
_PART_CHARACTERS = MAX_REPLY_BYTES // 5  # a character takes four bytes at most, even escaped
_SURROGATE = re.compile(rb"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)", re.IGNORECASE)


class OversizedError(TroddenError):
    """A frame that was skipped. Its `head` may still tell which request it was."""

    def __init__(self, length: int, head: bytes) -> None:
        super().__init__(
            f"A message of {length:,} bytes is over the limit of {MAX_REQUEST_BYTES:,}.",
            "too_large",
        )
        self.head = head


def read_frames(stream: BinaryIO) -> Iterator[bytes | OversizedError]:
    """Each frame's body until the stream ends. An oversized one is passed over, never held."""
    while len(header := stream.read(_LENGTH.size)) == _LENGTH.size:
        (length,) = _LENGTH.unpack(header)
        if length <= MAX_REQUEST_BYTES:
            if len(body := stream.read(length)) == length:
                yield body
            continue
        head = stream.read1(256)  # type: ignore[attr-defined]
        yield OversizedError(length, head)
        left = length - len(head)
        while left and (skipped := stream.read(min(left, 2**16))):
            left -= len(skipped)


def without_lone_surrogates(body: bytes) -> bytes:
    """Sites cut their titles in the middle of an emoji, and JavaScript passes the half on."""
    return _SURROGATE.sub(lambda escape: rb"\ufffd" if escape[1] else escape[0], body)


def write_message(stream: BinaryIO, message: Mapping[str, Any]) -> None:
    """Send a message, in parts if a browser would refuse it whole."""
    body = msgspec.json.encode(message)
    if len(body) <= MAX_REPLY_BYTES:
        stream.write(_LENGTH.pack(len(body)) + body)
        stream.flush()
        return
    text = body.decode()
    for start in range(0, len(text), _PART_CHARACTERS):
        end = start + _PART_CHARACTERS
        part = {"part": text[start:end], "more": end < len(text)}
        write_message(stream, {"id": message["id"], "ok": message["ok"], **part})
