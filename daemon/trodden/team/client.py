"""HTTP requests to a hub."""

import aiohttp
import msgspec

from trodden import __version__
from trodden.errors import TroddenError
from trodden.hub.messages import Answer, Refusal, hub_address
from trodden.pages.secrets import safe_title

_TIMEOUT = aiohttp.ClientTimeout(total=60, connect=10)
_MAX_ANSWER_BYTES = 2**20
_PROXY_FAILURES = (502, 503, 504)


class HubError(TroddenError):
    def __init__(self, message: str, reason: str = "unreachable") -> None:
        super().__init__(message, "hub")
        self.reason = reason


async def ask(hub: str, token: str | None, request: str, body: object = None) -> Answer:
    """POST `body`, or GET without one. A redirect is never followed: it could lead anywhere."""
    headers = {"User-Agent": f"Trodden/{__version__}", "Content-Type": "application/json"}
    if token:
        headers["Authorization"] = f"Bearer {token}"
    try:
        async with aiohttp.request(
            "GET" if body is None else "POST",
            f"{hub_address(hub)}/v1/{request}",
            data=None if body is None else msgspec.json.encode(body),
            headers=headers,
            timeout=_TIMEOUT,
            allow_redirects=False,
        ) as response:
            content = b""
            while chunk := await response.content.read(_MAX_ANSWER_BYTES - len(content)):
                content += chunk
    except aiohttp.ClientSSLError as error:
        raise HubError(f"No trusted connection to {hub} could be made: {error}") from error
    except (aiohttp.ClientError, TimeoutError) as error:
        raise HubError(f"The hub at {hub} cannot be reached.") from error
    try:
        if response.status == 200:
            return msgspec.json.decode(content, type=Answer)
        problem = msgspec.json.decode(content, type=Refusal).error
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        if response.status in _PROXY_FAILURES:
            raise HubError(f"The hub at {hub} cannot be reached behind its proxy.") from error
        message = f"{hub} did not answer as a Trodden hub does (HTTP {response.status})."
        raise HubError(message) from error
    raise HubError(safe_title(problem.message), problem.code)
