"""An index of the words in titles, for finding pages like one never seen before."""

import math
import re
import unicodedata
from collections import defaultdict
from functools import cache

from trodden.storage.database import Database

_WORDS_PER_TITLE = 12
_PAGES_PER_WORD = 40
# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul, where spaces do not mark off words.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
# Python's \w leaves out the vowel signs of Indic scripts.
_INDIC = "\u0900-\u0963\u0966-\u0dff"


def words_of(title: str) -> list[str]:
    """The distinct words of a title; in scripts without spaces, each pair of characters."""
    if title.isascii():
        words = re.findall(r"[a-z0-9]{2,}", title.lower())
    else:
        words = _any_script().findall(unicodedata.normalize("NFKC", title).casefold())
        words = [pair or word for pair, word in words]
    return list(dict.fromkeys(words))[:_WORDS_PER_TITLE]


def reindex_title(db: Database, page: int, old: str, new: str) -> None:
    if old:
        gone = [(word, page) for word in words_of(old)]
        db.executemany("DELETE FROM title_words WHERE word = ? AND page = ?", gone)
    added = [(word, page) for word in words_of(new)]
    db.executemany("INSERT OR IGNORE INTO title_words VALUES (?, ?)", added)


def similar_titles(db: Database, title: str, page: int) -> dict[int, float]:
    """Other pages by how much of this title they share, from 0 to 1, rare words counting most.

    This is the cosine between the title and the shared words. Only a word's latest pages are read,
    and one that fills that quota is taken for filler, such as the name of the site.
    """
    shared: dict[int, float] = defaultdict(float)
    whole = 0.0
    for word in words_of(title):
        others = db.execute(
            "SELECT page FROM title_words WHERE word = ? AND page != ? ORDER BY page DESC LIMIT ?",
            (word, page, _PAGES_PER_WORD),
        ).fetchall()
        weight = math.log((_PAGES_PER_WORD + 5) / max(len(others), 1)) ** 2
        whole += weight
        for (other,) in others:
            shared[other] += weight
    return {other: math.sqrt(weight / whole) for other, weight in shared.items()}


@cache
def _any_script() -> re.Pattern[str]:
    return re.compile(rf"(?=([{_UNSPACED}]{{2}}))|((?:[^\W_{_UNSPACED}]|[{_INDIC}]){{2,}})")
