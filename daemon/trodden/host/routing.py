"""How a message type finds its handler, and what a handler may use."""

import time
from collections.abc import Awaitable, Callable, Mapping
from typing import Annotated, Any, NamedTuple, TypeVar

import msgspec

from trodden.history.admission import LATEST_TIME
from trodden.host.state import Host

Time = Annotated[float, msgspec.Meta(ge=0, lt=LATEST_TIME)]


class Request(msgspec.Struct, kw_only=True):
    """What every message has. A handler's own fields go in a subclass."""

    id: int | str


class TimedRequest(Request, kw_only=True):
    """One that may have waited for the host, and so can say when it was made."""

    time: Time = msgspec.field(default_factory=time.time)


Reply = Mapping[str, Any]
Handler = Callable[[Host, Any], Awaitable[Reply]]
H = TypeVar("H", bound=Handler)


class Route(NamedTuple):
    request: type[Request]
    handler: Handler


ROUTES: dict[str, Route] = {}


def handles(message_type: str) -> Callable[[H], H]:
    """Register `async def handler(host, request)`; the annotation on `request` checks the input."""

    def register(handler: H) -> H:
        ROUTES[message_type] = Route(handler.__annotations__["request"], handler)
        return handler

    return register
