"""How long work says where it stands."""

from collections.abc import Callable

Advance = Callable[[float, float | None], None]
"""Told how much is done, and of how much if that is known."""


def quietly(done: float, total: float | None) -> None:
    """For a caller that does not care."""
