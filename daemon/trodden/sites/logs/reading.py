"""One chunk of a log, taken apart by DuckDB in whichever formats its lines have."""

from dataclasses import dataclass

from trodden.pages.assets import ARTICLE, ASSET
from trodden.sites.logs.chunks import MAX_CHUNK_LINE_BYTES, Chunk
from trodden.sites.logs.formats import recognise
from trodden.sites.logs.layout import Layout, quoted
from trodden.sites.logs.meanings import Meanings
from trodden.sites.logs.sorting import Reading, sort_batch
from trodden.sites.workspace import Duck

_MOST_FORMATS = 8
_LINES_TO_RECOGNISE = 5000
_NO_FORMAT = Layout("[line]", fits="false", request="''", status="''", time="0", client="''")

_METHOD = r"^\w+ "
_IS_ASSET = f"""
    regexp_matches(request, {quoted(_METHOD + ASSET)})
    AND NOT regexp_matches(request, {quoted(_METHOD + ARTICLE)})
"""
_EARLIEST, _LATEST = 631152000, 2**32 - 1  # 1990 to 2106
_SPOOLED_LINES = rf"""
    read_csv(?, columns = {{'line': 'VARCHAR'}}, delim = e'\x01', new_line = '\n', quote = '',
        escape = '', header = false, auto_detect = false, parallel = false,
        max_line_size = {MAX_CHUNK_LINE_BYTES}, buffer_size = {2 * MAX_CHUNK_LINE_BYTES})
"""
# Quotes split a line, so an escaped one is written in the way that JSON allows too.
_ESCAPED_LINE = r"""
    if(contains(line, '\'), replace(replace(line, '\\', '\u005c'), '\"', '\u0022'),
        coalesce(line, ''))
"""
_UNREAD = r"""
    SELECT if(regexp_matches(line, '^\s*(#|$)'), 'comment', 'malformed'), count(*), first(line)
    FROM unread GROUP BY 1
"""


@dataclass
class Reader:
    """Several threads may read at once."""

    duck: Duck
    meanings: Meanings
    key: str
    given_layout: Layout | None

    def read(self, chunk: Chunk) -> Reading:
        reading = Reading()
        tried = [self.given_layout or _untried(chunk.first_lines, chunk, []) or _NO_FORMAT]
        with self.duck.cursor() as duck:
            duck.execute(_batch(tried[0], _SPOOLED_LINES), [str(chunk.path)])
            while True:
                sort_batch(duck, self.meanings, self.key, reading)
                duck.execute(
                    "CREATE OR REPLACE TEMP TABLE unread AS "
                    "SELECT unread AS line FROM batch WHERE unread IS NOT NULL"
                )
                if not (layout := self._another_layout(duck, chunk, tried)):
                    break
                tried.append(layout)
                duck.execute(_batch(layout, "unread"))
            for reason, count, sample in duck.execute(_UNREAD).fetchall():
                reading.tally.skip(reason, count, sample)
        return reading

    def _another_layout(self, duck: Duck, chunk: Chunk, tried: list[Layout]) -> Layout | None:
        """A server's format can change in the middle of a file."""
        if self.given_layout or len(tried) >= _MOST_FORMATS:
            return None
        sample = duck.execute(f"FROM unread USING SAMPLE {_LINES_TO_RECOGNISE}").fetchall()
        lines = [line for (line,) in sample]
        if tried != [_NO_FORMAT]:
            # A line that is still being written can look like a whole one in a shorter format.
            lines = [line for line in lines if line != chunk.unfinished_line]
        return _untried(lines, chunk, tried)


def _untried(lines: list[str], chunk: Chunk, tried: list[Layout]) -> Layout | None:
    layouts = (recognise(line, chunk.w3c_fields) for line in lines if not line.startswith("#"))
    return next((layout for layout in layouts if layout and layout not in tried), None)


def _batch(layout: Layout, lines: str) -> str:
    """Most lines are assets, of which only the client matters. `asset` is NULL if `unread`."""
    return f"""
        CREATE OR REPLACE TEMP TABLE batch AS
        WITH escaped AS (
            SELECT {_ESCAPED_LINE} AS line FROM {lines}
        ), split AS (
            SELECT line, {layout.part} AS part FROM escaped
        ), requested AS (
            SELECT *, {layout.fits} AS fits, {layout.request} AS request FROM split
        ), sorted AS (
            SELECT *, {_IS_ASSET} AS asset FROM requested
        ), fields AS (
            SELECT line, fits, request, asset, {layout.client} AS client,
                if(asset, NULL, try_cast({layout.status} AS SMALLINT)) AS status,
                if(asset, NULL, {layout.time}) AS time,
                if(asset, NULL, {layout.host})::VARCHAR AS host,
                if(asset, NULL, {layout.referer})::VARCHAR AS referer,
                if(asset, NULL, {layout.agent})::VARCHAR AS agent
            FROM sorted
        ), checked AS (
            SELECT *, fits AND client != '' AND (asset OR (
                status IS NOT NULL AND time BETWEEN {_EARLIEST} AND {_LATEST}
                AND regexp_matches(request, '^[A-Z]+ [^ ]')
            )) AS readable
            FROM fields
        )
        SELECT client, request, status, time, host, referer, agent,
            if(readable, asset, NULL) AS asset, if(readable, NULL, line) AS unread
        FROM checked
    """
