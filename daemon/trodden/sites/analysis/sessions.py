"""Requests in order: who made them, in which session, and whether that was a person."""

from datetime import UTC, date, datetime, time

import numpy as np

from trodden.pages.assets import may_be_api_call
from trodden.sessions import GAP_SECONDS, MAX_PAGES
from trodden.sites.logs.requests import ELSEWHERE, NOT_LOGGED, Kind, asset_clients
from trodden.sites.logs.tally import Tally
from trodden.sites.store import Numbering, Site
from trodden.sites.workspace import Duck, fetch, put

MAX_REQUESTS_A_MINUTE = 60
_REDIRECT_SECONDS = 3
_LIST_LENGTH = 5
_IGNORED = 0
_CUT_SESSIONS = 10
_CUT_SHARE = 0.95

# Ties are broken by the addresses themselves: their ids depend on the order of imports.
_ORDERED = """
    CREATE TABLE ordered AS
    SELECT hash(client, agent) AS visitor, time, kind, new, asked.cleaned AS page,
        coalesce(origin.cleaned, referer) AS referer, agent IN (FROM unwanted_agents) AS unwanted,
        ? AND client NOT IN (FROM asset_clients) AS bare
    FROM requests
    LEFT JOIN spellings AS asked ON asked.id = page
    LEFT JOIN spellings AS origin ON origin.id = referer
    WHERE asked.cleaned IS DISTINCT FROM 0
    ORDER BY visitor, time, coalesce(origin.place, 0), kind, asked.place
"""
# With an empty OVER (), windows stream through the rows in the order in which they were stored.
_HITS = f"""
    CREATE TABLE hits AS
    WITH marked AS (
        SELECT *, rowid AS step,
            coalesce(
                visitor != lag(visitor) OVER () OR time - lag(time) OVER () > {GAP_SECONDS}, true
            ) AS opens,
            visitor = lag(visitor, {MAX_REQUESTS_A_MINUTE}) OVER ()
                AND time - lag(time, {MAX_REQUESTS_A_MINUTE}) OVER () < 60 AS hurried,
            lag(kind) OVER () AS previous_kind,
            lag(page) OVER () AS previous_page,
            referer = lag(referer) OVER ()
                AND time - lag(time) OVER () <= {_REDIRECT_SECONDS} AS follows
        FROM ordered
    )
    SELECT sum(opens::INT) OVER (ROWS UNBOUNDED PRECEDING)::INT AS session,
        step, time, kind, new, page, referer, bare,
        if(NOT opens AND previous_kind = {Kind.VIEW}, previous_page, 0) AS previous_view,
        if(NOT opens AND previous_kind = {Kind.REDIRECT} AND follows, previous_page, 0) AS via,
        unwanted OR hurried OR kind = {Kind.ROBOTS_TXT}
            OR (bare AND opens AND referer > 0) AS robotic
    FROM marked
"""
_ROBOT_SESSIONS = f"""
    CREATE TABLE robot_sessions AS
    WITH sessions AS (
        SELECT session, count(*) AS size, bool_or(robotic) AS robotic,
            bool_and(bare AND referer = {ELSEWHERE}) AS from_a_list
        FROM hits GROUP BY session
    )
    SELECT session FROM sessions WHERE robotic OR (from_a_list AND size >= {_LIST_LENGTH})
    UNION
    SELECT session FROM hits
    WHERE kind = {Kind.VIEW} AND session IN (SELECT session FROM sessions WHERE size > {MAX_PAGES})
    GROUP BY session HAVING count(DISTINCT page) > {MAX_PAGES}
"""
_PEOPLE = "FROM hits ANTI JOIN robot_sessions USING (session)"
# Sessions that came in by another page and never saw the home page, yet name it as a referer.
_CUT_REFERERS = f"""
    WITH sessions AS (
        SELECT bool_or(referer = $1) AS names_home,
            bool_and(page != $1) AND arg_min(referer, step) = {ELSEWHERE} AS came_by_another
        {_PEOPLE} GROUP BY session
    )
    SELECT count_if(came_by_another) >= greatest({_CUT_SESSIONS}, count(*) / 10)
    FROM sessions WHERE names_home
"""
_BETWEEN_SUSPECTS = """
    SELECT DISTINCT unnest([page, referer]) AS id FROM requests WHERE referer IN (FROM suspects)
"""


