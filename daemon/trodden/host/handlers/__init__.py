"""One function for each message of docs/protocol.md. Importing this registers them all."""

from trodden.host.handlers import analysis, browsing, dashboard, privacy, sites, team
from trodden.host.state import Host

__all__ = ["analysis", "browsing", "dashboard", "on_start", "privacy", "sites", "team"]


async def on_start(host: Host) -> None:
    """Take up what an earlier run left undone."""
    from trodden.browsers.extension import refresh_extension

    await team.on_start(host)
    await privacy.finish_erasing(host)
    refresh_extension()
