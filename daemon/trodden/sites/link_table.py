"""Every link of a site, with the evidence on it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from trodden.sites.analysis.outlook import Outlook
from trodden.sites.analysis.stored import Analysis, Page
from trodden.verdicts.evidence import Evidence


class KnownLink(NamedTuple):
    source: Page
    written: str
    target: Page
    evidence: Evidence


def known_links(analysis: Analysis, pages: Iterable[Page]) -> Iterator[KnownLink]:
    """Page by page, and on each the most clicked first."""
    for page in pages:
        outlook = Outlook(analysis, page)
        if outlook.links:
            evidence = outlook.evidence(outlook.first_seen())
            links = (KnownLink(page, a, target, evidence[target]) for a, target, _ in outlook.links)
            yield from sorted(links, key=lambda link: (-link.evidence.clicks, link.written))
