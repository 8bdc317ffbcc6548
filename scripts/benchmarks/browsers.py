"""Reading browsers' history files. A data file is a history database of any browser."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

from benchmarks.harness import Bench, main
from trodden.browsers.sources import open_source

_VISITS = 500_000

# A visit every minute to one page in five; most follow a link, and one in ten is a redirect.
_NUMBERS = """
    CREATE TEMP TABLE numbers AS WITH RECURSIVE counter(n) AS
        (SELECT 1 UNION ALL SELECT n + 1 FROM counter WHERE n < {visits})
    SELECT n, 1 + n * n * 7919 % 1000003 % ({visits} / 5) AS page, 1400000000 + 60 * n AS time,
        iif(n % 7, n - 1, 0) AS source FROM counter;
    CREATE TEMP VIEW pages AS
    SELECT n, printf('https://site%d.example/articles/%d/a-fairly-long-address', n % 3000, n),
        printf('The title of article %d, of a usual length', n), 0
    FROM numbers WHERE n <= {visits} / 5;"""
_SIMULATED = {
    "Chromium": """
        CREATE TABLE urls (id INTEGER PRIMARY KEY, url TEXT, title TEXT, hidden INTEGER);
        CREATE TABLE visits (id INTEGER PRIMARY KEY, url INTEGER, visit_time INTEGER,
            from_visit INTEGER, transition INTEGER, opener_visit, external_referrer_url);
        CREATE TABLE context_annotations (visit_id INTEGER PRIMARY KEY, response_code INTEGER);
        INSERT INTO urls SELECT * FROM pages;
        INSERT INTO visits SELECT n, page, (time + 11644473600) * 1000000, source,
            CASE n % 10 WHEN 1 THEN 0x10000000 WHEN 2 THEN 0xA0000000 ELSE 0x30000000 END, 0, ''
        FROM numbers;
        INSERT INTO context_annotations SELECT n, 200 FROM numbers;
        CREATE INDEX visits_time_index ON visits (visit_time);
        CREATE INDEX urls_url_index ON urls (url);""",
    "Firefox": """
        CREATE TABLE moz_places
            (id INTEGER PRIMARY KEY, url TEXT, title TEXT, hidden INTEGER, frecency INTEGER);
        CREATE TABLE moz_historyvisits (id INTEGER PRIMARY KEY, place_id INTEGER,
            visit_date INTEGER, from_visit INTEGER, visit_type INTEGER);
        INSERT INTO moz_places SELECT *, 100 FROM pages;
        INSERT INTO moz_historyvisits
        SELECT n, page, time * 1000000, source, iif(n % 10 = 2, 6, 1) FROM numbers;
        CREATE INDEX moz_historyvisits_dateindex ON moz_historyvisits (visit_date);""",
}


def run(bench: Bench) -> None:
    if bench.data:
        _read(bench, bench.data)
        return
    for browser, script in _SIMULATED.items():
        with bench.scratch() as folder:
            with closing(sqlite3.connect(folder / browser)) as db:
                db.executescript(_NUMBERS.format(visits=_VISITS * bench.scale) + script)
            _read(bench, folder / browser)


def _read(bench: Bench, path: Path) -> None:
    start, processor = time.perf_counter(), time.process_time()
    with open_source(path) as source:
        label = f"read {source.total:,} visits of {path.name}"
        visits = source.visits()
        next(visits, None)
        first = time.perf_counter() - start
        for _ in visits:
            pass
    whole, busy = time.perf_counter() - start, time.process_time() - processor
    bench.report(label, f"{whole:.2f} s ({busy:.2f} s of CPU), the first after {first:.2f} s")


if __name__ == "__main__":
    main(run)
