"""The one kind of error that is meant for the user's eyes."""

import errno
import sqlite3


class TroddenError(Exception):
    """A failure whose message names the cause and, where there is one, the remedy.

    The command line prints the message; the host and the hub send it with its stable `code`.
    """

    def __init__(self, message: str, code: str = "invalid") -> None:
        super().__init__(message)
        self.code = code


def explain(error: BaseException) -> TroddenError | None:
    """Put a failure of a file or a database in the user's terms. None means a bug."""
    if isinstance(error, TroddenError):
        return error
    if isinstance(error, MemoryError):
        return TroddenError("The computer ran out of memory. Nothing stored was lost.", "memory")
    if isinstance(error, UnicodeDecodeError):
        return TroddenError("The file is not UTF-8 text. Save it as UTF-8, and try again.")
    if isinstance(error, OSError):
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            return _disk_full()
        where = f"{error.filename}: " if error.filename else ""
        return TroddenError(f"{where}{error.strerror or error}", "storage")
    match sqlite_code(error):
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            return _disk_full()
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            return TroddenError("Another Trodden process is busy writing. Try again.", "busy")
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
            return TroddenError(f"Trodden cannot write to its data folder: {error}.", "storage")
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            return TroddenError("A database is damaged. Run `trodden repair`.", "damaged")
    return None


def sqlite_code(error: BaseException) -> int | None:
    """SQLite's primary result code, which is the low byte of the extended one."""
    extended: int | None = getattr(error, "sqlite_errorcode", None)
    return None if extended is None else extended & 0xFF


def _disk_full() -> TroddenError:
    return TroddenError(
        "The disk is full or cannot be written. What was stored is intact; "
        "free some space and Trodden carries on.",
        "disk_full",
    )
