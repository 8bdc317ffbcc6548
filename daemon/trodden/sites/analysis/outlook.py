"""The evidence on one page's links, from a site's stored analysis."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from trodden.mining.rules import NO_LONGER_RULES, LongerRules, PairScore, score_pair
from trodden.sites.analysis.records import Record, Records, Rules, Together, View, Way
from trodden.sites.analysis.stored import AT_HOME, Analysis, Page
from trodden.sites.reviews import reviews_on
from trodden.verdicts.anchors import is_frame
from trodden.verdicts.evidence import Evidence, Usage, expected_clicks


class Link(NamedTuple):
    written: str
    target: Page
    first_seen: int = 0


class Outlook:
    """Everything that leads on from one page."""

    def __init__(self, analysis: Analysis, page: Page) -> None:
        self.analysis = analysis
        self.page = page

    @cached_property
    def ways(self) -> dict[int, Way]:
        return {way.target: way for way in self._records(Way)}

    @cached_property
    def together(self) -> Records[Together]:
        return self._records(Together)

    @cached_property
    def first_listed(self) -> int | None:
        query = f"SELECT min(first_listed) FROM listings WHERE address {AT_HOME}"
        time: int | None = self.analysis.db.execute(query, [self.page.id]).fetchone()[0]
        return time

    @cached_property
    def links(self) -> list[Link]:
        """As the page has them; for one that was never listed, those that referers show."""
        return list(self._referred_links() if self.first_listed is None else self._listed_links())

    def score(self, target: Page, *, linked: bool) -> PairScore:
        counts = self.page.sessions, target.sessions
        settings = self.analysis.site.settings
        if min(counts) < settings.min_support:
            return PairScore(None, None, 0)
        pair = self.together.get(target.id)
        together = pair.sessions if pair else 0
        # Otherwise the link is newer than the analysis, and its rule must wait for the next.
        linked &= bool(pair) or self.analysis.summary.has_all_pairs
        rules = self._rules.get(target.id) if together >= settings.min_support else None
        longer = LongerRules(*rules[1:]) if rules else NO_LONGER_RULES
        sessions = self.analysis.summary.sessions
        return score_pair(
            *counts, together, sessions, linked=linked, longer=longer, thresholds=settings
        )

    def evidence(self, first_seen: Mapping[Page, int]) -> dict[Page, Evidence]:
        """On all of the page's links, given by their targets and when each first appeared."""
        ways = [self.ways.get(target.id) or Way(target.id) for target in first_seen]
        clicks = [way.clicks for way in ways]
        fair_share = sum(clicks) / max(1, len(clicks))
        appeals = [
            # This page's own part is left out, or its clicks would count twice.
            (max(0, target.clicks_in - own) + 1) / (max(0, target.fair_clicks_in - fair_share) + 1)
            for target, own in zip(first_seen, clicks, strict=True)
        ]
        expected = expected_clicks(clicks, appeals)
        reviews = reviews_on(self.analysis.db, self.page.address)
        evidence = {}
        for (target, since), way, share in zip(first_seen.items(), ways, expected, strict=True):
            pr, nr, correlation = self.score(target, linked=True)
            # A click proves that the link was there, whenever it was first listed.
            views = self._views_since(min(since, way.first_click) if way.clicks else since)
            evidence[target] = Evidence(
                views=views,
                clicks=way.clicks,
                pr=pr,
                nr=nr,
                correlated=correlation > 0,
                trips=way.trips,
                expected=share,
                frame=self._frame(target),
                review=reviews.get(target.address),
            )
        return evidence

    def first_seen(self) -> dict[Page, int]:
        """Of each target of `links`."""
        latest_first = sorted(self.links, key=lambda link: -link.first_seen)
        return {link.target: link.first_seen for link in latest_first}

    def _frame(self, target: Page) -> Usage | None:
        if is_frame(target.linked_from, self.analysis.summary.listed_pages):
            return Usage(target.listed_clicks_in, target.listed_views_in)
        return None

    def _views_since(self, time: int) -> int:
        return self.page.views - self.view_times.before(time) if time else self.page.views

    def _referred_links(self) -> Iterator[Link]:
        if not self.page.views:
            return
        for way in self.ways.values():
            if way.referred:
                query = "SELECT text FROM addresses WHERE id = ?"
                (written,) = self.analysis.db.execute(query, [way.written]).fetchone()
                yield Link(written, self.analysis.page(way.target))

    def _listed_links(self) -> Iterator[Link]:
        analysis = self.analysis
        query = f"""
            SELECT text, home, min(first_seen)
            FROM links JOIN addresses ON addresses.id = target LEFT JOIN pages ON pages.id = target
            WHERE source {AT_HOME} GROUP BY target
        """
        for written, home, first_seen in analysis.db.execute(query, [self.page.id]).fetchall():
            target = analysis.page(home) if home else analysis.page_at(written)
            if target != self.page and not analysis.site.scope.ignores(written):
                yield Link(written, target, first_seen)

    @cached_property
    def _rules(self) -> Records[Rules]:
        return self._records(Rules)

    @cached_property
    def view_times(self) -> Records[View]:
        return self._records(View)

    def _records(self, kind: type[Record]) -> Records[Record]:
        query = "SELECT packed FROM records WHERE page = ? AND kind = ?"
        found = self.analysis.db.execute(query, (self.page.id, kind.__name__)).fetchone()
        return Records(kind, found[0] if found else b"")
