"""One session as it is stored: a packed row of numbers that is quick to search."""

import struct
from collections.abc import Iterator, Sequence
from functools import cached_property


def pack_trail(numbers: Sequence[int]) -> bytes:
    """`numbers` has three for each view: its page, its site, and its parent or 0."""
    return struct.pack(f"<{len(numbers)}I", *numbers)


class Trail:
    """The views of one session in order, reloads aside: each one's page, site and parent, or 0."""

    def __init__(self, packed: bytes = b"") -> None:
        numbers = struct.unpack(f"<{len(packed) // 4}I", packed)
        self.pages: tuple[int, ...] = numbers[0::3]
        self.sites: tuple[int, ...] = numbers[1::3]
        self.parents: tuple[int, ...] = numbers[2::3]

    @cached_property
    def distinct(self) -> frozenset[int]:
        return frozenset(self.pages)

    @cached_property
    def in_order(self) -> tuple[int, ...]:
        """The distinct pages, in the order in which they were first opened."""
        return tuple(dict.fromkeys(self.pages))

    def views_of(self, page: int) -> Iterator[int]:
        return _places(self.pages, page)

    def views_on(self, site: int) -> Iterator[int]:
        return _places(self.sites, site)

    def steps_from(self, page: int) -> set[int]:
        """The pages that were opened by a link on this one."""
        return {self.pages[place] for place in _places(self.parents, page)}

    def opened_after(self, place: int) -> tuple[int, ...]:
        """The pages first opened after a view, in order."""
        return self.in_order[len(set(self.pages[: place + 1])) :]

    def entries(self) -> dict[int, bool]:
        """Each page, and whether it was first reached from outside its site."""
        entered: dict[int, bool] = {}
        for page, site, before in zip(self.pages, self.sites, (0, *self.sites), strict=False):
            entered.setdefault(page, site != before)
        return entered


def _places(numbers: tuple[int, ...], number: int) -> Iterator[int]:
    place = -1
    for _ in range(numbers.count(number)):
        place = numbers.index(number, place + 1)
        yield place