def find_sessions(site: Site, duck: Duck, addresses: Numbering, tally: Tally) -> bool:
    """From `requests`, make `visits`: what people asked for in the site's period.

    New views that turn out to be none are withdrawn from `tally`. Returns whether the logs have
    referers; if not, the view before a request stands in for its `source`.
    """
    _put_settings(site, duck, addresses)
    duck.execute(_ORDERED, [_browsers_fetch_assets(duck)])
    duck.execute(_HITS)
    duck.execute(_ROBOT_SESSIONS)
    _withdraw(duck, tally, addresses)
    duck.execute("DROP TABLE requests; DROP TABLE ordered")

    has_referers = _referers_name_pages(duck, addresses.get("/", 0))
    first, last = site.settings.since or date.min, site.settings.until or date.max
    duck.execute(f"""
        CREATE VIEW visits AS
        SELECT session, step, time, kind, page, via, {has_referers} AND referer > 0 AS referred,
            if(referer = {NOT_LOGGED} OR NOT {has_referers}, previous_view, referer) AS source
        {_PEOPLE}
        WHERE time BETWEEN {_seconds(first, time.min)} AND {_seconds(last, time.max)}
    """)
    return has_referers


def _referers_name_pages(duck: Duck, home: int) -> bool:
    """A `Referrer-Policy` of `origin` cuts every referer down to what looks like the home page."""
    query = f"SELECT count(*), count(*) FILTER (referer = ?) {_PEOPLE} WHERE referer > 0"
    ((on_site, at_home),) = duck.execute(query, [home]).fetchall()
    if at_home < _CUT_SHARE * on_site:
        return True
    return bool(on_site) and duck.execute(_CUT_REFERERS, [home]).fetchall() != [(True,)]


def _put_settings(site: Site, duck: Duck, addresses: Numbering) -> None:
    scope = site.scope
    texts, calls = sorted(addresses), _api_calls(site, duck, addresses)
    cleaned = [
        _IGNORED if text in calls or scope.ignores(text) else addresses[scope.cleaned(text)]
        for text in texts
    ]
    put(
        duck,
        "spellings",
        id=np.array([addresses[text] for text in texts], np.int32),
        cleaned=np.array(cleaned, np.int32),
        api_call=np.array([text in calls for text in texts], bool),
        place=np.arange(1, len(texts) + 1, dtype=np.int32),
    )
    names = [name.casefold() for name in site.settings.robots]
    agents = site.db.execute("SELECT id, text FROM agents") if names else []
    unwanted = [id_ for id_, text in agents if any(name in text.casefold() for name in names)]
    put(duck, "unwanted_agents", agent=np.array(unwanted, np.int32))
    put(duck, "asset_clients", client=asset_clients(site.db))


def _api_calls(site: Site, duck: Duck, addresses: Numbering) -> set[str]:
    """Of the addresses that look like one, those that no link and no referer shows to be a page."""
    suspects = {id_: text for text, id_ in addresses.items() if may_be_api_call(text)}
    if not suspects:
        return set()
    put(duck, "suspects", id=np.fromiter(suspects, np.int32))
    pages = set(fetch(duck, _BETWEEN_SUSPECTS)["id"].tolist())
    pages.update(id_ for (id_,) in site.db.execute("SELECT DISTINCT target FROM links"))
    return {text for id_, text in suspects.items() if id_ not in pages}


def _browsers_fetch_assets(duck: Duck) -> bool:
    """Only then does a `bare` client stand out; a CDN may serve the assets.

    Even so it takes a second sign: a referer that the client never asked for, or a run of pages
    with no link followed between them.
    """
    ((share,),) = duck.execute("""
        SELECT coalesce(avg((client IN (FROM asset_clients))::INT), 0)
        FROM (SELECT DISTINCT client FROM requests)
    """).fetchall()
    return bool(share >= 1 / 3)


def _withdraw(duck: Duck, tally: Tally, addresses: Numbering) -> None:
    new_views = f"WHERE new AND kind = {Kind.VIEW}"
    left_out = f"FROM requests JOIN spellings ON id = page {new_views} AND cleaned = {_IGNORED}"
    queries = {
        "asset": f"{left_out} AND api_call",
        "ignored": f"{left_out} AND NOT api_call",
        "robot": f"FROM hits SEMI JOIN robot_sessions USING (session) {new_views}",
    }
    for reason, views in queries.items():
        ((count, page),) = duck.execute(f"SELECT count(*), min(page) {views}").fetchall()
        if count:
            tally.withdraw(reason, count, next(t for t, id_ in addresses.items() if id_ == page))


def _seconds(day: date, clock: time) -> int:
    return int(datetime.combine(day, clock, UTC).timestamp())
