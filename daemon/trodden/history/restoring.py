"""Put back the known links and dismissals of an export."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from trodden.history.admission import LATEST_TIME, Admission
from trodden.history.catalog import add_pages
from trodden.history.dismissals import add_dismissal
from trodden.history.schema import microseconds
from trodden.settings import Settings
from trodden.storage.database import Database, writing


class Pair(NamedTuple):
    """A link from `source` to `url`, or a dismissal of `url` there. An absent end becomes 0."""

    kind: Literal["link", "dismissal"]
    source: str | None
    url: str | None
    time: float


def restore_pairs(db: Database, pairs: Iterable[Pair], settings: Settings) -> None:
    with writing(db):
        admission = Admission(db, settings)
        admitted = []
        for kind, *ends, time in pairs:
            at = microseconds(time) if 0 <= time < LATEST_TIME else 0
            pages = [admission.page(end, at) if end else "" for end in ends]
            if None not in pages:
                admitted.append((kind, pages, at))
        ids = add_pages(db, (page for _, pages, _ in admitted for page in pages if page))
        for kind, pages, at in admitted:
            source, target = (ids.get(page or "", 0) for page in pages)
            if kind == "dismissal":
                add_dismissal(db, target, source, at)
            else:
                db.execute("INSERT OR IGNORE INTO links VALUES (?, ?, ?)", (source, target, at))
