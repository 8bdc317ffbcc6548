"""Messages from the dashboard: importing, and what was learned."""

import time
from typing import Annotated

from msgspec import Meta

from trodden.history.long_rules import are_stale
from trodden.history.routines import overview, paths
from trodden.history.search import search
from trodden.history.state import read_state
from trodden.host.routing import Reply, Request, Time, handles
from trodden.host.state import Host
from trodden.host.upkeep import upkeep_now
from trodden.pages.identity import page_in
from trodden.settings import load_settings
from trodden.storage.database import Database


class Import(Request):
    paths: list[str]


class Search(Request):
    text: str = ""
    before: Time | None = None
    limit: Annotated[int, Meta(ge=1, le=10_000)] = 50


class Paths(Request):
    url: str


@handles("profiles")
async def profiles(host: Host, request: Request) -> Reply:
    return await host.run_job(None, "profiles")


@handles("import")
async def import_profiles(host: Host, request: Import) -> Reply:
    imported = await host.run_job(request.id, "import", paths=request.paths)
    host.in_background(upkeep_now(host))
    return imported


@handles("search")
async def search_pages(host: Host, request: Search) -> Reply:
    return {"pages": await host.with_history(search, request.text, request.limit, request.before)}


@handles("routines")
async def routines(host: Host, request: Request) -> Reply:
    if await host.with_history(_is_unmined):
        await upkeep_now(host)
    return await host.with_history(overview, time.time(), load_settings())


@handles("paths")
async def page_paths(host: Host, request: Paths) -> Reply:
    return await host.with_history(paths, page_in(request.url))


@handles("evaluate")
async def evaluate(host: Host, request: Request) -> Reply:
    return await host.run_job(request.id, "evaluate")


def _is_unmined(db: Database) -> bool:
    return are_stale(db) and not read_state(db, "mined_at")
