"""`trodden mine` on simulated sessions of several shapes, or on a file of real ones."""

from pathlib import Path

import numpy as np

from benchmarks.harness import Bench, main
from trodden.mining.miner import warm

# Sessions, their mean length, distinct pages, and how steeply popularity falls with rank.
_SHAPES = {
    "a small site": (300, 4, 100, 1.0),
    "a large site": (300_000, 4, 100_000, 0.9),
    "a personal history": (2_000, 50, 40_000, 0.9),
}


def run(bench: Bench) -> None:
    warm()
    with bench.scratch() as scratch:
        inputs = {bench.data.name: bench.data} if bench.data else _simulated(scratch, bench.scale)
        for label, path in inputs.items():
            bench.trodden(f"mine {label}", "mine", path, "--output", scratch / "scores.csv")


def _simulated(folder: Path, scale: int) -> dict[str, Path]:
    random, inputs = np.random.default_rng(0), {}
    for name, (sessions, length, pages, slope) in _SHAPES.items():
        lengths = np.minimum(1 + random.geometric(1 / (length - 1), sessions * scale), 200)
        popularity = np.arange(1, pages * scale + 1) ** -slope
        views = random.choice(len(popularity), lengths.sum(), p=popularity / popularity.sum())
        path = inputs[f"{name}, {len(lengths):,} sessions"] = folder / name
        with path.open("w") as file:
            for end, size in zip(np.cumsum(lengths), lengths, strict=True):
                print(*views[end - size : end].tolist(), file=file)
    return inputs


if __name__ == "__main__":
    main(run)
