"""What the benchmarks share: scratch homes, timed processes, and one table of results."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

TRODDEN = (sys.executable, "-m", "trodden")

# A child's peak memory starts at its parent's, so the parent must be a small process.
_METER = """import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print("", time.perf_counter() - start, usage.ru_maxrss, file=sys.stderr)
sys.exit(bool(status))"""


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    output: bytes


@dataclass
class Bench:
    scale: int = 1
    """Multiplies the size of every simulated input: 1 is usual, 10 is ten times that."""
    data: Path | None = None
    """A real data file to use in place of the simulated one."""

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """An empty folder, with `TRODDEN_HOME` inside it."""
        with tempfile.TemporaryDirectory() as folder:
            os.environ["TRODDEN_HOME"] = f"{folder}/home"
            yield Path(folder)

    def process(self, label: str, command: Sequence[object]) -> Timing:
        """Report the wall time and peak memory of a whole process."""
        words = [sys.executable, "-S", "-c", _METER, *map(str, command)]
        done = subprocess.run(words, capture_output=True)
        if done.returncode:
            sys.exit(f"{label} failed: {done.stderr.decode()[-1000:]}")
        seconds, peak = map(float, done.stderr.split()[-2:])
        megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
        self.report(label, f"{seconds:.2f} s, {megabytes:.0f} MB")
        return Timing(seconds, megabytes, done.stdout)

    def trodden(self, label: str, *arguments: object) -> Timing:
        return self.process(label, [*TRODDEN, *arguments])

    def repeat(self, label: str, action: Callable[[], object], times: int = 20) -> None:
        """Report how long one call takes."""
        seconds = []
        for _ in range(times):
            start = time.perf_counter()
            action()
            seconds.append(time.perf_counter() - start)
        self.latencies(label, seconds)

    def latencies(self, label: str, seconds: Sequence[float]) -> None:
        tail = "p99" if len(seconds) >= 100 else "worst"
        slow = sorted(seconds)[int(0.99 * len(seconds))]
        middle = statistics.median(seconds)
        self.report(label, f"median {1000 * middle:.1f} ms, {tail} {1000 * slow:.1f} ms")

    def report(self, label: str, result: str) -> None:
        print(f"{label:<58} {result}", flush=True)


def main(*areas: Callable[[Bench], None]) -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("data", nargs="?", type=Path, help="a real data file")
    parser.add_argument("--scale", type=int, default=1, help="10 for ten times the usual size")
    arguments = parser.parse_args()
    for run in areas:
        run(Bench(arguments.scale, arguments.data))
