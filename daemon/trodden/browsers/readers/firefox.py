"""Firefox, LibreWolf, Waterfox and Zen: `places.sqlite`."""

from trodden.browsers.readers.trail import HOP, IGNORED, PAGE
from trodden.history.records import Bookmark
from trodden.storage.database import Database

COLUMNS = {
    "moz_historyvisits.visit_date",
    "moz_historyvisits.from_visit",
    "moz_historyvisits.visit_type",
    "moz_places.url",
    "moz_places.title",
}

_LINK, _EMBED, _PERMANENT_REDIRECT, _TEMPORARY_REDIRECT, _DOWNLOAD, _FRAMED_LINK = 1, 4, 5, 6, 7, 8

# Firefox records a redirect by script as a followed link. An untitled page left this soon is one.
_LONGEST_HOP_MICROSECONDS = 1_000_000

_REDIRECTING_VISITS = f"""
    SELECT earlier.id
    FROM moz_historyvisits AS later
        CROSS JOIN moz_historyvisits AS earlier ON earlier.id = later.from_visit
    WHERE later.visit_type IN ({_PERMANENT_REDIRECT}, {_TEMPORARY_REDIRECT})
        OR later.visit_type = {_LINK}
            AND later.visit_date - earlier.visit_date < {_LONGEST_HOP_MICROSECONDS}
            AND (SELECT title IS NULL FROM moz_places WHERE id = earlier.place_id)"""


def visits_query(columns: set[str]) -> str:
    # A place is hidden if it has only ever redirected or been framed.
    hidden = "hidden" if "moz_places.hidden" in columns else "0"
    failed = "0"
    if "moz_places.frecency" in columns:
        # No status is kept, but a page that has only ever failed to load is never scored.
        failed = "frecency = 0 AND EXISTS (SELECT * FROM moz_places WHERE frecency > 0)"
    return f"""
        SELECT visits.id, url, title, visit_date AS position, from_visit AS source,
            visit_date / 1e6 AS time,
            CASE WHEN visit_type = {_LINK} THEN
                (SELECT url FROM moz_historyvisits AS earlier
                     JOIN moz_places AS page ON page.id = earlier.place_id
                 WHERE earlier.id = visits.from_visit)
            END AS parent,
            CASE
                WHEN visit_type IN ({_EMBED}, {_DOWNLOAD}, {_FRAMED_LINK}) THEN {IGNORED}
                WHEN {hidden} OR visits.id IN ({_REDIRECTING_VISITS}) THEN {HOP}
                WHEN {failed} THEN {IGNORED}
                ELSE {PAGE}
            END AS role
        FROM moz_historyvisits AS visits CROSS JOIN moz_places ON moz_places.id = place_id"""


def read_bookmarks(db: Database) -> list[Bookmark]:
    # Each tag is stored as one more, untitled, bookmark of the same place.
    rows = db.execute("""
        SELECT url, coalesce(min(dateAdded), 0) / 1e6,
            CAST(coalesce(max(moz_bookmarks.title), moz_places.title, '') AS TEXT)
        FROM moz_bookmarks JOIN moz_places ON moz_places.id = fk
        WHERE typeof(url) = 'text' GROUP BY fk""")
    return [Bookmark(*row) for row in rows]
