"""The HTML file that every browser writes when asked to export its bookmarks."""

import re

from selectolax.lexbor import LexborHTMLParser

from trodden.history.records import Bookmark

# Seconds, which some exporters extend to milliseconds or microseconds.
_DATE = re.compile(r"([0-9]{1,10})(?:[0-9]{3}){0,2}")
# Only the links matter, and the parser's time would grow with the square of the folders' depth.
_FOLDER_TAGS = re.compile(rb"</?dl>", re.IGNORECASE)


def read_bookmarks(content: bytes) -> list[Bookmark]:
    page = LexborHTMLParser(_FOLDER_TAGS.sub(b"", content), encoding=True)
    return [
        Bookmark(
            url.strip(), _seconds(link.attributes.get("add_date")), " ".join(link.text().split())
        )
        for link in page.css("a")
        if (url := link.attributes.get("href"))
    ]


def _seconds(date: str | None) -> float:
    match = _DATE.fullmatch((date or "").strip())
    return float(match[1]) if match else 0
