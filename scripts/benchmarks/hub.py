"""Load on a hub over loopback, by simulated members. Every run is bounded in requests."""

import asyncio
import random
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from benchmarks.harness import TRODDEN, Bench, main
from trodden.hub import accounts
from trodden.hub.messages import MAX_BATCH, Batch, Erasure, Joining, Reading, fingerprint
from trodden.hub.schema import hub_path, open_hub
from trodden.mining.miner import warm
from trodden.team.client import HubError, ask

_AT_ONCE = 200
_VISITS_EACH = 50
_HEAVY_READERS = 50
_PAGES_EACH = 2_000
_ASKED = 300


class _Hub:
    def __init__(self) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self._port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self._port}"
        with closing(open_hub()) as db:
            self._invitation = accounts.invite(db, uses=10**6)
        self.start()

    def start(self) -> None:
        command = [*TRODDEN, "hub", "serve", "--port", str(self._port)]
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        while self.process.poll() is None:
            with suppress(ConnectionError), socket.create_connection(("127.0.0.1", self._port)):
                return
            time.sleep(0.02)
        sys.exit("the hub did not start")

    async def join(self, members: int) -> list[str]:
        joining = Joining(self._invitation)
        return [str((await ask(self.url, None, "ini", joining)).token) for _ in range(members)]


def run(bench: Bench) -> None:
    warm()
    for load in (_crowd_and_a_crash, _long_histories):
        with bench.scratch(), _running() as hub:
            asyncio.run(load(bench, hub))


@contextmanager
def _running() -> Iterator[_Hub]:
    hub = _Hub()
    try:
        yield hub
    finally:
        hub.process.terminate()
        hub.process.wait()


async def _crowd_and_a_crash(bench: Bench, hub: _Hub) -> None:
    """Members send without a pause. One that gets no answer goes on to its next page."""
    tokens = await hub.join(_AT_ONCE)
    answered: list[tuple[int, str]] = []
    seconds: list[float] = []
    halfway, restarted = asyncio.Event(), asyncio.Event()

    async def browse(member: int, token: str) -> None:
        for visit in _trail(member, _VISITS_EACH, pages=500):
            began = time.perf_counter()
            try:
                await ask(hub.url, token, "put", visit)
            except HubError:
                halfway.set()
                await restarted.wait()
                continue
            seconds.append(time.perf_counter() - began)
            answered.append((member, visit.url))
            if len(answered) >= _AT_ONCE * _VISITS_EACH // 2:
                halfway.set()

    began = time.perf_counter()
    browsing = asyncio.gather(*(browse(*each) for each in enumerate(tokens, 1)))
    await halfway.wait()
    hub.process.kill()
    hub.process.wait()
    await asyncio.to_thread(hub.start)
    restarted.set()
    await browsing
    rate = len(answered) / (time.perf_counter() - began)
    with closing(open_hub()) as db:
        stored = set(db.execute("SELECT member, url FROM readings JOIN pages ON id = page"))
    lost = len(set(answered) - stored)
    label = f"hub, {_AT_ONCE} members at once"
    bench.report(
        f"{label}, killed halfway", f"{len(answered):,} answered, {lost} lost, {rate:.0f}/s"
    )
    bench.latencies(f"{label}: put, with its wait in line", seconds)
    if lost:
        sys.exit("the hub lost visits that it had answered")


async def _long_histories(bench: Bench, hub: _Hub) -> None:
    tokens, each = await hub.join(_HEAVY_READERS), _PAGES_EACH * bench.scale
    label, pages = f"hub, {len(tokens)} members with {each:,} pages each", each * 3 // 2
    began = time.perf_counter()
    for member, token in enumerate(tokens):
        visits = _trail(member, each, pages)
        for start in range(0, each, MAX_BATCH):
            await ask(hub.url, token, "batch", Batch(visits[start : start + MAX_BATCH]))
    rate = len(tokens) * each / (time.perf_counter() - began)
    bench.report(label, f"{rate:,.0f} visits/s, {hub_path().stat().st_size / 2**20:.0f} MB on disk")

    asked = _trail(-1, _ASKED, pages)
    bodies: dict[str, list[object]] = {
        "put": [*asked],
        "put?method=surflen": [*asked],
        "get": [None] * _ASKED,
        "erase": [Erasure([fingerprint(asked[0].url)])],
        "leave": [{}],
    }
    for request, sent in bodies.items():
        seconds = []
        for number, body in enumerate(sent):
            began = time.perf_counter()
            await ask(hub.url, tokens[number % len(tokens)], request, body)
            seconds.append(time.perf_counter() - began)
        bench.latencies(f"  {request}", seconds)


def _trail(seed: int, length: int, pages: int) -> list[Reading]:
    """Different pages, taken mostly in the site's own order, so that members' steps coincide."""
    draw = random.Random(seed)
    first = draw.randrange(pages)
    chosen = sorted(draw.sample(range(pages), length), key=lambda page: (page - first) % pages)
    urls = [f"https://wiki.example/pages/{page}" for page in chosen]
    start = time.time() - 20 * length
    return [
        Reading(url, start + 20 * step, f"Page {chosen[step]}", urls[step - 1] if step else None)
        for step, url in enumerate(urls)
    ]


if __name__ == "__main__":
    main(run)
