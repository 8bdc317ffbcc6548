"""A person's answers to suggestions that they did not want."""

from trodden.history.catalog import find_page
from trodden.pages.identity import canonical
from trodden.storage.database import Database


def dismiss_page(db: Database, url: str, shown_on: str | None, at: int) -> None:
    if page := _known(db, url):
        add_dismissal(db, page, _known(db, shown_on), at)


def dismiss_card(db: Database, shown_on: str, at: int) -> None:
    if page := _known(db, shown_on):
        add_dismissal(db, 0, page, at)


def add_dismissal(db: Database, page: int, shown_on: int, at: int) -> None:
    db.execute("INSERT OR IGNORE INTO dismissals VALUES (?, ?, ?)", (page, shown_on, at))


def _known(db: Database, url: str | None) -> int:
    return find_page(db, url and canonical(url)) or 0
