"""Messages that come while a person browses."""

import time
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from trodden import __version__
from trodden.history.catalog import count_visits
from trodden.history.dismissals import dismiss_card, dismiss_page
from trodden.history.recording import Arrival, add_live_visit, correct_title
from trodden.history.records import Visit
from trodden.history.routines import groups_to_open
from trodden.history.schema import microseconds
from trodden.history.suggestions.suggesting import Query, Suggestions, suggest
from trodden.host.handlers import sites, team
from trodden.host.routing import Reply, Request, TimedRequest, handles
from trodden.host.state import Host
from trodden.host.upkeep import schedule_upkeep
from trodden.pages.identity import canonical, page_in, site_of
from trodden.pages.secrets import safe_title
from trodden.privacy.controls import add_patterns, settings_in_force
from trodden.settings import Settings, load_settings
from trodden.storage.database import Database

PROTOCOL = 1
_GROUPS_OFFERED = 3
_EXCLUSIONS_TOLD = 500

OpenTabs = Annotated[tuple[str, ...], Meta(max_length=10_000)]


class Status(Request):
    url: str | None = None


class PageView(TimedRequest):
    url: str
    title: str | None = None
    tab: Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)] | None = None
    parent: str | None = msgspec.field(default=None, name="from")
    uid: str | int | None = None
    kind: Literal["link", "direct", "back", "redirect"] | None = None
    link: str | None = None
    open: OpenTabs = ()


class Title(Request):
    url: str
    title: str


class Resume(TimedRequest):
    open: OpenTabs = ()


class Suggest(Resume, kw_only=True):
    url: str
    title: str = ""


class Dismiss(Request):
    url: str
    scope: Literal["card", "page", "cards_on_site", "site"]
    shown_on: str | None = msgspec.field(default=None, name="from")


@handles("hello")
async def hello(host: Host, request: Request) -> Reply:
    return {"version": __version__, "protocol": PROTOCOL}


@handles("status")
async def status(host: Host, request: Status) -> Reply:
    settings = await host.with_history(settings_in_force)
    reply = {
        **_kept_in_mind(settings),
        "visits": await host.with_history(count_visits),
        "cards": settings.cards,
        "snoozed_until": settings.snoozed_until,
    }
    if not (page := request.url and canonical(request.url)):
        return reply
    return reply | {
        "site": site_of(page),
        "recorded": settings.records(page),
        "suggested": page not in settings.patterns["never_suggest"],
        "shared": await team.is_shared(host, page),
        "has_logs": await sites.has_logs(page),
    }


@handles("visit")
async def visit(host: Host, request: PageView) -> Reply:
    stored, offered, settings = await host.with_history(_record_and_suggest, request)
    if stored:
        schedule_upkeep(host)
    shared = stored is not None and await team.on_visit(host, stored)
    return {**offered._asdict(), "shared": shared, **_kept_in_mind(settings)}


@handles("title")
async def title(host: Host, request: Title) -> Reply:
    await host.with_history(correct_title, request.url, request.title, load_settings())
    return {}


@handles("suggest")
async def suggest_for_page(host: Host, request: Suggest) -> Reply:
    query = Query(request.url, request.time, safe_title(request.title), request.open)
    return {"suggestions": (await host.with_history(suggest, query, load_settings())).suggestions}


@handles("resume")
async def resume(host: Host, request: Resume) -> Reply:
    query, settings = Query(None, request.time, open=request.open), load_settings()
    offered = await host.with_history(suggest, query, settings)
    groups = await host.with_history(groups_to_open, request.time, request.open, settings)
    return {"suggestions": offered.suggestions, "groups": groups[:_GROUPS_OFFERED]}


@handles("dismiss")
async def dismiss(host: Host, request: Dismiss) -> Reply:
    page, now = page_in(request.url), microseconds(time.time())
    match request.scope:
        case "card":
            await host.with_history(dismiss_card, page, now)
        case "page":
            await host.with_history(dismiss_page, page, request.shown_on, now)
        case "cards_on_site":
            add_patterns("no_cards_on", [site_of(page)])
        case "site":
            add_patterns("never_suggest", [site_of(page)])
    return {}


def _kept_in_mind(settings: Settings) -> dict[str, object]:
    """What the extension must know while the host is away. A long list stands for every page."""
    few = len(settings.exclude) <= _EXCLUSIONS_TOLD
    return {"paused": settings.paused, "exclude": settings.normal_exclusions if few else ["*"]}


def _record_and_suggest(db: Database, view: PageView) -> tuple[Visit | None, Suggestions, Settings]:
    settings, page = settings_in_force(db), page_in(view.url)
    title = safe_title(view.title or "")
    parent = None if view.kind in ("direct", "back") else view.parent
    seen = Visit(page, view.time, title, parent, view.link, live=True)
    arrival = Arrival(None if view.uid is None else str(view.uid), view.tab, view.kind)
    stored = add_live_visit(db, seen, arrival, settings)
    if settings.paused or not settings.records(page):
        return None, Suggestions([], confident=False), settings
    query = Query(page, view.time, title, view.open, for_card=True)
    return stored, suggest(db, query, settings), settings
