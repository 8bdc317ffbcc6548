"""Apache `LogFormat` and nginx `log_format` strings, read into nginx's variable names."""

import re
import shlex
from collections.abc import Callable
from typing import NamedTuple

from trodden.errors import TroddenError

MAX_FORMAT_LENGTH = 4000


class Field(NamedTuple):
    name: str
    """An nginx variable, or for a time in Apache's own format, its `strftime` pattern."""


Template = list[str | Field]
"""Literal text and fields."""

_NGINX_FIELD = re.compile(r"\$(?:\{(\w+)\}|(\w+))")
_APACHE_FIELD = re.compile(r"%[<>]?!?[\d,]*(?:\{([^}]*)\})?[<>]?(U%q|\^\w\w|[a-zA-Z%])")
_AS_CONFIGURED = re.compile(
    r"""(?:LogFormat|log_format)\s|"(?:[^"\\]|\\.)*"(?: \w+)?$|'.*';?$""", re.DOTALL
)
_APACHE_NAMES = {
    "h": "remote_addr",
    "a": "remote_addr",
    "u": "remote_user",
    "v": "server_name",
    "V": "host",
    "r": "request",
    "m": "request_method",
    "U%q": "request_uri",
    "U": "uri",
    "q": "args",
    "s": "status",
}
_APACHE_CLOCKS = {"sec": "msec", "msec": "milliseconds", "usec": "microseconds"}


def read_directive(text: str) -> Template:
    """A whole directive as it stands in a configuration file, or only its format string."""
    if len(text) > MAX_FORMAT_LENGTH:
        raise TroddenError(f"A log format may be {MAX_FORMAT_LENGTH:,} characters long at most.")
    text = _format_string(text.strip()).replace(r"\"", '"').replace(r"\t", "\t").removesuffix(r"\n")
    return read_nginx(text) if _NGINX_FIELD.search(text) else _read_apache(text)


def read_nginx(text: str) -> Template:
    text = text.replace("$uri$is_args$args", "$request_uri")
    text = text.replace("$scheme://$host$request_uri", "$request_uri")
    return _template(text, _NGINX_FIELD, lambda field: [Field((field[1] or field[2]).lower())])


def _read_apache(text: str) -> Template:
    return _template(text, _APACHE_FIELD, lambda field: _apache_field(field[1] or "", field[2]))


def _template(
    text: str, fields: re.Pattern[str], read: Callable[[re.Match[str]], Template]
) -> Template:
    items: Template = []
    position = 0
    for field in fields.finditer(text):
        items += [text[position : field.start()], *read(field)]
        position = field.end()
    template: Template = []
    for item in filter(None, [*items, text[position:]]):
        if template and isinstance(item, str) and isinstance(template[-1], str):
            template[-1] += item
        else:
            template.append(item)
    return template


def _apache_field(argument: str, letter: str) -> Template:
    argument = re.sub(r"^(?:begin|end):?", "", argument) if letter == "t" else argument
    match letter:
        case "%":
            return ["%"]
        case "i":
            return [Field("http_" + argument.lower().replace("-", "_"))]
        case "t" if not argument:
            return ["[", Field("time_local"), "]"]
        case "t" if "%" in argument:
            return [Field(argument.replace("%T", "%H:%M:%S").replace("%F", "%Y-%m-%d"))]
        case "t":
            return [Field(_APACHE_CLOCKS.get(argument, "other"))]
    return [Field(_APACHE_NAMES.get(letter, "other"))]


def _format_string(text: str) -> str:
    if not _AS_CONFIGURED.match(text):
        return text
    try:
        words = shlex.split(re.sub(r"\\\r?\n", "", text).removesuffix(";"), comments=True)
    except ValueError as error:
        raise TroddenError(f"The log format cannot be read: {error}.") from error
    match words:
        case ["LogFormat", string, *_]:
            return string
        case ["log_format", _, *strings]:
            return "".join(string for string in strings if not string.startswith("escape="))
    return "".join(words) if text.startswith("'") else words[0]
