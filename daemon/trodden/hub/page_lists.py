"""Lists of page ids as they are stored: 32 bits each, low byte first."""

import struct
from collections.abc import Sequence

STORED_TYPE = "<i4"


def pack(pages: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(pages)}i", *pages)


def unpack(stored: bytes) -> tuple[int, ...]:
    return struct.unpack(f"<{len(stored) // 4}i", stored)
