"""Share a list of items among threads, in stretches short enough to report on and to abandon."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from queue import SimpleQueue
from typing import TypeVar

Room = TypeVar("Room")

_MOST_THREADS = 8
_STRETCHES = 64
_LONGEST_STRETCH = 20_000
_SHORTEST_STRETCH = 16


def thread_count() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, _MOST_THREADS)


def in_stretches(
    items: int, rooms: Sequence[Room], work: Callable[[int, int, Room], int]
) -> Iterator[tuple[int, int, int]]:
    """Yield `first, last, work(first, last, room)` in order, with a thread for each room."""
    free: SimpleQueue[Room] = SimpleQueue()
    for room in rooms:
        free.put(room)

    def task(stretch: tuple[int, int]) -> tuple[int, int, int]:
        room = free.get()
        try:
            return *stretch, work(*stretch, room)
        finally:
            free.put(room)

    step = min(max(items // _STRETCHES, _SHORTEST_STRETCH), _LONGEST_STRETCH)
    with ThreadPoolExecutor(len(rooms)) as pool:
        yield from pool.map(task, pairwise([*range(0, items, step), items]))
