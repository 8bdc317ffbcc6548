"""How fast one member may use the hub."""

import time

from trodden.errors import TroddenError

BURST = 200_000
PER_SECOND = 100
"""In visits. A long history or weeks offline fit in one burst."""


class Allowances:
    """A token bucket for each member."""

    def __init__(self) -> None:
        self._full_at: dict[int, float] = {}

    def spend(self, member: int, visits: int) -> None:
        now = time.monotonic()
        full_at = max(self._full_at.get(member, now), now) + visits / PER_SECOND
        if (full_at - now) * PER_SECOND > BURST:
            raise TroddenError(
                "The hub has had too much from this member at once, and will take more shortly.",
                "too_fast",
            )
        self._full_at[member] = full_at
