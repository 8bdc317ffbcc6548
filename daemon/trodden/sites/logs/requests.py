"""The requests that a site keeps, and how an import joins them without counting any twice."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from trodden.sites.workspace import Duck, fetch, put
from trodden.storage.database import Database


class Kind(IntEnum):
    """In the order in which requests of one second are taken to have happened."""

    REDIRECT = 0
    VIEW = 1
    NOT_FOUND = 2
    ROBOTS_TXT = 3


# A referer is an address's id, or one of these. An agent that was not logged is also 0.
ELSEWHERE = 0
NOT_LOGGED = -1

REQUEST = np.dtype(
    [
        ("client", "<u8"),
        ("time", "<u4"),
        ("agent", "<i4"),
        ("page", "<i4"),
        ("referer", "<i4"),
        ("kind", "u1"),
    ]
)
COLUMNS = "client, time, agent, page, referer, kind"
_TYPED = "client UBIGINT, time BIGINT, agent INT, page INT, referer INT, kind UTINYINT"
_STORED = -1
_BLOCK_ROWS = 500_000


def begin_requests(duck: Duck) -> None:
    """Create `requests`, which the analysis reads, and `arrivals`, which an import fills."""
    duck.execute(f"CREATE TABLE requests ({_TYPED}, new BOOLEAN)")
    duck.execute(f"CREATE TABLE arrivals ({_TYPED}, file INT)")


def add_arrivals(duck: Duck, requests: NDArray[np.void], file: int) -> None:
    _append(duck, "arrivals", requests, str(file))


def load_requests(db: Database, duck: Duck) -> None:
    for (block,) in db.execute("SELECT requests FROM request_blocks"):
        _append(duck, "requests", np.frombuffer(block, REQUEST), "false")


def merge_arrivals(db: Database, duck: Duck) -> None:
    """Store the arrivals, and fill `requests` with all that the site then holds.

    A request that several files hold is one request, but repeats within a file are real: so each
    counts as often as in the file that has it most.
    """
    period = duck.execute("SELECT coalesce(min(time), 0), coalesce(max(time), 0) FROM arrivals")
    (span,) = period.fetchall()
    overlaps = "until >= ? AND since <= ?"
    for block, overlapping in db.execute(f"SELECT requests, {overlaps} FROM request_blocks", span):
        table, last = ("arrivals", str(_STORED)) if overlapping else ("requests", "false")
        _append(duck, table, np.frombuffer(block, REQUEST), last)
    db.execute(f"DELETE FROM request_blocks WHERE {overlaps}", span)

    ((untouched,),) = duck.execute("SELECT count(*) FROM requests").fetchall()
    duck.execute(f"INSERT INTO requests {_distinct_arrivals(duck)} ORDER BY time")
    duck.execute("DROP TABLE arrivals")
    ((total,),) = duck.execute("SELECT count(*) FROM requests").fetchall()
    for start in range(untouched, total, _BLOCK_ROWS):
        rows = f"rowid >= {start} AND rowid < {start + _BLOCK_ROWS}"
        columns = fetch(duck, f"SELECT {COLUMNS} FROM requests WHERE {rows}")
        packed = np.rec.fromarrays(list(columns.values()), dtype=REQUEST)
        since, until = int(columns["time"][0]), int(columns["time"][-1])
        db.execute("INSERT INTO request_blocks VALUES (?, ?, ?)", (since, until, packed.tobytes()))


def asset_clients(db: Database) -> NDArray[np.uint64]:
    """The clients that have ever asked for an image, a script or a style sheet."""
    stored = db.execute("SELECT hashes FROM asset_clients").fetchone()
    return np.frombuffer(stored[0] if stored else b"", "<u8")


def add_asset_clients(db: Database, batches: list[NDArray[np.uint64]]) -> None:
    clients = np.sort(np.concatenate([asset_clients(db), *batches]))
    distinct = clients[np.diff(clients, prepend=~clients[:1]) != 0]
    db.execute("DELETE FROM asset_clients")
    db.execute("INSERT INTO asset_clients VALUES (?)", [distinct.astype("<u8").tobytes()])


def _distinct_arrivals(duck: Duck) -> str:
    if duck.execute("SELECT min(file) = max(file) FROM arrivals").fetchall() == [(True,)]:
        return f"SELECT {COLUMNS}, file != {_STORED} FROM arrivals"
    # The referer is no part of a request's identity: a new alias changes it.
    return f"""
        SELECT client, time, agent, page, max(referer), kind, min(file) != {_STORED}
        FROM (
            SELECT *, row_number() OVER (
                PARTITION BY file, client, time, agent, page, kind ORDER BY referer DESC
            ) AS repeat
            FROM arrivals
        )
        GROUP BY client, time, agent, page, kind, repeat
    """


def _append(duck: Duck, table: str, requests: NDArray[np.void], last_column: str) -> None:
    put(duck, "block", **{name: requests[name] for name in REQUEST.names or ()})
    duck.execute(f"INSERT INTO {table} SELECT {COLUMNS}, {last_column} FROM block")
    duck.unregister("block")
