"""Log files, folders and standard input as chunks of whole lines in clean UTF-8."""

import bz2
import gzip
import re
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from io import BufferedIOBase, BufferedReader, RawIOBase
from pathlib import Path
from typing import Any, NamedTuple

from trodden.errors import TroddenError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

CHUNK_BYTES = 16 * 2**20
MAX_LINE_BYTES = 2**16
"""A longer line may be cut, and so be malformed. Servers refuse requests an eighth as long."""
MAX_EXPANSION = 600
"""Real logs shrink 10 to 50 times."""

_DECOMPRESSORS: dict[bytes, Callable[[Any], BufferedIOBase]] = {
    b"\x1f\x8b": lambda file: gzip.GzipFile(fileobj=file),
    b"BZh": bz2.BZ2File,
    b"\x28\xb5\x2f\xfd": zstd.ZstdFile,
}
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"
_W3C_HEADER = re.compile(rb"#Fields:(.*)")
# Quotes split a line, so an escaped one is written in the way that JSON logs allow too.
_ESCAPES = {rb"\\": rb"\u005c", rb"\"": rb"\u0022"}


class LogFile(NamedTuple):
    path: Path | None
    """None is standard input."""
    named: bool
    """By the user, rather than found in a folder."""

    @property
    def name(self) -> str:
        return str(self.path or "standard input")


class Chunk(NamedTuple):
    text: bytes
    w3c_fields: str | None
    """The `#Fields` line in force."""
    unfinished: bool
    """The file ends here without a newline, so the last line may have been cut."""


class _Counted(RawIOBase):
    """Tells how much was read, which a pipe cannot."""

    def __init__(self, file: Any) -> None:
        self._file = file
        self.bytes_read = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size: int = self._file.readinto(buffer)
        self.bytes_read += size
        return size


def find_logs(paths: Sequence[Path]) -> list[LogFile]:
    logs = []
    for path in paths:
        if path.is_dir():
            inside = (file for file in sorted(path.rglob("[!.]*")) if file.is_file())
            logs += [LogFile(file, named=False) for file in inside]
        else:
            logs.append(LogFile(None if str(path) == "-" else path, named=True))
    return logs


def read_chunks(log: LogFile) -> Iterator[tuple[Chunk, int]]:
    """Each chunk, and how many of the file's own bytes have been read so far."""
    with log.path.open("rb") if log.path else nullcontext(sys.stdin.buffer) as file:
        source = _Counted(file)
        fields = None
        try:
            for text in _whole_lines(source, log.name):
                for part in _before_each_header(_cleaned(text)):
                    if header := _W3C_HEADER.match(part):
                        fields = header[1].decode()
                    yield Chunk(part, fields, not part.endswith(b"\n")), source.bytes_read
        except (EOFError, OSError, zlib.error, zstd.ZstdError) as error:
            raise TroddenError(
                f"{log.name} is damaged or cut short ({error}). Nothing was imported."
            ) from error


def _whole_lines(source: _Counted, name: str) -> Iterator[bytes]:
    raw = BufferedReader(source)
    stream: BufferedIOBase = raw
    for magic, decompressor in _DECOMPRESSORS.items():
        if raw.peek().startswith(magic):
            stream = decompressor(raw)
    size = 0
    while text := stream.read(CHUNK_BYTES):
        size += len(text)
        if size > max(CHUNK_BYTES, MAX_EXPANSION * source.bytes_read):
            raise TroddenError(
                f"{name} unpacks to over {MAX_EXPANSION} times its size, which no log does. "
                "If it is one, unpack it first. Nothing was imported."
            )
        yield text.removeprefix(_BYTE_ORDER_MARK) + stream.readline(MAX_LINE_BYTES)


def _cleaned(text: bytes) -> bytes:
    """Each test is far quicker than the replacement that it guards."""
    if not text.isascii():
        # Other bytes are written as servers themselves escape them.
        text = text.decode(errors="backslashreplace").encode()
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if b"\0" in text:
        text = text.replace(b"\0", b"")  # the hole that `copytruncate` leaves
    if b"\1" in text:
        text = text.replace(b"\1", rb"\x01")  # reading.py needs a byte that no line holds
    if b"\\" in text:
        text = re.sub(rb'\\[\\"]', lambda escape: _ESCAPES[escape[0]], text)
    return _without_long_lines(text)


def _without_long_lines(text: bytes) -> bytes:
    probes = range(0, len(text) - MAX_LINE_BYTES, MAX_LINE_BYTES)
    if all(text.find(b"\n", start, start + MAX_LINE_BYTES) >= 0 for start in probes):
        return text
    return b"\n".join(line[:MAX_LINE_BYTES] for line in text.split(b"\n"))


def _before_each_header(text: bytes) -> Iterator[bytes]:
    start = 0
    while b"#" in text and (end := text.find(b"\n#Fields:", start) + 1):
        yield text[start:end]
        start = end
    if text:
        yield text[start:]
