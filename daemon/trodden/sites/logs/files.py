"""Log files, folders and standard input as blocks of whole lines in clean UTF-8."""

import bz2
import gzip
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

MAX_LINE_BYTES = 2**16
"""A longer line may be cut, and so be malformed. Servers refuse requests an eighth as long."""
MAX_EXPANSION = 600
"""Real logs shrink 10 to 50 times."""

_DECOMPRESSORS: dict[bytes, Callable[[Any], BufferedIOBase]] = {
    b"\x1f\x8b": lambda file: gzip.GzipFile(fileobj=file),
    b"BZh": bz2.BZ2File,
    b"\x28\xb5\x2f\xfd": zstd.ZstdFile,
}
_ALWAYS_UNPACKED_BYTES = 10_000_000
_BLOCK_BYTES = 2**17  # small enough to stay in the processor's cache


class LogFile(NamedTuple):
    path: Path | None
    """None is standard input."""
    named: bool
    """By the user, rather than found in a folder."""

    @property
    def name(self) -> str:
        return str(self.path or "standard input")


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


def read_blocks(log: LogFile) -> Iterator[tuple[bytes, int]]:
    """Each block of lines, and how many of the file's own bytes have been read so far."""
    with log.path.open("rb") if log.path else nullcontext(sys.stdin.buffer) as file:
        source = _Counted(file)
        stream = _unpacked(BufferedReader(source))
        size = 0
        try:
            while block := stream.read(_BLOCK_BYTES):
                block += stream.readline(MAX_LINE_BYTES)
                size += len(block)
                if size > max(_ALWAYS_UNPACKED_BYTES, MAX_EXPANSION * source.bytes_read):
                    raise TroddenError(
                        f"{log.name} unpacks to over {MAX_EXPANSION} times its size, which no log "
                        "does. If it is one, unpack it first. Nothing was imported."
                    )
                yield _cleaned(block), source.bytes_read
        except (EOFError, OSError, zlib.error, zstd.ZstdError) as error:
            raise TroddenError(
                f"{log.name} is damaged or cut short ({error}). Nothing was imported."
            ) from error


def _unpacked(file: BufferedReader) -> BufferedIOBase:
    for magic, decompressor in _DECOMPRESSORS.items():
        if file.peek().startswith(magic):
            return decompressor(file)
    return file


def _cleaned(block: bytes) -> bytes:
    """Each test is far quicker than the replacement that it guards."""
    if not block.isascii():
        # Bytes that are not UTF-8 are written as servers themselves escape them.
        block = block.decode("utf-8-sig", "backslashreplace").encode()
    if b"\r" in block:
        block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if b"\0" in block:
        block = block.replace(b"\0", b"")  # the hole that `copytruncate` leaves
    if b"\1" in block:
        block = block.replace(b"\1", rb"\x01")  # reading.py needs a byte that no line holds
    return block
