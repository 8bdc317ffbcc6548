"""Cutting logs into chunks for DuckDB, which reads a file far faster than text handed to it."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, cycle
from pathlib import Path
from typing import NamedTuple

from trodden.sites.logs.files import MAX_LINE_BYTES

CHUNK_BYTES = 32 * 2**20
MAX_CHUNK_LINE_BYTES = 32 * MAX_LINE_BYTES

_W3C_HEADER = re.compile(rb"^(?=#Fields:)", re.MULTILINE)
_FIRST_LINES = 20


class Chunk(NamedTuple):
    path: Path
    first_lines: list[str]
    w3c_fields: str | None
    """The `#Fields` line in force."""
    unfinished_line: str
    """What follows the file's last newline, which may have been cut."""
    position: int
    """How many of the log's own bytes have been read."""


class Spool:
    """Files that are written over in turn: a chunk lasts until `count` more have been cut."""

    def __init__(self, folder: Path, count: int) -> None:
        self._paths = cycle(folder / f"chunk-{number}" for number in range(count))

    def chunks(self, blocks: Iterable[tuple[bytes, int]]) -> Iterator[Chunk]:
        pieces = _with_w3c_fields(blocks)
        upcoming = next(pieces, None)
        while upcoming:
            first, _, fields = upcoming
            (path := next(self._paths)).touch()
            following, upcoming = chain([upcoming], pieces), None
            # Writing over a file's pages costs a third as much as having new ones allotted.
            with path.open("r+b") as file:
                for piece in following:
                    if piece[2] != fields or file.tell() >= CHUNK_BYTES:
                        upcoming = piece
                        break
                    text, position, _ = piece
                    file.write(text if text.endswith(b"\n") else text + b"\n")
                file.truncate()
            first_lines = first.decode().split("\n", _FIRST_LINES)[:_FIRST_LINES]
            yield Chunk(path, first_lines, fields, text.rpartition(b"\n")[2].decode(), position)


def _with_w3c_fields(
    blocks: Iterable[tuple[bytes, int]],
) -> Iterator[tuple[bytes, int, str | None]]:
    fields = None
    for block, position in blocks:
        has_header = b"#" in block and b"#Fields:" in block
        for text in filter(None, _W3C_HEADER.split(block) if has_header else [block]):
            if text.startswith(b"#Fields:"):
                fields = text.partition(b"\n")[0].removeprefix(b"#Fields:").decode()
            yield text, position, fields
