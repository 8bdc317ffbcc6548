"""Derive a site's analysis from its requests, links and settings."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, pairwise
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from trodden.mining.indexing import pair_keys
from trodden.mining.miner import mine
from trodden.mining.results import Pairs
from trodden.mining.sessions import Sessions
from trodden.sites.analysis import traffic
from trodden.sites.analysis.homes import find_homes
from trodden.sites.analysis.records import FORMATS, Record, Rules, Together, View, Way
from trodden.sites.analysis.sessions import find_sessions
from trodden.sites.analysis.stored import Summary
from trodden.sites.logs.requests import begin_requests, load_requests
from trodden.sites.logs.tally import Tally
from trodden.sites.schema import DERIVED
from trodden.sites.settings import SiteSettings
from trodden.sites.store import Numbering, Site
from trodden.sites.workspace import Duck, fetch, put, workspace
from trodden.storage.database import Database

_MAX_KEPT_PAIRS = 3_000_000
_LINKS = """
    CREATE TABLE viewed AS SELECT page AS id, count(*) AS views FROM views GROUP BY page;
    CREATE TABLE listed AS
    SELECT DISTINCT home AS source FROM listed_addresses JOIN homes USING (id);
    CREATE TABLE links AS
    WITH known AS (
        SELECT origin.home AS source, asked.home AS target, true AS listed FROM listed_links
        JOIN homes AS origin ON origin.id = source JOIN homes AS asked ON asked.id = target
        WHERE origin.home != asked.home
        UNION
        SELECT source, target, false FROM ways ANTI JOIN listed USING (source)
        WHERE referred > 0 AND source IN (SELECT id FROM viewed)
    )
    SELECT source, target, listed, coalesce(clicks, 0) AS clicks, coalesce(views, 0) AS views,
        avg(coalesce(clicks, 0)) OVER (PARTITION BY source) AS fair_share
    FROM known LEFT JOIN ways USING (source, target) LEFT JOIN viewed ON id = source
"""
_PAGES = """
    WITH inward AS (
        SELECT target AS id, sum(clicks), round(sum(fair_share), 6), count_if(listed),
            sum(clicks) FILTER (listed), sum(views) FILTER (listed)
        FROM links GROUP BY target
    ), mined AS (SELECT page AS id, count(*) AS sessions FROM arrivals GROUP BY page)
    SELECT coalesce(COLUMNS(*), 0)
    FROM homes LEFT JOIN viewed USING (id) LEFT JOIN mined USING (id) LEFT JOIN inward USING (id)
    ORDER BY id
"""
_TOTALS = """
    SELECT count(*), (SELECT coalesce(sum(clicks), 0) FROM ways), (SELECT count(*) FROM viewed),
        (SELECT count(*) FROM links), (SELECT count(*) FROM listed), min(time), max(time)
    FROM views
"""


def reanalyze(site: Site) -> Summary:
    """After a change of links or settings."""
    with _stored_requests(site) as duck:
        return analyze_requests(site, duck, Numbering(site.db, "addresses"), Tally())


def preview(site: Site, settings: SiteSettings) -> None:
    """Let this connection alone see the site under another period or other thresholds.

    Temporary tables hide the stored ones of the same name.
    """
    if settings != site.settings:
        site.use(settings)
        temporary = DERIVED.replace("CREATE TABLE", "CREATE TEMP TABLE IF NOT EXISTS")
        for statement in temporary.replace("INDEX ", "INDEX IF NOT EXISTS temp.").split(";\n"):
            site.db.execute(statement)
        reanalyze(site)


def stored_sessions(site: Site) -> Sessions[int]:
    """Those that the site's rules are mined from."""
    with _stored_requests(site) as duck:
        return _trace(site, duck, Numbering(site.db, "addresses"), Tally())[0]


@contextmanager
def _stored_requests(site: Site) -> Iterator[Duck]:
    with workspace(site) as (duck, _):
        begin_requests(duck)
        load_requests(site.db, duck)
        duck.execute("DROP TABLE arrivals")
        yield duck


