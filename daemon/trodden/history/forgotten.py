"""What was erased on purpose, remembered without its name so that it does not come back."""

from collections.abc import Iterable
from hashlib import blake2b

from trodden.history.state import read_state, write_state
from trodden.pages.identity import enclosing_sites, pages_named_by, site_of
from trodden.storage.database import Database, writing

EVERYTHING = "*"
"""As a name, covers every site."""

_EVERY_PAGE = 0


def remember_forgotten(db: Database, names: Iterable[str], now: int, latest: int) -> None:
    """Refuse earlier visits to these sites or canonical addresses.

    After a wrong clock, the `latest` erased visit may lie in the future. Imports are then refused
    up to that time, but live visits are not, or recording would stop until then.
    """
    key = _key(db)
    rows = [(_keyed_hash(key, name), now, max(now, latest + 1)) for name in names]
    db.executemany("INSERT OR IGNORE INTO forgotten VALUES (?, ?, ?)", rows)


def remember_forgotten_period(db: Database, since: int, until: int) -> None:
    db.execute("INSERT OR IGNORE INTO forgotten VALUES (?, ?, ?)", (_EVERY_PAGE, since, until))


def allow_forgotten(db: Database) -> None:
    db.execute("DELETE FROM forgotten")


def note_pause(db: Database, paused: bool, now: int) -> None:
    """The browser keeps its own history during a pause, and an import must leave that out too."""
    if paused == bool(read_state(db, "paused_since")):
        return
    with writing(db):
        if since := read_state(db, "paused_since"):
            remember_forgotten_period(db, since, now)
        write_state(db, "paused_since", now if paused else 0)


class Forgotten:
    """Tells whether a visit falls under something that was forgotten."""

    def __init__(self, db: Database, live: bool = False) -> None:
        self._db = db
        self._limit = "since" if live else "until"
        self._key = _key(db)
        self._periods: list[tuple[int, float]] = db.execute(
            "SELECT since, until FROM forgotten WHERE hash = ?", (_EVERY_PAGE,)
        ).fetchall()
        if paused_since := read_state(db, "paused_since"):
            self._periods.append((paused_since, float("inf")))
        self.has_periods = bool(self._periods)
        self._any_names = db.execute("SELECT 1 FROM forgotten WHERE hash LIMIT 1").fetchone()
        self._until: dict[str, int] = {}

    def covers_time(self, at: int) -> bool:
        return any(since <= at < until for since, until in self._periods)

    def covers_page(self, page: str, at: int) -> bool:
        if not self._any_names:
            return False
        pages = pages_named_by(page)
        names = [EVERYTHING, *pages, *(name for p in pages for name in enclosing_sites(site_of(p)))]
        return any(at < self._forgotten_until(name) for name in names)

    def _forgotten_until(self, name: str) -> int:
        if name not in self._until:
            self._until[name] = self._db.execute(
                f"SELECT coalesce(max({self._limit}), 0) FROM forgotten WHERE hash = ?",
                (_keyed_hash(self._key, name),),
            ).fetchone()[0]
        return self._until[name]


def _key(db: Database) -> bytes:
    key: bytes = db.execute("SELECT value FROM state WHERE name = 'key'").fetchone()[0]
    return key


def _keyed_hash(key: bytes, name: str) -> int:
    return int.from_bytes(blake2b(name.encode(), key=key, digest_size=8).digest(), signed=True)
