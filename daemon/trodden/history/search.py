"""Find pages in the history by the words of their title or address."""

import re
from urllib.parse import quote

from trodden.history.catalog import Page, shown
from trodden.history.schema import SECOND, microseconds
from trodden.storage.database import Database

MAX_WORDS = 20
MAX_WORD_LENGTH = 1000

_LIKE = r"LIKE ? ESCAPE '\'"


class Found(Page):
    visits: int
    time: float


def search(db: Database, text: str, limit: int, before: float | None = None) -> list[Found]:
    """Pages that hold every word, in any case, latest first."""
    words = [word[:MAX_WORD_LENGTH] for word in text.split()[:MAX_WORDS]]
    conditions, patterns = list[str](), list[str]()
    for word in words:
        # LIKE is the quicker, but it ignores case in ASCII only.
        in_title = f"title {_LIKE}" if word.isascii() else "title GLOB ?"
        in_address = _as_in_address(word)
        conditions.append(f"AND ({in_title}{f' OR url {_LIKE}' * len(in_address)})")
        patterns += _like(word) if word.isascii() else _glob(word), *map(_like, in_address)
    rows = db.execute(
        "SELECT url, title, (SELECT count(*) FROM visits WHERE page = id AND hop = 0), last"
        f" FROM pages WHERE last < ? {' '.join(conditions)} ORDER BY last DESC LIMIT ?",
        (2**62 if before is None else microseconds(before), *patterns, limit),
    )
    return [
        Found(**shown(url, title), visits=visits, time=last / SECOND)
        for url, title, visits, last in rows
    ]


def _as_in_address(word: str) -> set[str]:
    """Escapes have no case to ignore, so the usual spellings are each tried."""
    if word.isascii():
        return {word}
    return {quote(form, safe="/:?=&%#") for form in (word, word.lower(), word.capitalize())}


def _like(word: str) -> str:
    return "%" + re.sub(r"[\\%_]", r"\\\g<0>", word) + "%"


def _glob(word: str) -> str:
    either_case = (
        f"[{c.lower()[0]}{c.upper()[0]}{c}]" if c.isalpha() or c in "*?[" else c for c in word
    )
    return f"*{''.join(either_case)}*"
