"""Run the hub until it is told to stop."""

import asyncio
import ssl
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from aiohttp import web

from trodden.errors import TroddenError
from trodden.hub.messages import Method
from trodden.hub.routes import Routes
from trodden.hub.schema import open_hub
from trodden.hub.upkeep import Upkeep
from trodden.pages.identity import is_loopback
from trodden.storage.threaded import ThreadedDatabase

_SECONDS_TO_FINISH = 10
_WAITING_CONNECTIONS = 1024


class Listener(NamedTuple):
    host: str
    port: int
    certificate: Path | None = None
    key: Path | None = None
    behind_proxy: bool = False


def serve(listener: Listener, method: Method, announce: Callable[[str], None]) -> None:
    """SIGTERM and Ctrl-C let the requests under way finish."""
    tls = _tls(listener)
    open_hub().close()  # so that a file which cannot be used is reported before anything listens
    web.run_app(
        _application(method),
        host=listener.host,
        port=listener.port,
        ssl_context=tls,
        backlog=_WAITING_CONNECTIONS,
        shutdown_timeout=_SECONDS_TO_FINISH,
        access_log=None,
        print=announce,
    )


async def _application(method: Method) -> web.Application:
    db = ThreadedDatabase(open_hub)
    upkeep = Upkeep(db)

    async def lifetime(_: web.Application) -> AsyncIterator[None]:
        async with db:
            task = asyncio.create_task(upkeep.run())
            yield
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task

    app = Routes(db, upkeep, method).application()
    app.cleanup_ctx.append(lifetime)
    return app


def _tls(listener: Listener) -> ssl.SSLContext | None:
    if listener.certificate:
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        try:
            context.load_cert_chain(listener.certificate, listener.key)
        except ssl.SSLError as error:
            raise TroddenError(
                f"{listener.certificate} and its key cannot be used. Both must be PEM, and belong "
                "together."
            ) from error
        return context
    if listener.key:
        raise TroddenError("--key needs --certificate.")
    if not (listener.behind_proxy or is_loopback(listener.host)):
        raise TroddenError(
            f"On {listener.host!r}, other computers could read members' pages and tokens. Give "
            "--certificate and --key, or --behind-proxy if a proxy in front adds TLS."
        )
    return None
