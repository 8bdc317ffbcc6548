"""Fit the weights of a `Blend`: to choices among candidates, or to a yes or no."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from trodden.ranking.blend import SHORTLIST, Blend, Row, Unit

Floats = NDArray[np.float32]
Slope = Callable[[Floats], Floats]
"""Gives the gradient of the loss with respect to each row's score."""


class Choice(NamedTuple):
    rows: Sequence[Row] | Floats
    """The signals of every candidate."""
    chosen: int


def fit_choices(
    signals: Sequence[str], choices: Sequence[Choice], hidden: int = 0, decay: float = 1e-3
) -> Blend:
    """Maximise the softmax likelihood: linear on all candidates, then hidden on the shortlist."""
    rows, slope = _softmax_problem(choices)
    blend = Blend(tuple(signals), *_fit_linear(rows, slope, decay))
    if not hidden:
        return blend
    weights = np.array(blend.weights, np.float32)
    rows, slope = _softmax_problem(list(_shortlisted(choices, weights)))
    units = _fit_hidden(rows, rows @ weights, slope, hidden, decay)
    return Blend(blend.signals, blend.weights, hidden=units)


def fit_chance(
    signals: Sequence[str], rows: Sequence[Row], outcomes: Sequence[bool], decay: float = 1e-4
) -> Blend:
    """Logistic regression."""
    wanted = np.array(outcomes, np.float32)

    def slope(scores: Floats) -> Floats:
        return np.asarray(((1 + np.tanh(scores / 2)) / 2 - wanted) / len(wanted), np.float32)

    return Blend(tuple(signals), *_fit_linear(np.array(rows, np.float32), slope, decay))


def save(blend: Blend, path: Path) -> None:
    path.write_bytes(msgspec.json.format(msgspec.json.encode(blend), indent=0) + b"\n")


def _softmax_problem(choices: Sequence[Choice]) -> tuple[Floats, Slope]:
    sizes = np.array([len(choice.rows) for choice in choices])
    starts = np.cumsum(sizes) - sizes
    chosen = starts + [choice.chosen for choice in choices]

    def slope(scores: Floats) -> Floats:
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
        gradient = odds / np.repeat(np.add.reduceat(odds, starts), sizes)
        gradient[chosen] -= 1
        return np.asarray(gradient / len(choices), np.float32)

    return np.concatenate([np.asarray(choice.rows, np.float32) for choice in choices]), slope


def _shortlisted(choices: Sequence[Choice], weights: Floats) -> Iterator[Choice]:
    for rows, chosen in choices:
        table = np.asarray(rows, np.float32)
        best = np.argsort(-(table @ weights))[:SHORTLIST].tolist()
        if chosen in best:
            yield Choice(table[best], best.index(chosen))


def _fit_linear(rows: Floats, slope: Slope, decay: float) -> tuple[tuple[float, ...], float]:
    standard, mean, spread = _standardized(rows)
    weights, bias = np.zeros(rows.shape[1], np.float32), np.zeros(1, np.float32)

    def gradients() -> list[Floats]:
        errors = slope(standard @ weights + bias)
        return [errors @ standard + decay * weights, errors.sum(keepdims=True)]

    _descend([weights, bias], gradients, rate=0.1)
    return _rounded(weights / spread), round(float(bias[0] - weights @ (mean / spread)), 4)


def _fit_hidden(
    rows: Floats, linear: Floats, slope: Slope, count: int, decay: float
) -> tuple[Unit, ...]:
    standard, mean, spread = _standardized(rows)
    random = np.random.default_rng(0)
    weights = random.normal(0, 0.1, (rows.shape[1], count)).astype(np.float32)
    biases, gains = np.zeros(count, np.float32), random.normal(0, 0.1, count).astype(np.float32)

    def gradients() -> list[Floats]:
        active = np.maximum(standard @ weights + biases, 0)
        errors = slope(np.asarray(linear + active @ gains, np.float32))
        back = (active > 0) * gains * errors[:, None]
        penalty = 10 * decay
        return [
            standard.T @ back + penalty * weights,
            back.sum(0),
            errors @ active + penalty * gains,
        ]

    _descend([weights, biases, gains], gradients, rate=0.03)
    return tuple(
        Unit(
            _rounded(column / spread), *_rounded(np.array([bias - column @ (mean / spread), gain]))
        )
        for column, bias, gain in zip(weights.T, biases, gains, strict=True)
        if abs(gain) > 0.01
    )


def _descend(
    parameters: list[Floats], gradients: Callable[[], list[Floats]], rate: float, steps: int = 300
) -> None:
    """Adam on the whole batch, in place, with a rate that falls to zero."""
    moments = [(np.zeros_like(value), np.zeros_like(value)) for value in parameters]
    for step in range(1, steps + 1):
        size = rate * (1 - step / steps) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        for value, gradient, (mean, square) in zip(parameters, gradients(), moments, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            value -= size * mean / (np.sqrt(square) + 1e-6)


def _standardized(rows: Floats) -> tuple[Floats, Floats, Floats]:
    mean = rows.mean(0, dtype=np.float64).astype(np.float32)
    spread = rows.std(0, dtype=np.float64).astype(np.float32)
    spread[spread == 0] = 1
    return (rows - mean) / spread, mean, spread


def _rounded(values: Floats) -> tuple[float, ...]:
    return tuple(round(float(value), 4) for value in values)