def analyze_requests(site: Site, duck: Duck, addresses: Numbering, tally: Tally) -> Summary:
    """Replace the derived tables, from the table `requests`."""
    db = site.db
    sessions, has_referers = _trace(site, duck, addresses, tally)
    _put_listings(db, duck)
    duck.execute(_LINKS)
    links = np.column_stack(list(fetch(duck, "SELECT source, target FROM links").values()))
    all_pairs = _most_pairs(sessions, site.settings.min_support) <= _MAX_KEPT_PAIRS
    mined = mine(sessions, site.settings, links=links, rare_pairs=all_pairs)

    for table in ("summary", "pages", "records", "dead_ends"):
        db.execute(f"DELETE FROM {table}")
    for table, query in (("pages", _PAGES), ("dead_ends", traffic.DEAD_ENDS)):
        places = ", ".join("?" * len(duck.execute(query).description))
        db.executemany(f"INSERT INTO {table} VALUES ({places})", duck.fetchall())
    _store(db, Together, _together(mined.pairs, links[:0] if all_pairs else links))
    _store_records(db, duck, mined.pairs)
    summary = Summary(*duck.execute(_TOTALS).fetchall()[0])
    summary.sessions, summary.notice = mined.sessions, mined.notice
    summary.has_referers, summary.has_all_pairs = has_referers, all_pairs
    db.execute("INSERT INTO summary VALUES (?)", [msgspec.json.encode(summary).decode()])
    return summary


def _trace(
    site: Site, duck: Duck, addresses: Numbering, tally: Tally
) -> tuple[Sessions[int], bool]:
    has_referers = find_sessions(site, duck, addresses, tally)
    homes = find_homes(site, duck, addresses)
    addresses.save()
    traffic.count_traffic(duck, homes)
    return traffic.sessions_to_mine(duck, max(homes, default=0)), has_referers


def _most_pairs(sessions: Sessions[int], min_support: int) -> int:
    """A bound on how many pairs of frequent pages share a session."""
    frequent = int((np.bincount(sessions.pages) >= min_support).sum())
    lengths = np.diff(sessions.offsets)
    return min(frequent**2, int((lengths * (lengths - 1)).sum())) // 2


def _put_listings(db: Database, duck: Duck) -> None:
    def numbers(query: str) -> NDArray[np.int32]:
        return np.fromiter(chain.from_iterable(db.execute(query)), np.int32)

    links = numbers("SELECT source, target FROM links")
    put(duck, "listed_links", source=links[::2], target=links[1::2])
    listed = numbers("SELECT address FROM listings WHERE first_listed IS NOT NULL")
    put(duck, "listed_addresses", id=listed)


def _together(pairs: Pairs, links: NDArray[np.int32]) -> list[NDArray[np.int32]]:
    """The pairs' counts, with a 0 for each of `links` whose pages share no session."""
    more = (*links.T, np.zeros(len(links), np.int32))
    source, target, count = map(np.concatenate, zip(pairs[:3], more, strict=True))
    _, first = np.unique(pair_keys(source, target), return_index=True)
    return [source[first], target[first], count[first]]


def _store_records(db: Database, duck: Duck, pairs: Pairs) -> None:
    ruled = pairs.positive_count + pairs.negative_count > 0
    _store(db, Rules, [column[ruled] for column in (pairs.source, pairs.target, *pairs[3:])])
    ways = f"SELECT source, {', '.join(Way._fields)} FROM ways ORDER BY source, target"
    _store(db, Way, list(fetch(duck, ways).values()))
    views = "SELECT page, time::UINTEGER FROM views ORDER BY ALL"
    _store(db, View, list(fetch(duck, views).values()))


def _store(db: Database, kind: type[Record], columns: Sequence[NDArray[Any]]) -> None:
    """The first column is the page, by which the rows are sorted; the others are `kind`'s."""
    pages: NDArray[np.integer] = columns[0]
    layout = np.dtype([(f"f{n}", f"<{code}") for n, code in enumerate(FORMATS[kind])])
    packed = np.rec.fromarrays(list(columns[1:]), dtype=layout).view(np.ndarray)
    bounds = [*np.flatnonzero(np.diff(pages, prepend=-1)).tolist(), len(pages)]
    rows = ((int(pages[a]), kind.__name__, packed[a:b].tobytes()) for a, b in pairwise(bounds))
    db.executemany("INSERT INTO records VALUES (?, ?, ?)", rows)
