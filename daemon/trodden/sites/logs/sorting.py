"""Sorting a batch of lines into requests to keep and lines to skip.

Making a Python string costs more than all else that is done to a line, so Python sees only hashes,
and each distinct text once.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trodden.sites.logs import meanings as meant
from trodden.sites.logs.meanings import Meanings
from trodden.sites.logs.requests import NOT_LOGGED, REQUEST, Kind
from trodden.sites.logs.tally import Tally
from trodden.sites.scope import NOT_FOUND_STATUSES
from trodden.sites.workspace import Duck, fetch, put

Mask = NDArray[np.bool_]

_SUCCESSES = (200, 203, 304)
_REDIRECTS = (301, 302, 303, 307, 308)
_PARTIAL = 206
_ROWS = """
    SELECT rowid, status, floor(time)::UINTEGER AS time, starts_with(request, 'GET ') AS get,
        hash(client) AS client, hash(host) AS host, hash(agent) AS agent,
        hash(request) AS request, hash(referer) AS referer
    FROM batch WHERE asset = false
"""
# A client may come as the first of a list, or with a port.
_CLIENTS = r"""
    SELECT hash(client) AS hash, assets, ('0x' || left(sha256(? || CASE
        WHEN contains(client, ',') OR contains(client, ']')
            OR (contains(client, '.') AND contains(client, ':'))
        THEN regexp_replace(client, '^(?:([\d.]{7,}):\d+|\[(.*?)\]:\d+|([^,]*)).*', '\1\2\3')
        ELSE client
    END), 16))::UBIGINT AS keyed
    FROM (
        SELECT client, count(*) FILTER (asset) AS assets FROM batch WHERE asset NOT NULL GROUP BY 1
    )
    ORDER BY 1
"""


@dataclass
class Reading:
    tally: Tally = field(default_factory=Tally)
    requests: list[NDArray[np.void]] = field(default_factory=list)
    asset_clients: list[NDArray[np.uint64]] = field(default_factory=list)


class _Batch:
    """The lines that are no assets. `left` marks those that have not been accounted for."""

    def __init__(self, duck: Duck, tally: Tally) -> None:
        self._duck, self._tally = duck, tally
        self.rows = fetch(duck, _ROWS)
        self.left: Mask = np.ones(len(self.rows["rowid"]), bool)

    def meaning(self, column: str, of: Callable[[str], int], absent: int = 0) -> NDArray[Any]:
        """What a column means in each line that is left; `absent` where it was not logged."""
        hashes = self.rows[column][self.left]
        _, first, inverse = np.unique(hashes, return_index=True, return_inverse=True)
        put(self._duck, "wanted", row=self.rows["rowid"][self.left][first])
        texts = self._duck.execute(
            f"SELECT {column} FROM batch JOIN wanted ON batch.rowid = row ORDER BY hash({column})"
        ).fetchall()
        table = np.array([absent if text is None else of(text) for (text,) in texts], np.int32)
        meanings = np.zeros(len(self.left), np.int32)
        meanings[self.left] = table[inverse]
        return meanings

    def skip(self, reason: str, lines: Mask, shown: str = "status") -> None:
        lines = lines & self.left
        if count := int(lines.sum()):
            self.left &= ~lines
            row = self.rows["rowid"][lines.argmax()]
            query = f"SELECT concat_ws('  ', {shown}, request) FROM batch WHERE rowid = {row}"
            self._tally.skip(reason, count, self._duck.execute(query).fetchall()[0][0])


def sort_batch(duck: Duck, meanings: Meanings, key: str, reading: Reading) -> None:
    """Account for each line of the table `batch` that its format could read."""
    clients = fetch(duck, _CLIENTS, key)
    reading.asset_clients.append(clients["keyed"][clients["assets"] > 0])
    for (sample,) in duck.execute("SELECT request FROM batch WHERE asset LIMIT 1").fetchall():
        reading.tally.skip("asset", int(clients["assets"].sum()), sample)

    batch = _Batch(duck, reading.tally)
    status = batch.rows["status"]
    batch.skip("other_site", batch.meaning("host", meanings.host) == meant.OTHER_SITE, "host")
    agent = batch.meaning("agent", meanings.agent)
    batch.skip("robot", agent == meant.ROBOT, "agent")
    batch.skip("method", ~batch.rows["get"])
    batch.skip("asset", status == _PARTIAL)
    referer = batch.meaning("referer", meanings.referer, absent=NOT_LOGGED)
    viewed, redirected = np.isin(status, _SUCCESSES), np.isin(status, _REDIRECTS)
    broken_link = np.isin(status, NOT_FOUND_STATUSES) & (referer > 0)
    batch.skip("error", ~(viewed | redirected | broken_link))
    page = batch.meaning("request", meanings.page)
    batch.skip("other_site", page == meant.OTHER_SITE)
    batch.skip("malformed", page == meant.UNREADABLE)

    robots_txt = page == meant.ROBOTS_TXT
    kinds = [Kind.ROBOTS_TXT, Kind.VIEW, Kind.REDIRECT]
    kind = np.select([robots_txt, viewed, redirected], kinds, Kind.NOT_FOUND)
    client = clients["keyed"][np.searchsorted(clients["hash"], batch.rows["client"])]
    columns = (client, batch.rows["time"], agent, page.clip(0), referer, kind)
    reading.requests.append(np.rec.fromarrays([c[batch.left] for c in columns], dtype=REQUEST))

    # These are kept for what they tell of links and visitors, but they are no views.
    batch.skip("robot", robots_txt)
    batch.skip("redirect", redirected)
    batch.skip("error", broken_link)
    reading.tally.views += int(batch.left.sum())
