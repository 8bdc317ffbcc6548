"""Messages about sites whose logs were imported."""

import asyncio
from collections.abc import Sequence
from typing import Any

from trodden.host.routing import Reply, Request, handles
from trodden.host.state import Host
from trodden.pages.identity import canonical, page_in
from trodden.sites import overlay
from trodden.sites.reviews import Answer
from trodden.verdicts.judge import Method


class PageRequest(Request):
    url: str


class ReviewRequest(PageRequest):
    link: str
    answer: Answer | None = None


class ReportRequest(Request):
    site: str


async def has_logs(page: str) -> bool:
    return await asyncio.to_thread(overlay.has_logs, page)


async def analyze_for_visitors(
    page: str, links: Sequence[str], method: Method, time: float
) -> dict[str, Any]:
    """The `links`, `views` and `missing` of an `analyze` reply, for a canonical address."""
    return await asyncio.to_thread(overlay.analyze, page, links, method, time)


@handles("review")
async def review(host: Host, request: ReviewRequest) -> Reply:
    await asyncio.to_thread(overlay.review, page_in(request.url), request.link, request.answer)
    return {}


@handles("sites")
async def sites(host: Host, request: Request) -> Reply:
    return {"sites": await asyncio.to_thread(overlay.list_sites)}


@handles("site_report")
async def site_report(host: Host, request: ReportRequest) -> Reply:
    return await host.run_job(request.id, "site-report", site=request.site)


@handles("site_suggest")
async def site_suggest(host: Host, request: PageRequest) -> Reply:
    page = canonical(request.url)
    return {"suggestions": await asyncio.to_thread(overlay.read_next, page) if page else []}
