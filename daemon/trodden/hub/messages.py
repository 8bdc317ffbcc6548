"""What members and the hub say to each other. docs/hub.md describes each request."""

import hashlib
from typing import Annotated, Literal

import msgspec
from ada_url import URL
from msgspec import Meta

from trodden.errors import TroddenError
from trodden.pages.identity import is_loopback

MAX_BODY_BYTES = 16 * 2**20
MAX_FIRST_PAGES = 50_000
MAX_BATCH = 500
MAX_SUGGESTIONS = 50

Method = Literal["blend", "surflen"]
Time = Annotated[float, Meta(ge=0, le=1e11)]


class Joining(msgspec.Struct):
    invite: str
    pages: Annotated[list[str], Meta(max_length=MAX_FIRST_PAGES)] = []


class Reading(msgspec.Struct, omit_defaults=True):
    url: str
    time: Time | None = None
    title: str | None = None
    parent: str | None = msgspec.field(default=None, name="from")


class Batch(msgspec.Struct):
    visits: Annotated[list[Reading], Meta(max_length=MAX_BATCH)]


class Question(msgspec.Struct):
    url: str


class Erasure(msgspec.Struct):
    pages: Annotated[list[str], Meta(max_length=MAX_BATCH)]
    """Each page's `fingerprint`."""


class Suggestion(msgspec.Struct):
    url: str
    title: str
    reason: str
    chance: float = 0.0
    """That this is the page which the member opens next."""


class Answer(msgspec.Struct, kw_only=True):
    suggestions: list[Suggestion]
    token: str | msgspec.UnsetType = msgspec.UNSET


class Problem(msgspec.Struct):
    code: str
    message: str


class Refusal(msgspec.Struct):
    error: Problem


def fingerprint(page: str) -> str:
    """Names a canonical address, so that its erasure can be owed without keeping it."""
    return hashlib.sha256(page.encode()).hexdigest()[:32]


def split_invitation(invitation: str) -> tuple[str, str]:
    """The code and the hub's address, if any, of `CODE` or `CODE@ADDRESS`."""
    code, _, address = invitation.strip().partition("@")
    return code.lower(), address


def hub_address(text: str) -> str:
    """A hub's address without a final slash, if it is safe to send one's reading there."""
    try:
        url = URL(text.strip() if "://" in text else f"https://{text.strip()}")
    except ValueError:
        url = None
    if url is None or url.protocol not in ("http:", "https:"):
        raise TroddenError(
            f"{text!r:.100} is not a hub's address, such as https://hub.example.org."
        )
    if url.protocol == "http:" and not is_loopback(url.hostname):
        raise TroddenError(
            f"{url.origin} is plain HTTP to another computer, so anyone on the way could read what "
            "is shared. Use the hub's https address."
        )
    return url.origin + url.pathname.rstrip("/")
