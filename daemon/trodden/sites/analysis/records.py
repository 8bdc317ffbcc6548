"""What is known about one page and each other page, packed into a blob for each kind.

A busy site has millions of such pairs. As rows they would take most of an import's time to write.
"""

import struct
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any, Generic, NamedTuple, TypeVar


class Way(NamedTuple):
    """How people got from the page to the target."""

    target: int
    written: int = 0
    """The address that they most often asked for, which may redirect to the target."""
    clicks: int = 0
    first_click: int = 0
    """When the session of the first click began."""
    referred: int = 0
    """How many of the clicks a referer showed; the others are steps between views."""
    trips: int = 0


class Together(NamedTuple):
    target: int
    sessions: int


class Rules(NamedTuple):
    """The miner's `LongerRules`."""

    target: int
    positive_sum: float
    positive_count: int
    negative_sum: float
    negative_count: int


class View(NamedTuple):
    time: int


Record = TypeVar("Record", Way, Together, Rules, View)

FORMATS: dict[type[Any], str] = {Way: "IIIIII", Together: "II", Rules: "Idqdq", View: "I"}
_STRUCTS = {kind: struct.Struct(f"<{fields}") for kind, fields in FORMATS.items()}


class Records(Generic[Record]):
    """Sorted by their first field, and searched without being unpacked."""

    def __init__(self, kind: type[Record], packed: bytes) -> None:
        self._kind: type[Record] = kind
        self._struct = _STRUCTS[kind]
        self._packed = packed
        self._offsets = range(0, len(packed), self._struct.size)

    def __len__(self) -> int:
        return len(self._offsets)

    def __iter__(self) -> Iterator[Record]:
        return map(self._kind._make, self._struct.iter_unpack(self._packed))

    def before(self, key: int) -> int:
        """How many records come before a key."""
        return bisect_left(self._offsets, (key,), key=self._unpack)

    def get(self, key: int) -> Record | None:
        place = self.before(key)
        if place < len(self) and (fields := self._unpack(self._offsets[place]))[0] == key:
            return self._kind._make(fields)
        return None

    def _unpack(self, offset: int) -> tuple[Any, ...]:
        return self._struct.unpack_from(self._packed, offset)
