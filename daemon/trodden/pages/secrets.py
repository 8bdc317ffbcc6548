"""Find passwords and tokens in addresses and titles, so that they are never stored."""

import re
from urllib.parse import unquote

REDACTED = "_redacted_"
MAX_TITLE_LENGTH = 300

_SECRET_NAME = re.compile(
    r".*(?:token|secret|passw(?:or)?d|passphrase|passcode|signature|credentials?|assertion"
    r"|(?:api|access|auth|private|session|license|reset)[-_]?key|sess(?:ion)?[-_]?id"
    r"|(?:auth|access|oob|otp|reset|login|verification|confirmation|activation)[-_]?code)"
    r"|pass|pwd|pw|otp|totp|jwt|sig|hmac|nonce|bearer|authorization|csrf|xsrf|code_verifier"
    r"|saml(?:request|response)|x-(?:amz|goog)-.*",
    re.IGNORECASE,
)
# `?code=US` and `?key=price` pick a page; the same names with a random-looking value are secrets.
_SECRET_IF_OPAQUE = re.compile(
    r"code|state|key|auth|sid|session|ticket|hash|reset|invite|magic|tok|rlkey|session_state",
    re.IGNORECASE,
)
_OPAQUE = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[^\s]{12,}|[^\s]{24,}")
_KNOWN_TOKEN = re.compile(
    r"eyJ[\w-]{8,}\.[\w-]{2,}\.[\w-]*|\b(?:gh[pousr]_|glpat-|xox[abp]-|[sr]k_live_)[\w-]{16,}"
)
_PATH_PARAMETER = re.compile(r"(?:[;&!]|(?<=/))([\w-]+=[^/;&]*)")
_COOKIELESS_SESSION = re.compile(r"/\(S\(\w+\)\)")
_BEFORE_PATH_TOKEN = re.compile(
    r"/(?:[a-z]+[-_])?(?:reset|verify|verification|confirm|confirmation|activate|activation|magic"
    r"|invit(?:e|ation)s?|unsubscribe|tokens?|passwords?|recover|login|signin|auth|webhooks?)"
    r"(?:[-_]?[a-z]+)?(?=/)",
    re.IGNORECASE,
)
_RANDOM_RUN = re.compile(r"(?=[^\W_]{0,19}\d[A-Za-z])[^\W_]{8}|[^\W_]{20}|\d{12}")
_NESTED_PARAMETER = re.compile(r"[?&#;]([^?&#;=\s]+=[^?&#;\s]*)")
_USER_INFO = re.compile(r"(?<![^\s/])[^\s/:@]+:[^\s/@]+@(?=[\w.-]+)")
_MAX_NESTING = 3


def without_secret_parameters(parameters: list[str]) -> list[str]:
    """Drop each `name=value` that is a secret, or that wraps an address holding one."""
    names = {parameter.partition("=")[0].lower() for parameter in parameters}
    oauth_answer = {"code", "state"} if {"code", "state"} <= names else set()
    return [
        parameter
        for parameter in parameters
        if parameter.partition("=")[0].lower() not in oauth_answer and not _is_secret(parameter)
    ]


def without_path_secrets(path: str) -> str:
    """Drop session ids, and blank out tokens such as the one in `/reset-password/TOKEN`."""
    if "=" in path:
        path = _PATH_PARAMETER.sub(
            lambda found: "" if _is_secret_pair(found[1]) else found[0], path
        )
    path = _KNOWN_TOKEN.sub(REDACTED, _COOKIELESS_SESSION.sub("", path))
    if not (action := _BEFORE_PATH_TOKEN.search(path)):
        return path
    segments = path[action.end() :].split("/")
    return path[: action.end()] + "/".join(
        REDACTED if _RANDOM_RUN.search(unquote(segment)) else segment for segment in segments
    )


def safe_title(title: str) -> str:
    """A title fit to store: one short line. Untitled pages are often titled by their address."""
    title = " ".join(title[: 4 * MAX_TITLE_LENGTH].split())
    if not title.isprintable():
        title = re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", "", title)
    return "" if _holds_secret(title) else title[:MAX_TITLE_LENGTH]


def _is_secret(parameter: str, depth: int = 0) -> bool:
    name, _, value = parameter.partition("=")
    return _is_secret_pair(parameter) or (
        depth < _MAX_NESTING and _holds_secret(unquote(value or name), depth + 1)
    )


def _is_secret_pair(parameter: str) -> bool:
    name, _, value = parameter.partition("=")
    name = unquote(name).rstrip("]")
    if _SECRET_IF_OPAQUE.fullmatch(name):
        return bool(_OPAQUE.fullmatch(value))
    return bool(value and _SECRET_NAME.fullmatch(name))


def _holds_secret(text: str, depth: int = 0) -> bool:
    if _KNOWN_TOKEN.search(text) or ("@" in text and _USER_INFO.search(text)):
        return True
    if "/" in text and any(without_path_secrets(word) != word for word in text.split()):
        return True
    nested = _NESTED_PARAMETER.findall(text) if "=" in text else ()
    return any(_is_secret(parameter, depth) for parameter in nested)
