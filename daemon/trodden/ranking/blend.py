"""A log-linear blend of signals, with an optional hidden layer for how they interact.

score = weights . row + sum(unit.gain * max(0, unit.bias + unit.weights . row))

It is plain Python, because the host cannot afford NumPy. `scripts/fitting.py` fits the weights.
"""

import heapq
import math
from collections.abc import Collection, Mapping, Sequence
from operator import mul
from pathlib import Path
from typing import TypeVar

import msgspec

SHORTLIST = 20
"""The hidden layer is dear, so it only reorders this many of the best by the linear part."""

K = TypeVar("K")
Row = Sequence[float]
"""One candidate's signals, in the order of `Blend.signals`. Zero means no evidence."""


class Unit(msgspec.Struct, frozen=True):
    weights: tuple[float, ...]
    bias: float
    gain: float


class Blend(msgspec.Struct, frozen=True, omit_defaults=True):
    signals: tuple[str, ...]
    weights: tuple[float, ...]
    bias: float = 0.0
    hidden: tuple[Unit, ...] = ()

    @classmethod
    def load(cls, path: Path, signals: Sequence[str]) -> "Blend":
        blend = msgspec.json.decode(path.read_bytes(), type=cls)
        if blend.signals != tuple(signals):
            raise ValueError(f"{path} was fitted for other signals; fit it again")
        return blend

    def score(self, row: Row) -> float:
        score = self._linear(row)
        for unit in self.hidden:
            if (activation := sum(map(mul, unit.weights, row), unit.bias)) > 0:
                score += unit.gain * activation
        return score

    def rank(self, rows: Mapping[K, Row]) -> dict[K, float]:
        """The best candidates with their scores, best first."""
        best = heapq.nlargest(SHORTLIST, rows, key=lambda key: self._linear(rows[key]))
        scores = {key: self.score(rows[key]) for key in best}
        return dict(sorted(scores.items(), key=lambda item: -item[1]))

    def chance(self, row: Row) -> float:
        """For a blend fitted to a yes or no: the probability of yes."""
        return (1 + math.tanh(self.score(row) / 2)) / 2

    def main_cause(self, row: Row, causes: Mapping[K, Collection[str]]) -> K:
        """The group of signals without which the score would fall furthest."""

        def score_without(cause: K) -> float:
            pairs = zip(self.signals, row, strict=True)
            return self.score([0 if name in causes[cause] else value for name, value in pairs])

        return min(causes, key=score_without)

    def _linear(self, row: Row) -> float:
        return sum(map(mul, self.weights, row), self.bias)


def shares(scores: Mapping[K, float]) -> dict[K, float]:
    """Scores as each candidate's probability of being the one that is chosen."""
    best = max(scores.values(), default=0)
    odds = {key: math.exp(score - best) for key, score in scores.items()}
    total = sum(odds.values())
    return {key: value / total for key, value in odds.items()}
