"""A log format, as the SQL that takes one `line` apart."""

from typing import NamedTuple

_ADDRESS = r"^ *(\d+\.\d+\.\d+\.\d+|[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*)(?:[, ]|$)"


class Layout(NamedTuple):
    """`part` splits the line; the other expressions read `part`. NULL: the format has no such."""

    part: str
    fits: str
    request: str
    """The method, a space and the target; anything may follow."""
    status: str
    time: str
    """In Unix seconds."""
    client: str
    host: str = "NULL"
    referer: str = "NULL"
    agent: str = "NULL"


def quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def first_client(forwarded: list[str], peer: str) -> str:
    """The first address that a proxy reported, or else whoever connected."""
    reported = (f"nullif(regexp_extract({field}, '{_ADDRESS}', 1), '')" for field in forwarded)
    return f"coalesce({', '.join([*reported, peer])})"


def request_from(method: str, path: str, query: str | None = None) -> str:
    mark = f"coalesce('?' || nullif(nullif(ltrim({query}, '?'), '-'), ''), '')" if query else "''"
    return f"{method} || ' ' || replace({path}, ' ', '%20') || {mark}"


def iso_time(text: str) -> str:
    """Without an offset, it is in the connection's time zone."""
    return f"epoch(try_cast({text} AS TIMESTAMPTZ))"


def formatted_time(text: str, pattern: str) -> str:
    return f"epoch(try_strptime({text}, {quoted(pattern)})::TIMESTAMPTZ)"
