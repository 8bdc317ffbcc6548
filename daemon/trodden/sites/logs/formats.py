"""Recognising a log's format from one of its lines."""

import re
from functools import lru_cache

from trodden.sites.logs.directives import read_nginx
from trodden.sites.logs.layout import Layout, first_client, iso_time, request_from
from trodden.sites.logs.templates import layout_of

_WORD = r"(?:[^ ,]|, ?)+"
_COMMON_HEADS = {
    rf"{_WORD} - [^\[]+": "$remote_addr - $remote_user",
    rf"\S+ {_WORD} - [^\[]+": "$host $remote_addr - $remote_user",
    rf"{_WORD} \S+\.\S+ \S+": "$remote_addr $host $remote_user",
    rf"{_WORD} \S+ \S+": "$remote_addr $ident $remote_user",
}
_COMMON = re.compile(r'([^"]{5,500}?) \[\d\d/\w+/\d+:[^\]]+\] "[^"]*" \d+ (.*)')
_LOAD_BALANCER = re.compile(r'(\w+ )?\d{4}-\d\d-\d\dT\S+ (?:\S+ ){10}"[^"]*" "[^"]*"(.*)')
_LOAD_BALANCER_FORMAT = (
    "$time_iso8601 $name $remote_addr:$port $target $_ $_ $_ $status $_ $_ $_ "
    '"$request" "$http_user_agent"'
)
_MOST_QUOTES = 200


def recognise(line: str, w3c_fields: str | None) -> Layout | None:
    if line.startswith("{"):
        return _CADDY if '"request":' in line else _TRAEFIK if '"RequestPath":' in line else None
    if line.count('"') % 2 or line.count('"') > _MOST_QUOTES:
        return None
    if common := _COMMON.fullmatch(line):
        return _common(*common.groups())
    if balancer := _LOAD_BALANCER.fullmatch(line):
        kind = "$type " if balancer[1] else ""
        others = '"$_' * balancer[2].count('"')
        return _layout(kind + _LOAD_BALANCER_FORMAT + others)
    return _w3c(w3c_fields.lower().split(), line) if w3c_fields else None


def _common(head: str, tail: str) -> Layout | None:
    """Apache's and nginx's formats, with or without a host, a referer and further fields."""
    start = next((start for shape, start in _COMMON_HEADS.items() if re.fullmatch(shape, head)), "")
    if not start:
        return None
    count = tail.count('"') // 2
    names = ["http_referer", "http_user_agent"] if count >= 2 else []
    # Only a field that holds a bare client address is taken for one.
    names += ["http_x_forwarded_for"] * (count - len(names))
    quoted_fields = "".join(f'"${name}"$_' for name in names)
    return _layout(f'{start} [$time_local] "$request" $status $_{quoted_fields}')


@lru_cache
def _layout(nginx_format: str) -> Layout:
    return layout_of(read_nginx(nginx_format))


def _w3c(names: list[str], line: str) -> Layout | None:
    """IIS and CloudFront. Some IIS modules quote their fields."""
    has_quotes = '"' in line and "\t" not in line

    def field(*choices: str) -> str | None:
        place = next((names.index(name) + 1 for name in choices if name in names), None)
        if place is None:
            return None
        return f"""trim(part[{place}], '"')""" if has_quotes else f"part[{place}]"

    zone = " || '+00'" if "time" in names else ""
    day, clock = field("date", "date-local"), field("time", "time-local")
    path, status, client = field("cs-uri-stem", "cs-uri"), field("sc-status"), field("c-ip")
    if not (day and clock and path and status and client):
        return None
    forwarded = field("x-forwarded-for", "cs(x-forwarded-for)")
    separator = "\t" if "\t" in line else " "
    return Layout(
        part=r"""regexp_extract_all(line, '"[^"]*"|\S+')"""
        if has_quotes
        else f"string_split(rtrim(line), '{separator}')",
        fits=f"len(part) = {len(names)}",
        request=request_from(field("cs-method") or "'GET'", path, field("cs-uri-query")),
        status=status,
        time=iso_time(f"{day} || ' ' || {clock}{zone}"),
        client=first_client([forwarded] if forwarded else [], client),
        host=field("x-host-header", "cs-host", "cs(host)") or "NULL",
        referer=field("cs(referer)") or "NULL",
        agent=field("cs(user-agent)") or "NULL",
    )


def _json_part(*paths: str) -> str:
    return f"try(json_extract_string(line, {[f'$.{path}' for path in paths]}))"


_CADDY = Layout(
    part=_json_part(
        *("request.method", "request.uri", "status", "ts", "request.host"),
        *("request.headers.Referer[0]", "request.headers.User-Agent[0]"),
        *("request.headers.X-Forwarded-For[0]", "request.client_ip", "request.remote_ip"),
        "request.remote_addr",
    ),
    fits="part IS NOT NULL",
    request=request_from("part[1]", "part[2]"),
    status="part[3]",
    time=f"coalesce(try_cast(part[4] AS DOUBLE), {iso_time('part[4]')})",
    host="part[5]",
    referer="coalesce(part[6], '-')",
    agent="coalesce(part[7], '-')",
    client=first_client(["part[8]"], "part[9], part[10], part[11]"),
)
# Traefik logs no headers unless it is told to, so a missing one means nothing.
_TRAEFIK = Layout(
    part=_json_part(
        *("RequestMethod", "RequestPath", "DownstreamStatus", "StartUTC", "RequestHost"),
        *("request_Referer", "request_User-Agent", "ClientHost"),
    ),
    fits="part IS NOT NULL",
    request=request_from("part[1]", "part[2]"),
    status="part[3]",
    time=iso_time("part[4]"),
    host="part[5]",
    referer="coalesce(part[6], if(part[7] IS NULL, NULL, '-'))",
    agent="part[7]",
    client="part[8]",
)
