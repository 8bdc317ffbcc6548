"""The evidence for each page that might be suggested. A member adds at most one vote to each."""

from collections import Counter, defaultdict
from math import log, log1p, sqrt
from typing import NamedTuple

import numpy as np

from trodden.hub.baskets import other_baskets
from trodden.hub.page_lists import unpack
from trodden.hub.situation import Situation

_STEPS_CONSULTED = 300
_POPULAR_CONSULTED = 300
_MONTH = 30 * 24 * 3600
_DEEP = 4
_STRANGER = 1e-6  # a newcomer is like nobody, and so gets what is read most


class Signals(NamedTuple):
    stepped: float
    """Someone went from this page straight to the candidate."""
    steps: float
    same_way_in: float
    """They had come to this page as the member did."""
    same_trail: float
    same_depth: float
    lately: float
    stepped_back: float
    """Someone came from the candidate to this page; links often run both ways."""
    steps_back: float
    pairs: float
    cosine: float
    set_overlap: float
    neighbours: float
    """Its share of the baskets, weighted by their likeness to the member's."""
    neighbour_lift: float
    readers: float
    readers_when_deep: float
    """People start out by popular pages, and go on to particular ones."""
    readers_at_start: float


CAUSES = {
    "steps": Signals._fields[:6],
    "steps_back": ("stepped_back", "steps_back"),
    "pairs": ("pairs", "cosine"),
    "sets": ("set_overlap",),
    "neighbours": ("neighbours", "neighbour_lift"),
    "readers": ("readers", "readers_when_deep", "readers_at_start"),
}


def gather_signals(situation: Situation, wanted: int) -> dict[int, Signals]:
    """The signals of a bounded number of candidates."""
    db, page, basket = situation.db, situation.page, situation.basket
    steps = _steps_from(situation)
    back = dict(
        db.execute(
            "SELECT source, members FROM step_counts WHERE target = ?"
            " ORDER BY members DESC LIMIT ?",
            (page, _STEPS_CONSULTED),
        )
    )
    way_in, trail, depth, lately = _similar_steps(situation)
    overlaps = situation.long_sets.overlaps(basket, page)
    baskets = other_baskets(db, situation.member, basket, page)
    consulted = int(baskets.relevant.sum())
    likeness = baskets.relevant * ((baskets.overlaps / np.sqrt(baskets.sizes)) ** 3 + _STRANGER)
    together = baskets.votes(baskets.relevant)
    liked = baskets.votes(likeness / (likeness.sum() or 1))

    sources = (
        (steps, 30),
        (sorted(trail, key=trail.__getitem__, reverse=True), 8),
        (back, 8),
        (baskets.best(liked), 8 if steps else 30),
        (baskets.best(together), 5),
        (overlaps, 5),
    )
    for pages, few in sources:
        situation.admit(pages, few if wanted <= 5 else max(few, wanted))
    if len(situation.candidates) < wanted:
        situation.admit(_popular(situation), wanted)

    candidates = list(situation.candidates)
    deep = min(len(situation.trail), _DEEP) / _DEEP
    rows = {}
    for other, pairs, share in zip(
        candidates,
        baskets.look_up(together, candidates),
        baskets.look_up(liked, candidates),
        strict=True,
    ):
        readers = situation.candidates[other].readers
        rows[other] = Signals(
            stepped=other in steps,
            steps=log1p(steps.get(other, 0)),
            same_way_in=log1p(way_in[other]),
            same_trail=log1p(trail.get(other, 0)),
            same_depth=log1p(depth[other]),
            lately=log1p(lately[other]),
            stepped_back=other in back,
            steps_back=sqrt(back.get(other, 0) / readers),
            pairs=log1p(pairs) if page else 0,
            cosine=pairs / sqrt(readers * (consulted or 1)) if page else 0,
            set_overlap=overlaps.get(other, 0),
            neighbours=sqrt(share),
            neighbour_lift=log1p(share * consulted / (pairs + 1)),
            readers=log(readers),
            readers_when_deep=log(readers) * deep,
            readers_at_start=0 if page else log(readers),
        )
    return rows


def _steps_from(situation: Situation) -> dict[int, int]:
    """How many members went from this page straight to each other, most first."""
    return dict(
        situation.db.execute(
            "SELECT target, members FROM step_counts WHERE source = ?"
            " ORDER BY members DESC LIMIT ?",
            (situation.page, _STEPS_CONSULTED),
        )
    )


def _similar_steps(
    situation: Situation,
) -> tuple[Counter[int], dict[int, float], Counter[int], defaultdict[int, float]]:
    """Weigh the latest steps from this page by how their trails resemble the member's."""
    way_in, depth = Counter[int](), Counter[int]()
    shared: dict[int, float] = {}
    lately = defaultdict[int, float](float)
    own, own_depth = situation.trail, min(len(situation.trail), _DEEP)
    own_pages = set(own)
    for target, time, stored in situation.db.execute(
        "SELECT target, time, trail FROM steps WHERE source = ? ORDER BY time DESC LIMIT ?",
        (situation.page, _STEPS_CONSULTED),
    ):
        lately[target] += 1 / (1 + abs(situation.now - time) / _MONTH)
        trail = unpack(stored)
        if min(len(trail), _DEEP) == own_depth:
            depth[target] += 1
        if not own_pages.isdisjoint(trail):
            shared[target] = shared.get(target, 0) + len(own_pages.intersection(trail))
            way_in[target] += trail[0] == own[0]
    return way_in, shared, depth, lately


def _popular(situation: Situation) -> list[int]:
    """The most read pages of this site, or of any at browser start."""
    where = "WHERE site = :site" if situation.site else ""
    rows = situation.db.execute(
        f"SELECT id FROM pages {where} ORDER BY readers DESC LIMIT :most",
        {"site": situation.site, "most": _POPULAR_CONSULTED},
    )
    return [page for (page,) in rows]
