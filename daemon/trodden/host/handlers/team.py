"""Messages about a team. Until one is joined, no file is opened and nothing is sent."""

import asyncio
from weakref import WeakKeyDictionary

from trodden.history.records import Visit
from trodden.host.routing import Reply, Request, handles
from trodden.host.state import Host
from trodden.hub.messages import Reading
from trodden.pages.identity import page_in, whole_site_named
from trodden.privacy.controls import settings_in_force
from trodden.settings import load_settings
from trodden.team import erasure, membership, outbox
from trodden.team.member import Member
from trodden.team.news import new_to_member
from trodden.team.past import past_readings, preview
from trodden.team.schema import team_path

_PAGES_PREVIEWED = 5000

_members: WeakKeyDictionary[Host, Member] = WeakKeyDictionary()
_opening = asyncio.Lock()


class Join(Request):
    invitation: str
    hub: str | None = None


class OfSite(Request):
    site: str


class Share(OfSite):
    past: bool = False


class Suggest(Request):
    url: str | None = None


async def on_start(host: Host) -> None:
    """Take up whatever waits to be sent."""
    if team_path().exists():
        (await _member(host)).wake()


on_erased = on_start


async def on_visit(host: Host, visit: Visit) -> bool:
    """Queue a stored visit if its site is shared, and say whether it is. The hub is not awaited."""
    if not await is_shared(host, visit.url):
        return False
    member = await _member(host)
    await member.db.run(
        outbox.disclose, [Reading(visit.url, visit.time, visit.title, visit.parent)]
    )
    member.wake()
    return True


async def is_shared(host: Host, page: str) -> bool:
    return team_path().exists() and await (await _member(host)).db.run(membership.is_shared, page)


@handles("team")
async def team(host: Host, request: Request) -> Reply:
    return await _status(host) if team_path().exists() else membership.Status()._asdict()


@handles("team_join")
async def join(host: Host, request: Join) -> Reply:
    await (await _member(host)).join(request.invitation, request.hub)
    return await _status(host)


@handles("team_preview")
async def preview_site(host: Host, request: OfSite) -> Reply:
    past = await host.with_history(preview, whole_site_named(request.site), load_settings())
    return past._replace(pages=past.pages[:_PAGES_PREVIEWED])._asdict()


@handles("team_share")
async def share(host: Host, request: Share) -> Reply:
    site = whole_site_named(request.site)
    past = await host.with_history(past_readings, site, load_settings()) if request.past else None
    await (await _member(host)).db.run(outbox.share, site, past)
    return await _status(host)


@handles("team_unshare")
async def unshare(host: Host, request: OfSite) -> Reply:
    await (await _member(host)).db.run(erasure.unshare, whole_site_named(request.site))
    return await _status(host)


@handles("team_leave")
async def leave(host: Host, request: Request) -> Reply:
    await (await _member(host)).db.run(membership.end)
    return await _status(host)


@handles("team_suggest")
async def suggest(host: Host, request: Suggest) -> Reply:
    page = page_in(request.url) if request.url else None
    settings = await host.with_history(settings_in_force)
    offered = []
    # To ask about a page tells the hub that it is open, which a pause or an exclusion forbids.
    if team_path().exists() and not (page and (settings.paused or not settings.records(page))):
        offered = await (await _member(host)).suggestions(page)
    return (await host.with_history(new_to_member, offered, page, settings))._asdict()


async def _status(host: Host) -> Reply:
    """Give a hub that is well a moment, so that the reply seldom shows anything waiting."""
    member = await _member(host)
    await member.try_delivering(seconds=0.5)
    member.wake()
    return (await member.db.run(membership.status))._asdict()


async def _member(host: Host) -> Member:
    async with _opening:
        if host not in _members:
            member = _members[host] = await Member().__aenter__()
            host.in_background(_serve(host, member))
            await asyncio.sleep(0)  # a task that is cancelled before it starts never cleans up
        return _members[host]


async def _serve(host: Host, member: Member) -> None:
    try:
        await member.keep_delivering()
    finally:
        del _members[host]
        await member.db.close()
