"""Links from a table with a row for each, as a CMS or a crawler exports it."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from unicodedata import normalize

from trodden.errors import TroddenError
from trodden.sites.links.html import page_address
from trodden.sites.links.listings import Listing
from trodden.sites.scope import Scope

MAX_TABLE_BYTES = 1_000_000_000

_SEPARATORS = "\t,;| "
_LINES_TO_SNIFF = 100
_ADDRESS = re.compile(r"/|https?://", re.IGNORECASE)
_SOURCE = re.compile(r"(?:from|source|origin)(?:[ _-]?(?:url|page|path))?", re.IGNORECASE)
_TARGET = re.compile(r"(?:to|target|destination)(?:[ _-]?(?:url|page|path))?", re.IGNORECASE)


def read_table(scope: Scope, path: Path) -> list[Listing]:
    links: defaultdict[str, list[str]] = defaultdict(list)
    for source, target in _rows(path):
        if address := page_address(scope, source, f"{scope.url}/"):
            found = links[address]
            if (to := page_address(scope, target, scope.url + address)) and to != address:
                found.append(to)
    if not any(links.values()):
        raise TroddenError(
            f"{path} has no link on {scope.url}. Each row needs two addresses, from and to, "
            "as whole URLs or as paths that start with /."
        )
    return [Listing(address, targets) for address, targets in links.items()]


def _rows(path: Path) -> Iterator[tuple[str, str]]:
    """Whatever stands above the first link is a title or a header."""
    text = _text(path)
    reader = csv.reader(io.StringIO(text), delimiter=_separator(text), skipinitialspace=True)
    columns: tuple[int, int] | None = None
    started = False
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if not any(cells) or cells[0].startswith("#") or (_named_columns(cells) and started):
                continue
            if not started and (named := _named_columns(cells)):
                columns = named
            elif columns := columns or _address_columns(cells):
                source, target = (cells[n] if n < len(cells) else None for n in columns)
                if source is None or target is None or not _ADDRESS.match(source):
                    raise csv.Error(f"{' '.join(cells)[:100]!r} is not two addresses")
                started = True
                yield source, target or source
    except csv.Error as error:
        raise TroddenError(f"{path}, line {reader.line_num}: {error}.") from error


def _text(path: Path) -> str:
    if path.stat().st_size > MAX_TABLE_BYTES:
        raise TroddenError(f"{path} is larger than {MAX_TABLE_BYTES:,} bytes.")
    try:
        return normalize("NFC", path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise TroddenError(f"{path} is not UTF-8 text. Save it as CSV in UTF-8.") from error


def _separator(text: str) -> str:
    """The one that parts the most lines into two addresses. Addresses hold commas themselves."""
    lines = text[: 2**16].split("\n")[:_LINES_TO_SNIFF]

    def link_rows(separator: str) -> int:
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        return sum(bool(_address_columns(row) or _named_columns(row)) for row in rows)

    return max(_SEPARATORS, key=link_rows)


def _address_columns(cells: list[str]) -> tuple[int, int] | None:
    places = [n for n, cell in enumerate(cells) if _ADDRESS.match(cell.strip())]
    return (places[0], places[1]) if len(places) > 1 else None


def _named_columns(cells: list[str]) -> tuple[int, int] | None:
    sources, targets = (
        [n for n, cell in enumerate(cells) if name.fullmatch(cell.strip())]
        for name in (_SOURCE, _TARGET)
    )
    return (sources[0], targets[0]) if sources and targets else None
