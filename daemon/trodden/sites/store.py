"""Opening, listing and removing sites."""

import secrets
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Literal
from urllib.parse import quote, unquote

import msgspec

from trodden.errors import TroddenError
from trodden.folders import data_folder
from trodden.pages.identity import as_typed, host_of, site_of
from trodden.sites.schema import SCHEMA
from trodden.sites.scope import Scope
from trodden.sites.settings import SiteSettings
from trodden.storage.database import Database, open_database, writing


class Site:
    def __init__(self, db: Database, url: str, key: str, settings: str) -> None:
        self.db = db
        self.url = url
        """The origin, such as `https://example.org`."""
        self.key = key
        self.use(msgspec.json.decode(settings, type=SiteSettings))

    @property
    def name(self) -> str:
        return site_of(f"{self.url}/")

    def use(self, settings: SiteSettings) -> None:
        """Go by these settings from now on, without storing them."""
        self.settings = settings
        self.scope = Scope(self.url, settings)

    def save(self, settings: SiteSettings) -> None:
        self.db.execute("UPDATE site SET settings = ?", [msgspec.json.encode(settings).decode()])
        self.use(settings)


class Numbering(dict[str, int]):
    """The ids of a table of texts. Any thread may ask for a new one; `save` stores those."""

    def __init__(self, db: Database, table: Literal["addresses", "agents"]) -> None:
        super().__init__(db.execute(f"SELECT text, id FROM {table}"))
        self._db, self._table = db, table
        self._highest_stored = max(self.values(), default=0)
        self._unused = count(self._highest_stored + 1)

    def __missing__(self, text: str) -> int:
        return self.setdefault(text, next(self._unused))

    def save(self) -> None:
        if new := [(id_, text) for text, id_ in self.items() if id_ > self._highest_stored]:
            self._db.executemany(f"INSERT INTO {self._table} VALUES (?, ?)", new)
            self._highest_stored = max(new)[0]


def site_address(text: str) -> str:
    """The canonical address that a user means by `example.org` or `http://example.org/docs/`."""
    page = as_typed(text)
    if page is None or text.startswith(("/", ".")) or ("://" not in text and Path(text).is_file()):
        raise TroddenError(f"{text!r} is not a site. Give its address, as in https://example.org.")
    return page


def origin_of(page: str) -> str:
    return f"{page.partition(':')[0]}://{host_of(page)}"


@contextmanager
def open_site(text: str) -> Iterator[Site]:
    """A site that is there already, named by any address on it."""
    name = site_of(site_address(text))
    with open_stored(name) as site:
        if site is None:
            raise _unknown(name)
        yield site


@contextmanager
def changing_site(text: str) -> Iterator[Site]:
    """A site, new if need be, in a transaction: if the block fails, it is as it was before."""
    page = site_address(text)
    with closing(open_database(_path(site_of(page)), SCHEMA)) as db, writing(db):
        url = origin_of(page)
        db.execute(
            "INSERT INTO site SELECT ?, ?, '{}' WHERE NOT EXISTS (SELECT 1 FROM site)",
            (url, secrets.token_hex(16)),
        )
        if "://" in text:
            db.execute("UPDATE site SET url = ?", [url])
        yield Site(db, *db.execute("SELECT url, key, settings FROM site").fetchone())


def each_site() -> Iterator[Site]:
    for name in _stored_names():
        with open_stored(name) as site:
            if site:
                yield site


@contextmanager
def site_holding(page: str) -> Iterator[Site | None]:
    """The site that a canonical address is on, by its own name or an alias."""
    name = site_of(page)
    if name not in _stored_names():
        name = next((other for other in _stored_names() if name in _aliases(other)), name)
    with open_stored(name) as site:
        yield site


def remove_site(text: str) -> str:
    """Delete all that is stored about a site, readable or not, and return its name."""
    name = site_of(site_address(text))
    if name not in _stored_names():
        raise _unknown(name)
    shutil.rmtree(_path(name).parent)
    return name


@contextmanager
def open_stored(name: str) -> Iterator[Site | None]:
    if name not in _stored_names():
        yield None
        return
    with closing(open_database(_path(name), SCHEMA)) as db:
        # A first import that failed leaves the tables, but no row.
        row = db.execute("SELECT url, key, settings FROM site").fetchone()
        yield row and Site(db, *row)


def _aliases(name: str) -> set[str]:
    """A file that cannot be read must not trouble the pages of every other site."""
    with suppress(sqlite3.DatabaseError, TroddenError), open_stored(name) as site:
        if site:
            return site.scope.sites
    return set()


def site_files() -> list[Path]:
    """Each has the format `schema.SCHEMA`."""
    return sorted(data_folder("sites").glob("*/site.sqlite"))


def site_folder(name: str) -> Path:
    return data_folder("sites", quote(name, safe=""))


def _path(name: str) -> Path:
    return site_folder(name) / "site.sqlite"


def _stored_names() -> list[str]:
    return [unquote(path.parent.name) for path in site_files()]


def _unknown(name: str) -> TroddenError:
    return TroddenError(
        f"Trodden has nothing on {name}. Start with `trodden site import`, "
        "or see `trodden site list`."
    )
