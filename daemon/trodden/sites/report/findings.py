"""What a report has to say."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

from trodden.progress import Advance
from trodden.sites.analysis.outlook import Outlook
from trodden.sites.analysis.stored import Analysis, Page
from trodden.sites.link_table import KnownLink, known_links
from trodden.sites.new_links import best_new_links
from trodden.sites.reviews import count_reviews
from trodden.sites.scope import NOT_FOUND_STATUSES
from trodden.verdicts.evidence import Usage
from trodden.verdicts.judge import Method, Verdict

_TOP = 10
_BINS = 20
_SETTLED = ("disagree", "core")


class Use(NamedTuple):
    """Of one link, or of a frame link on all its pages, which then has no `source`."""

    source: Page | None
    target: Page
    usage: Usage
    verdict: Verdict
    trips: int = 0


class Broken(NamedTuple):
    target: Page
    sources: list[Page]
    clicks: int


class Findings:
    def __init__(self, analysis: Analysis, method: Method, advance: Advance) -> None:
        self._analysis, self._method = analysis, method
        self._judge = analysis.judge(method)
        self._pages = analysis.pages()
        self._links = list(known_links(analysis, _reporting(self._pages, advance)))
        self._verdicts = [self._judge(link.evidence) for link in self._links]
        self._statuses = dict(analysis.db.execute("SELECT address, status FROM listings"))
        self.colors = Counter(verdict.color for verdict in self._verdicts)
        self.reviews = count_reviews(analysis.db)
        self.to_add = best_new_links(analysis, self._pages, method, _TOP)

    def to_remove(self) -> list[Use]:
        """The red links that most people had to look past. A frame link goes by all its pages."""
        kept = {link.target for link in self._links if link.evidence.review == "core"}
        framed = [use for use in self.frame() if use.target not in kept]
        single = [
            self._use(link, verdict)
            for link, verdict in zip(self._links, self._verdicts, strict=True)
            if verdict.color == "red"
            and not link.evidence.frame
            and link.evidence.review not in _SETTLED
            and self._statuses.get(link.target.id) not in NOT_FOUND_STATUSES
        ]
        red = (use for use in (*framed, *single) if use.verdict.color == "red")
        return _varied(sorted(red, key=lambda use: -use.usage.views / (use.usage.clicks + 1)))

    def to_move(self) -> list[Use]:
        pairs = zip(self._links, self._verdicts, strict=True)
        amber = (self._use(link, verdict) for link, verdict in pairs if verdict.color == "amber")
        return _varied(sorted(amber, key=lambda use: -use.trips))

    def most_trodden(self) -> list[tuple[Page, Page, int]]:
        """Steps count too, so that there is something to see before any link is known."""
        ways = (
            (page, self._analysis.page(way.target), way.clicks)
            for page in self._pages
            if page.views
            for way in Outlook(self._analysis, page).ways.values()
            if way.clicks
        )
        return heapq.nlargest(_TOP, ways, key=lambda way: way[2])

    def frame(self) -> list[Use]:
        frames = {link.target: link.evidence.frame for link in self._links}
        uses = [Use(None, to, use, self._judge.site_wide(use)) for to, use in frames.items() if use]
        return sorted(uses, key=lambda use: -use.usage.clicks)

    def never_visited(self) -> list[Page]:
        unseen = (page for page in self._html_pages() if not (page.views or page.clicks_in))
        return sorted(unseen, key=lambda page: -page.linked_from)

    def orphans(self) -> list[Page]:
        if not self._analysis.summary.is_crawled:
            return []
        home = self._analysis.page_at("/")
        pages = self._html_pages()
        return [page for page in pages if not (page.linked_from or page.clicks_in or page == home)]

    def broken(self) -> list[Broken]:
        """By a crawl, or by the clicks that the logs show to have ended in "not found"."""
        page = self._analysis.page
        clicks: defaultdict[Page, dict[Page, int]] = defaultdict(dict)
        for link in self._links:
            if self._statuses.get(link.target.id) in NOT_FOUND_STATUSES:
                clicks[link.target][link.source] = 0
        for source, target, count in self._analysis.db.execute("SELECT * FROM dead_ends"):
            if self._statuses.get(target) != 200:
                clicks[page(target)][page(source)] = count
        found = [Broken(to, list(by), sum(by.values())) for to, by in clicks.items()]
        return sorted(found, key=lambda link: (-link.clicks, -len(link.sources), link.target))

    def distribution(self, name: str) -> list[int]:
        """How many links have a PR, or an NR, in each twentieth from 0 to 1."""
        values = (getattr(link.evidence, name) for link in self._links)
        bins = Counter(min(int(round(v * _BINS, 6)), _BINS - 1) for v in values if v is not None)
        return [bins[number] for number in range(_BINS)]

    def table(self) -> dict[str, Any]:
        """Every link, in the compact form that pages.js reads."""
        addresses: defaultdict[str, int] = defaultdict(lambda: len(addresses))
        verdicts: defaultdict[tuple[Any, ...], int] = defaultdict(lambda: len(verdicts))
        rows: dict[Page, list[float]] = {page: [] for page in self._pages if page.views}
        pairs = zip(self._links, self._verdicts, strict=True)
        for page, judged in groupby(pairs, key=lambda pair: pair[0].source):
            cells = rows.setdefault(page, [])
            for (_, written, _, link), verdict in judged:
                kind = verdicts[verdict.color, verdict.label, bool(link.frame), link.review]
                cells += (addresses[written], kind, link.clicks, page.views - link.views)
                cells += (round(100 * (value or 0)) for value in (link.pr, link.nr))
        pages = [
            (addresses[page.address], self._analysis.title(page), page.views, cells)
            for page, cells in rows.items()
        ]
        return {"addresses": list(addresses), "verdicts": list(verdicts), "pages": pages}

    def _html_pages(self) -> list[Page]:
        """Those that were listed, and those that are linked to and not known to be otherwise."""
        query = "SELECT home FROM listings JOIN pages ON id = address WHERE first_listed NOT NULL"
        listed = {home for (home,) in self._analysis.db.execute(query)}
        return [
            page
            for page in self._pages
            if page.id in listed or (page.linked_from and page.id not in self._statuses)
        ]

    @staticmethod
    def _use(link: KnownLink, verdict: Verdict) -> Use:
        usage = Usage(link.evidence.clicks, link.evidence.views)
        return Use(link.source, link.target, usage, verdict, link.evidence.trips or 0)


def _varied(uses: Iterable[Use]) -> list[Use]:
    """The first few, but not all from the one page that has the most views."""
    taken: Counter[Page | None] = Counter()
    chosen = []
    for use in uses:
        taken[use.source] += 1
        if taken[use.source] <= _TOP // 3:
            chosen.append(use)
    return chosen[:_TOP]


def _reporting(pages: list[Page], advance: Advance) -> Iterator[Page]:
    for done, page in enumerate(pages):
        advance(done, len(pages))
        yield page
