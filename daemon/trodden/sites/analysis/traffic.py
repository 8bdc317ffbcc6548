"""What people did between pages: views, clicks, trips, and the sessions to mine."""

import numpy as np

from trodden.mining.sessions import Sessions
from trodden.sessions import GAP_SECONDS, MAX_PAGES, MIN_PAGES
from trodden.sites.logs.requests import Kind
from trodden.sites.workspace import Duck, fetch, put

MAX_TRIP_PAGES = 10
"""A page read later than so many other pages is no longer where the visitor was heading."""

_TRAFFIC = f"""
    CREATE TABLE moves AS
    SELECT session, step, time, kind, via, referred, page AS written, asked.home AS page,
        coalesce(origin.home, 0) AS source
    FROM visits
    JOIN homes AS asked ON asked.id = visits.page
    LEFT JOIN homes AS origin ON origin.id = visits.source;

    CREATE VIEW views AS FROM moves WHERE kind = {Kind.VIEW};

    -- A request that a redirect led to is the same click as the one that was redirected.
    CREATE VIEW clicks AS
    FROM moves WHERE source > 0 AND source != page AND via = 0 AND kind != {Kind.ROBOTS_TXT};

    CREATE TABLE arrivals AS
    WITH firsts AS (
        SELECT session, page, min(step) AS step, arg_min(source, step) AS source
        FROM views GROUP BY session, page
    )
    FROM firsts SEMI JOIN (
        SELECT session FROM firsts
        GROUP BY session HAVING count(*) BETWEEN {MIN_PAGES} AND {MAX_PAGES}
    ) AS long_enough USING (session)
    ORDER BY step;

    CREATE TABLE ways AS
    WITH clicked AS (
        SELECT source, page AS target, written, count(*) AS clicks, min(time) AS first_click,
            count_if(referred) AS referred
        FROM clicks WHERE kind != {Kind.NOT_FOUND} GROUP BY ALL
    ), by_target AS (
        SELECT source, target, arg_max(written, (clicks, written != target)) AS written,
            sum(clicks) AS clicks, min(first_click) - {GAP_SECONDS} AS first_click,
            sum(referred) AS referred
        FROM clicked GROUP BY source, target
    ), travelled AS (
        SELECT earlier.page AS source, later.page AS target, count(*) AS trips
        FROM arrivals AS earlier
        JOIN arrivals AS later ON later.session = earlier.session
            AND later.rowid > earlier.rowid AND later.rowid <= earlier.rowid + {MAX_TRIP_PAGES}
            AND later.source != earlier.page AND earlier.source != later.page
        GROUP BY ALL HAVING trips > 1
    )
    SELECT source, target, coalesce(COLUMNS(* EXCLUDE (source, target)), 0)::UINTEGER
    FROM by_target FULL JOIN travelled USING (source, target);
"""

DEAD_ENDS = f"""
    SELECT source, page, count(*) FROM clicks
    WHERE kind = {Kind.NOT_FOUND} AND page NOT IN (SELECT page FROM views)
        AND source IN (SELECT page FROM views)
    GROUP BY ALL ORDER BY ALL
"""


def count_traffic(duck: Duck, homes: dict[int, int]) -> None:
    """From `visits`, make `views`, `clicks`, `ways`, and each page's `arrivals` in a session."""
    ids, pages = np.fromiter(homes, np.int32), np.fromiter(homes.values(), np.int32)
    put(duck, "homes", id=ids, home=pages)
    duck.execute(_TRAFFIC)
    duck.execute("DROP VIEW visits; DROP TABLE hits")


def sessions_to_mine(duck: Duck, highest_id: int) -> Sessions[int]:
    arrivals = fetch(duck, "SELECT session, page FROM arrivals")
    starts = np.flatnonzero(np.diff(arrivals["session"], prepend=-1))
    offsets = np.append(starts, len(arrivals["page"]))
    return Sessions(arrivals["page"], offsets, range(highest_id + 1))
