"""Import logs into a site, all of them or nothing."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import duckdb

from trodden.errors import TroddenError
from trodden.progress import Advance, quietly
from trodden.sites.analysis.rebuild import analyze_requests
from trodden.sites.analysis.stored import Summary
from trodden.sites.logs import requests
from trodden.sites.logs.chunks import Spool
from trodden.sites.logs.directives import read_directive
from trodden.sites.logs.files import LogFile, find_logs, read_blocks
from trodden.sites.logs.meanings import Meanings
from trodden.sites.logs.reading import Reader
from trodden.sites.logs.requests import Kind
from trodden.sites.logs.sorting import Reading
from trodden.sites.logs.tally import Tally
from trodden.sites.logs.templates import layout_of
from trodden.sites.store import Site, changing_site
from trodden.sites.workspace import THREADS, Duck, workspace

_READING_SHARE = 0.7
_HOPELESS_LINES = 100_000
_PROXY_SHARE = 0.9
_ENOUGH_TO_TELL = 5


def import_logs(
    address: str,
    paths: Sequence[Path],
    *,
    log_format: str | None = None,
    time_zone: str = "UTC",
    advance: Advance = quietly,
) -> Tally:
    """Add files, folders or `-` to a site, and leave it analyzed.

    `time_zone` is that of times which are logged without an offset.
    """
    layout = layout_of(read_directive(log_format)) if log_format else None
    logs = find_logs(paths)
    with changing_site(address) as site, workspace(site) as (duck, folder):
        _use_time_zone(duck, time_zone)
        requests.begin_requests(duck)
        meanings = Meanings(site)
        reader = Reader(duck, meanings, site.key, layout)
        with closing(_readings(logs, reader, folder, advance)) as readings:
            tally = _gather(site, duck, logs, readings)
        meanings.save()
        tally.warnings += _proxy_warning(duck)
        requests.merge_arrivals(site.db, duck)
        _withdraw_duplicates(duck, tally)
        advance(_READING_SHARE, 1)
        summary = analyze_requests(site, duck, meanings.addresses, tally)
        tally.warnings += _warnings(site, tally, summary)
    return tally


def _use_time_zone(duck: Duck, name: str) -> None:
    try:
        duck.execute("SET GLOBAL TimeZone = ?", [name])
    except duckdb.Error as error:
        raise TroddenError(f"{name!r} is not a time zone, such as Europe/Berlin.") from error


def _gather(
    site: Site, duck: Duck, logs: list[LogFile], readings: Iterable[tuple[int, Reading]]
) -> Tally:
    tallies = [Tally() for _ in logs]
    asset_clients = []
    for number, reading in readings:
        tally = tallies[number]
        tally.add(reading.tally)
        if logs[number].named and not tally.readable and tally.lines > _HOPELESS_LINES:
            raise _unreadable(logs[number], tally)
        asset_clients += reading.asset_clients
        for batch in reading.requests:
            requests.add_arrivals(duck, batch, number)
    requests.add_asset_clients(site.db, asset_clients)

    total = Tally()
    nothing_read = not any(tally.readable for tally in tallies)
    for log, tally in zip(logs, tallies, strict=True):
        if tally.skipped["malformed"] and not tally.readable:
            if log.named or nothing_read:
                raise _unreadable(log, tally)
            total.warnings.append(f"{log.name} is not an access log.")
        total.add(tally)
    if nothing_read:
        raise TroddenError("There is no request in what was given. Nothing was imported.")
    return total


def _readings(
    logs: list[LogFile], reader: Reader, folder: Path, advance: Advance
) -> Generator[tuple[int, Reading]]:
    """Each chunk's file and reading, in order, with only a few chunks under way at once."""
    spool = Spool(folder, THREADS + 1)
    sizes = [log.path.stat().st_size if log.path else 0 for log in logs]
    total = sum(sizes) / _READING_SHARE or None
    done = 0
    pending: deque[tuple[int, Future[Reading]]] = deque()
    with ThreadPoolExecutor(THREADS) as pool:
        for number, log in enumerate(logs):
            for chunk in spool.chunks(read_blocks(log)):
                pending.append((number, pool.submit(reader.read, chunk)))
                if len(pending) > THREADS:
                    earliest, reading = pending.popleft()
                    yield earliest, reading.result()
                advance(done + chunk.position, total)
            done += sizes[number]
        yield from ((number, reading.result()) for number, reading in pending)


def _unreadable(log: LogFile, tally: Tally) -> TroddenError:
    return TroddenError(
        f"No line of {log.name} can be read, such as {tally.samples.get('malformed', '')!r}. "
        "Give the server's own LogFormat or log_format with --log-format. Nothing was imported."
    )


def _withdraw_duplicates(duck: Duck, tally: Tally) -> None:
    views = f"SELECT count(*) FROM requests WHERE new AND kind = {Kind.VIEW}"
    ((new,),) = duck.execute(views).fetchall()
    tally.withdraw("duplicate", tally.views - new)


def _proxy_warning(duck: Duck) -> list[str]:
    ((most, total),) = duck.execute(
        "SELECT max(n), sum(n) FROM (SELECT count(*) AS n FROM arrivals GROUP BY client)"
    ).fetchall()
    if not total or total < _ENOUGH_TO_TELL or most < _PROXY_SHARE * total:
        return []
    return [
        "Nearly all requests come from one address. If that is a proxy, visitors cannot be told "
        "apart: have the server log X-Forwarded-For as a last quoted field."
    ]


def _warnings(site: Site, tally: Tally, summary: Summary) -> Iterator[str]:
    if not tally.views and not tally.skipped["duplicate"]:
        yield "These logs hold no page view by a person."
    if tally.skipped["other_site"] > tally.views + tally.skipped["duplicate"]:
        yield (
            f"Most requests are for other hosts. If one of them is {site.name} too, run "
            f"`trodden site settings {site.name} aliases=HOST` and import again."
        )
    if summary.views and not summary.has_referers:
        yield (
            f"No referer says which page of {site.name} a click came from, so a step from one page "
            "to the next counts as a click only along a link that `trodden site crawl` has found."
        )
    if summary.views and summary.notice:
        yield summary.notice
