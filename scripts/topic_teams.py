"""Simulated teams, as in SurfLen's experiments: each member reads on one topic, amid noise."""

import random
from typing import NamedTuple

TOPIC_PAGES = 100
NOISE_PAGES = 400
SITE = "https://library.example"


class Reader(NamedTuple):
    topic: str
    """How the addresses of the member's topic begin."""
    pages: list[str]


def simulate(
    draw: random.Random, groups: int, members: int, share: float, pages: int
) -> list[Reader]:
    """`members` in each group, who each take `share` of their `pages` from the group's topic."""
    readers = []
    for group in range(groups):
        topic = f"{SITE}/topic-{group}/"
        for _ in range(members):
            on_topic = round(share * pages)
            read = [f"{topic}{n}" for n in draw.sample(range(TOPIC_PAGES), on_topic)]
            read += [f"{SITE}/noise/{n}" for n in draw.sample(range(NOISE_PAGES), pages - on_topic)]
            draw.shuffle(read)
            readers.append(Reader(topic, read))
    draw.shuffle(readers)
    return readers
