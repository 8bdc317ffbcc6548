"""Find passwords and tokens in addresses and titles, so that they are never stored."""

import re
from urllib.parse import unquote

REDACTED = "_redacted_"
MAX_TITLE_LENGTH = 300

_SECRET_NAME = re.compile(
    r"(?!(?:page|next|nextpage|paging|continuation)[-_]?token$)"
    r".*(?:token|secret|passw(?:or)?d|passphrase|passcode|signature|credentials?|assertion"
    r"|(?:api|app|access|auth|private|session|license|reset|activation)[-_]?key|sess(?:ion)?[-_]?id"
    r"|(?:auth|access|oob|otp|reset|login|verification|confirmation|activation)[-_]?code)"
    r"(?:[-_]?(?:\d|key|hash|value|confirm(?:ation)?|again|repeat))?"
    r"|(?:.*[-_\[])?(?:pass|pwd|pw)\d?|otp|totp|jwt|sig|hmac|nonce|bearer|authorization|csrf|xsrf"
    r"|code_verifier|saml(?:request|response)|x-(?:amz|goog)-.*",
    re.IGNORECASE,
)
# `?code=US` and `?key=PROJ-12345` pick a page; the same names with a random value are secrets.
_SECRET_IF_OPAQUE = re.compile(
    r"code|state|key|auth|sid|session|ticket|hash|reset|invite|magic|tok|rlkey|session_state"
    r"|verify|confirm",
    re.IGNORECASE,
)
_OPAQUE = re.compile(r"(?=.*\d)(?=.*[A-Za-z])\S{12,}|\S{20,}")
_READABLE = re.compile(r"[A-Z]{2,10}-?\d{3,}|(?:[A-Za-z][a-z]*|\d{1,4})(?:[-+](?:[a-z]+|\d{1,4}))+")
_KNOWN_TOKEN = re.compile(
    r"eyJ[\w-]{8,}\.[\w-]{2,}\.[\w-]*|\b(?:gh[pousr]_|glpat-|xox[abp]-|[sr]k_live_)[\w-]{16,}"
    r"|\bbot\d+:[\w-]{20,}|(?<=/services/)T[A-Z\d]+/B[A-Z\d]+/\w+"
)
_PATH_PARAMETER = re.compile(r"(?:[;&!]|(?<=/))([\w-]+=[^/;&]*)")
_COOKIELESS_SESSION = re.compile(r"/\(S\(\w+\)\)")
# After an action, a token may come a segment or two later. After a mere noun it must come next
# and last, since `/auth/` is also a folder of source code.
_BEFORE_PATH_TOKEN = re.compile(
    r"/(?:[a-z]+[-_]?)??(?:reset|verify|verification|confirm|confirmation|activate|activation|magic"
    r"|invit(?:e|ation)s?|unsubscribe|recover|webhooks?)(?:[-_]?(?:password|link|e?mail|account))?"
    r"(?P<soon>(?:/[^/]*){1,3})"
    r"|/(?:tokens?|passwords?|login|signin|auth)(?P<last>/(?!0x)(?=[^/]*\d)[^/]*)/?$",
    re.IGNORECASE,
)
_RANDOM_RUN = re.compile(r"(?=[^\W_]{0,19}\d[A-Za-z])[^\W_]{8}|[^\W_]{20}|\d{12}")
_NESTED_PARAMETER = re.compile(r"[?&#;]([^?&#;=\s]+=[^?&#;\s]*)")
_USER_INFO = re.compile(r"(?<![^\s/])[^\s/:@]+:[^\s/@]+@(?=[\w-]+[.:/])")
_PATH_IN_TEXT = re.compile(r"(?:^|\.[a-z]{2,}|:\d+)(/[^\s?#]+)")
_MAX_NESTING = 3
_SHORTEST_OAUTH_CODE = 6


def without_secret_parameters(parameters: list[str]) -> list[str]:
    """Drop each `name=value` that is a secret, or that wraps an address holding one."""
    values = dict(parameter.lower().partition("=")[::2] for parameter in parameters)
    is_oauth_answer = "state" in values and len(values.get("code", "")) >= _SHORTEST_OAUTH_CODE
    dropped = ("code=", "state=") if is_oauth_answer else ()
    return [
        parameter
        for parameter in parameters
        if not parameter.lower().startswith(dropped) and not _is_secret(parameter)
    ]


def without_path_secrets(path: str) -> str:
    """Drop session ids, and blank out tokens such as the one in `/reset-password/TOKEN`."""
    if "=" in path:
        path = _PATH_PARAMETER.sub(
            lambda found: "" if _is_secret_pair(found[1]) else found[0], path
        )
    path = _KNOWN_TOKEN.sub(REDACTED, _COOKIELESS_SESSION.sub("", path))
    return _BEFORE_PATH_TOKEN.sub(_redact_random_segments, path)


def safe_title(title: str) -> str:
    """A title fit to store: one short line. Untitled pages are often titled by their address."""
    title = " ".join(title[: 4 * MAX_TITLE_LENGTH].split())
    if not title.isprintable():
        title = re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", "", title)
    return "" if _holds_secret(title) else title[:MAX_TITLE_LENGTH]


def _redact_random_segments(found: re.Match[str]) -> str:
    start, end = found.span("soon" if found["soon"] else "last")
    segments = found.string[start:end].split("/")
    redacted = (REDACTED if _RANDOM_RUN.search(unquote(each)) else each for each in segments)
    return (
        found.string[found.start() : start] + "/".join(redacted) + found.string[end : found.end()]
    )


def _is_secret(parameter: str, depth: int = 0) -> bool:
    name, _, value = parameter.partition("=")
    return _is_secret_pair(parameter) or (
        depth < _MAX_NESTING and _holds_secret(unquote(value or name), depth + 1)
    )


def _is_secret_pair(parameter: str) -> bool:
    name, _, value = parameter.partition("=")
    name = unquote(name).rstrip("]")
    if _SECRET_IF_OPAQUE.fullmatch(name):
        return bool(_OPAQUE.fullmatch(value) and not _READABLE.fullmatch(value))
    return bool(value and _SECRET_NAME.fullmatch(name))


def _holds_secret(text: str, depth: int = 0) -> bool:
    if _KNOWN_TOKEN.search(text) or ("@" in text and _USER_INFO.search(text)):
        return True
    paths = _PATH_IN_TEXT.findall(text) if "/" in text else ()
    if any(without_path_secrets(path) != path for path in paths):
        return True
    nested = _NESTED_PARAMETER.findall(text) if "=" in text else ()
    return any(_is_secret(parameter, depth) for parameter in nested)
