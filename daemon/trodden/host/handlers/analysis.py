"""The Link Analyzer's message, answered from the person's history or a site's logs."""

from typing import Annotated, Literal

import msgspec

from trodden.errors import TroddenError
from trodden.history.links import analyze
from trodden.host.handlers import sites
from trodden.host.routing import Reply, TimedRequest, handles
from trodden.host.state import Host
from trodden.pages.identity import page_in
from trodden.settings import load_settings
from trodden.verdicts.anchors import MAX_ANCHORS
from trodden.verdicts.judge import Method


class Analyze(TimedRequest):
    url: str
    links: Annotated[list[str], msgspec.Meta(max_length=MAX_ANCHORS)]
    source: Literal["me", "visitors"] | None = None
    method: Method = "combined"


@handles("analyze")
async def analyze_links(host: Host, request: Analyze) -> Reply:
    page = page_in(request.url)
    sources = ["visitors", "me"] if await sites.has_logs(page) else ["me"]
    source = request.source or sources[0]
    if source not in sources:
        raise TroddenError("There are no logs for this site. Add them with `trodden site import`.")
    asked = (page, request.links, request.method, request.time)
    if source == "visitors":
        found = await sites.analyze_for_visitors(*asked)
    else:
        found = await host.with_history(analyze, *asked, load_settings())
    return {**found, "source": source, "sources": sources, "method": request.method}
