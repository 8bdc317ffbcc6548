"""A person's history: each command and message, at 100,000 simulated visits times the scale."""

import itertools
import json
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.harness import TRODDEN, Bench, main
from trodden.framing import read_frames, write_message

VISITS = 100_000
LIVE_VISITS = 2000
YEARS = 4
WORDS = [f"{a}{b}{c}" for a, b, c in itertools.product("bdfgklmnprst", "aeiou", range(300))]


class Host:
    def __init__(self) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([*TRODDEN, "host"], stdin=pipe, stdout=pipe)

    def ask(self, message_type: str, **fields: Any) -> dict[str, Any]:
        requests: Any = self.process.stdin
        replies: Any = self.process.stdout
        write_message(requests, {"id": 1, "type": message_type, **fields})
        for frame in read_frames(replies):
            reply: dict[str, Any] = json.loads(frame if isinstance(frame, bytes) else b"")
            if "progress" not in reply and not reply.get("more"):
                return reply if reply["ok"] else sys.exit(str(reply))
        sys.exit("the host exited")

    def megabytes(self) -> float:
        """The most memory that it has held (Linux)."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) / 1024

    def close(self) -> None:
        self.process.communicate()


def simulate(count: int, start: float, seconds: float, seed: int) -> Iterator[dict[str, Any]]:
    """Sessions of 2 to 300 views over a long tail of sites; two views in five are of a new page."""
    dice, when, parent, left, site = random.Random(seed), start, None, 0, 0
    for _ in range(count):
        if not left:
            left, parent = min(300, 2 + int(dice.expovariate(1 / 45))), None
            when += max(1900, left * (seconds / count - 20))
        if parent is None or dice.random() < 0.2:
            site = int(dice.paretovariate(0.35)) % 20_000
        page = dice.getrandbits(40) if dice.random() < 0.4 else int(dice.paretovariate(0.6))
        url = (
            f"https://www.site{site}.example/{WORDS[page % 7]}/articles/{page}-{WORDS[page % 999]}"
        )
        title = " ".join(WORDS[(page + site) * n % (40 * n**3)] for n in range(1, 8))
        yield {"url": url, "title": title, "time": when, "from": parent}
        when, parent, left = when + dice.uniform(2, 38), url, left - 1


def run(bench: Bench) -> None:
    count = VISITS * bench.scale
    with bench.scratch() as folder:
        path, span = folder / "visits.jsonl", YEARS * 365 * 86400
        with path.open("w") as file:
            for visit in simulate(count, time.time() - 1.3 * span, span, seed=1):
                file.write(json.dumps(visit) + "\n")
        bench.trodden(f"import, {count:,} visits", "import", path)
        size = sum(file.stat().st_size for file in (folder / "home").iterdir())
        bench.report("history on disk", f"{size / 1e6:.0f} MB")
        _starting(bench)
        _messages(bench, visit["time"] + 3600)
        bench.trodden("import again", "import", path)
        for command in (
            "--help",
            "export",
            "search ba7",
            "suggest",
            "evaluate",
            "repair",
            "pause",
            "resume",
        ):
            bench.trodden(command, *command.split())
        bench.trodden("forget a site", "forget", "site3.example", "--yes")
        patterns = (f"ads{n}.example" + (f"/{WORDS[n % 999]}/*" * (n % 2)) for n in range(100_000))
        (folder / "patterns").write_text("\n".join(patterns))
        bench.trodden("exclude 100,000 patterns", "exclude", "--from", folder / "patterns")
        host = Host()
        _visits(bench, host, visit["time"] + 30 * 86400, ", 100,000 patterns")
        host.close()


def _starting(bench: Bench) -> None:
    def first(message_type: str, **fields: Any) -> float:
        start, host = time.perf_counter(), Host()
        host.ask(message_type, **fields)
        seconds = time.perf_counter() - start
        host.close()
        return seconds

    def bare() -> float:
        start = time.perf_counter()
        subprocess.run([sys.executable, "-c", "import asyncio"], check=True)
        return time.perf_counter() - start

    python = min(bare() for _ in range(7))
    seconds = min(first("visit", url="https://www.site1.example/") for _ in range(7))
    bench.report(
        "host: first visit answered", f"{seconds:.2f} s, {seconds / python:.1f}x bare Python"
    )


def _visits(bench: Bench, host: Host, start: float, note: str) -> str:
    seconds, urls = [], []
    for visit in simulate(LIVE_VISITS, start, 10 * 86400, seed=2):
        urls.append(visit["url"])
        began = time.perf_counter()
        host.ask("visit", tab=1, open=urls[-20:], **visit)
        seconds.append(time.perf_counter() - began)
    bench.latencies(f"host: visit{note}", seconds[1:])
    bench.report(f"host: memory{note}", f"{host.megabytes():.0f} MB")
    return str(max(set(urls), key=urls.count))


def _messages(bench: Bench, start: float) -> None:
    host = Host()
    busiest = _visits(bench, host, start, "")
    links = [visit["url"] for visit in simulate(2000, 0, 0, seed=3)]
    messages: dict[str, dict[str, Any]] = {
        "status": {"url": busiest},
        "suggest": {"url": busiest},
        "resume": {},
        "analyze, 2,000 links on the busiest page": {"url": busiest, "links": links},
        "search, a common word": {"text": "ba7"},
        "search, no match": {"text": "nowhere"},
        "routines": {},
        "paths": {"url": busiest},
        "exclude": {"pattern": "unvisited.example"},
    }
    for label, fields in messages.items():
        bench.repeat(
            f"host: {label}", partial(host.ask, label.partition(",")[0], **fields), times=5
        )
    pages = iter(links)
    bench.repeat("host: forget a page", lambda: host.ask("forget", url=next(pages)), times=3)
    bench.report("host: memory after all these", f"{host.megabytes():.0f} MB")
    host.close()


if __name__ == "__main__":
    main(run)
