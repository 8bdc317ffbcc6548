"""One function for each message of docs/protocol.md. Importing this registers them all."""

from contextlib import suppress

from trodden.browsers.extension import refresh_extension
from trodden.host.handlers import analysis, browsing, dashboard, privacy, sites, team
from trodden.host.state import Host

__all__ = ["analysis", "browsing", "dashboard", "on_start", "privacy", "sites", "team"]


async def on_start(host: Host) -> None:
    """Take up what an upgrade or an earlier run left undone."""
    # First, since the extension reloads itself when `hello` tells it of a new version.
    with suppress(OSError):
        refresh_extension()
    await team.on_start(host)
    await privacy.finish_erasing(host)
