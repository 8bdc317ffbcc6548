"""A site owner's commands and messages, on a simulated site or on a real combined-format log."""

import random
import re
import shutil
import time
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, islice
from pathlib import Path

from benchmarks.harness import Bench, main
from trodden.sites import overlay

SITE = "https://simulated.test"
LINES = 3_000_000
PAGES = 5000
LINKS_A_PAGE = 40
BROWSER = "Mozilla/5.0 (X11; Linux x86_64; rv:{0}.0) Gecko/20100101 Firefox/{0}.0"
ROBOT = "Mozilla/5.0 (compatible; SimulatedBot/1.0)"
START = 1767225600


def run(bench: Bench) -> None:
    with bench.scratch() as folder:
        log, table = bench.data or folder / "access.log", folder / "links.tsv"
        site = _site_in(log) if bench.data else SITE
        if not bench.data:
            links = _simulated_links(PAGES * bench.scale)
            rows = (f"/page/{a}\t/page/{b}\n" for a, targets in enumerate(links) for b in targets)
            table.write_text("".join(rows))
            with log.open("w") as file:
                file.writelines(islice(_simulated_log(links), LINES * bench.scale))

        ours = bench.trodden("site import", "site", "import", site, log)
        if goaccess := shutil.which("goaccess"):
            options = ("--log-format=COMBINED", "--no-progress", "-o", folder / "goaccess.json")
            theirs = bench.process("GoAccess on the same log", [goaccess, log, *options])
            bench.report("site import beside GoAccess", f"{theirs.seconds / ours.seconds:.1f}x")
        bench.trodden("site import, all duplicates", "site", "import", site, log)
        if not bench.data:
            bench.trodden("site crawl --from a table", "site", "crawl", site, "--from", table)
        bench.trodden("site links", "site", "links", site, "--format", "csv")
        bench.trodden("site suggest", "site", "suggest", site)
        bench.trodden("site report", "site", "report", site, "--output", folder / "report.html")
        bench.trodden("site validate", "site", "validate", site)

        page, anchors = f"{site}/page/0", [f"{site}/page/{n}" for n in range(2000)]
        bench.repeat(
            "analyze for visitors, 2,000 links",
            lambda: overlay.analyze(page, anchors, "combined", time.time()),
        )
        bench.repeat("what visitors read next", lambda: overlay.read_next(page))


def _site_in(log: Path) -> str:
    """The origin that the log's referers name most."""
    with log.open(errors="replace") as lines:
        origins = re.findall(r'"(https?://[^/"]+)', "".join(islice(lines, 10_000)))
    return str(Counter(origins).most_common(1)[0][0])


def _simulated_links(pages: int) -> list[list[int]]:
    """Low numbers are linked to more often."""
    pick = random.Random(1)
    return [[int(pages ** pick.random()) - 1 for _ in range(LINKS_A_PAGE)] for _ in range(pages)]


def _simulated_log(links: list[list[int]]) -> Iterator[str]:
    """People favor a page's first links, and load its assets. One visit in five is a robot's."""
    pick = random.Random(2)
    favor = list(accumulate(1 / place**1.5 for place in range(1, LINKS_A_PAGE + 1)))
    now = START
    while True:
        now += pick.randrange(10)
        client = ".".join(str(pick.randrange(256)) for _ in range(4))
        agent = ROBOT if pick.random() < 0.2 else BROWSER.format(pick.randrange(100, 145))
        page, referer = int(len(links) ** pick.random()) - 1, "https://search.test/"
        for step in range(1 + int(pick.expovariate(0.4))):
            when = time.strftime("%d/%b/%Y:%H:%M:%S +0000", time.gmtime(now + 30 * step))
            here = f"/page/{page}"
            assets = [f"/media/{page}-{n}.webp" for n in range(pick.randrange(6))]
            for path, source in [(here, referer), *((asset, SITE + here) for asset in assets)]:
                request = f'"GET {path} HTTP/2.0" 200 {pick.randrange(500, 90_000)}'
                yield f'{client} - - [{when}] {request} "{source}" "{agent}"\n'
            (page,), referer = pick.choices(links[page], cum_weights=favor), SITE + here


if __name__ == "__main__":
    main(run)
