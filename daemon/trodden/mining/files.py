"""The files that `trodden mine` reads."""

import csv
import gzip
import re
import unicodedata
import zlib
from collections.abc import Collection, Iterator
from pathlib import Path

from trodden.errors import TroddenError
from trodden.mining.sessions import Sessions

MAX_LINE_LENGTH = 10_000_000

_SEPARATORS = "\t,;| "
_SEPARATED = re.compile(r"[,;|]")


def read_sessions(path: Path) -> Sessions[str]:
    """A session a line, with white space between its pages."""
    sessions = Sessions.of(filter(None, map(str.split, _lines(path))))
    # An address may hold a comma, so only a file that is clearly a table is refused.
    joined = [name for name in sessions.names if _SEPARATED.search(name)]
    one_page_each = len(sessions.pages) == len(sessions)
    trailing = [name for name in joined if name[-1] in ",;|"]
    if (joined and one_page_each) or 4 * len(trailing) > len(sessions.names):
        raise TroddenError(
            f"{path}: pages must be separated by white space alone, unlike in {joined[0]!r:.80}."
        )
    return sessions


def read_links(path: Path, pages: Collection[str]) -> list[tuple[str, str]]:
    """Two columns, from and to. The separator is the one that makes the most links of `pages`."""
    lines, known = list(_lines(path)), set(pages)

    def links_in(rows: list[list[str]]) -> list[tuple[str, str]]:
        return [(row[0], row[1]) for row in rows if len(row) > 1 and known.issuperset(row[:2])]

    readings = (list(_rows(lines, separator)) for separator in _SEPARATORS)
    rows = max(readings, key=lambda rows: (len(links_in(rows)), sum(len(r) > 1 for r in rows)))
    for number, row in enumerate(rows, 1):
        if len(row) == 1 and known.intersection(re.split(r"[\s,;|]+", row[0])[:1]):
            raise TroddenError(
                f"{path}, line {number}: expected two columns, separated as on the other lines, "
                f"not {row[0]!r:.80}."
            )
    return links_in(rows)


def _rows(lines: list[str], separator: str) -> Iterator[list[str]]:
    for line in lines:
        try:
            quoted = '"' in line and next(csv.reader([line], delimiter=separator))
        except csv.Error:
            quoted = False
        yield [cell for cell in map(str.strip, quoted or line.split(separator)) if cell]


def _lines(path: Path) -> Iterator[str]:
    opened = gzip.open if path.suffix == ".gz" else open
    try:
        with opened(path, "rt", encoding="utf-8-sig") as file:
            while line := file.readline(MAX_LINE_LENGTH + 1):
                if len(line) > MAX_LINE_LENGTH:
                    raise TroddenError(f"{path}: a line is over {MAX_LINE_LENGTH:,} characters.")
                if "\0" in line:
                    raise UnicodeError
                yield unicodedata.normalize("NFC", line)
    except UnicodeError:
        raise TroddenError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise TroddenError(f"{path} is not a whole gzip file: {error}") from None
