"""From a format's template to its layout.

One regular expression over a whole line costs five times as much as splitting the line at its
quotes and matching only the short pieces between them.
"""

import re
from collections.abc import Iterator

from trodden.errors import TroddenError
from trodden.sites.logs.directives import Field, Template
from trodden.sites.logs.layout import (
    Layout,
    first_client,
    formatted_time,
    iso_time,
    quoted,
    request_from,
)

_FORWARDED = (
    "http_cf_connecting_ip",
    "http_true_client_ip",
    "http_x_forwarded_for",
    "proxy_add_x_forwarded_for",
    "http_x_real_ip",
)
_LOCAL_TIME = "%d/%b/%Y:%H:%M:%S %z"
_CLOCKS = {"msec": 1, "milliseconds": 1000, "microseconds": 1_000_000}
_WITH_SPACES = {"time_local": r"\S+ \S+", "request": r"\S+ \S+(?: HTTP\S*)?"}
_WORD_OR_LIST = "[^ ,]*(?:, ?[^ ,]+)*"
_USER_THEN_TIME = [Field("remote_user"), " ["]  # a user's name may have spaces


def layout_of(template: Template) -> Layout:
    pieces = _between_quotes(template)
    fields: dict[str, list[str]] = {}
    for name, expression in _expressions(pieces):
        fields.setdefault(name, []).append(expression)

    def first(*names: str) -> str | None:
        return next((fields[name][0] for name in names if name in fields), None)

    forwarded = [expression for name in _FORWARDED for expression in fields.get(name, [])]
    request = first("request")
    if not request and (path := first("request_uri", "uri", "document_uri")):
        query = None if "request_uri" in fields else first("args", "query_string")
        request = request_from(first("request_method") or "'GET'", path, query)
    peer = first("remote_addr", "realip_remote_addr", "proxy_protocol_addr", *_FORWARDED)
    return Layout(
        part="""string_split(line, '"')""" if len(pieces) > 1 else "[line]",
        fits=f"len(part) = {len(pieces)}",
        request=_required(request, "request (%r or $request)"),
        status=_required(first("status"), "status (%>s or $status)"),
        time=_required(_time(fields), "time (%t or $time_local)"),
        client=first_client(forwarded, _required(peer, "client (%h or $remote_addr)")),
        host=first("host", "http_host", "server_name") or "NULL",
        referer=first("http_referer") or "NULL",
        agent=first("http_user_agent") or "NULL",
    )


def _required(expression: str | None, what: str) -> str:
    if expression is None:
        raise TroddenError(f"The log format has no {what}, and Trodden needs that.")
    return expression


def _time(fields: dict[str, list[str]]) -> str | None:
    if "time_local" in fields:
        return formatted_time(fields["time_local"][0], _LOCAL_TIME)
    if "time_iso8601" in fields:
        return iso_time(fields["time_iso8601"][0])
    for name, per_second in _CLOCKS.items():
        if name in fields:
            return f"try_cast({fields[name][0]} AS DOUBLE) / {per_second}"
    if patterns := [name for name in fields if "%" in name]:
        text = " || ' ' || ".join(fields[pattern][0] for pattern in patterns)
        return formatted_time(text, " ".join(patterns))
    return None


def _between_quotes(template: Template) -> list[Template]:
    pieces: list[Template] = [[]]
    for item in template:
        if isinstance(item, Field):
            pieces[-1].append(item)
        else:
            first, *others = item.split('"')
            pieces[-1] += [first] if first else []
            pieces += [[text] if text else [] for text in others]
    return pieces


def _expressions(pieces: list[Template]) -> Iterator[tuple[str, str]]:
    for number, piece in enumerate(pieces, 1):
        for place, item in enumerate(piece):
            if isinstance(item, Field):
                yield item.name, _extraction(f"part[{number}]", piece, place)


def _extraction(part: str, piece: Template, place: int) -> str:
    if len(piece) == 1:
        return part
    if place == 0 and piece[0] == Field("remote_addr") and _stop(piece, 0) == " ":
        return f"split_part({part}, ' ', 1)"  # every line pays for this one
    patterns = [_pattern(piece, each) for each in range(min(place + 2, len(piece)))]
    patterns[place] = f"({patterns[place]})"
    return f"regexp_extract({part}, {quoted('^' + ''.join(patterns))}, 1)"


def _pattern(piece: Template, place: int) -> str:
    """Where the next character always decides how a match goes on, RE2 is four times as fast."""
    item = piece[place]
    if isinstance(item, str):
        after_user = piece[place - 1 : place + 1] == _USER_THEN_TIME
        return _literal(item.lstrip() if after_user else item)
    if "%" in item.name:
        return re.sub(r"%.|.", _time_part, item.name)
    if place + 1 == len(piece):
        return r"\d+" if item.name == "status" else ".*"
    stop = "[" if piece[place : place + 2] == _USER_THEN_TIME else _stop(piece, place)
    if stop == " ":
        return _WITH_SPACES.get(item.name, _WORD_OR_LIST)
    # These may well be part of the field too, as in `2001:db8::1:443`.
    return r"\S*" if stop in ":./-" else rf"[^\x{{{ord(stop):x}}}]*"


def _time_part(part: re.Match[str]) -> str:
    """Of a `strftime` pattern."""
    return r" ?[+-]?\w+" if len(part[0]) == 2 else _literal(part[0])


def _literal(text: str) -> str:
    return re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", text)


def _stop(piece: Template, place: int) -> str:
    following = piece[place + 1]
    return following[0] if isinstance(following, str) else ":"
