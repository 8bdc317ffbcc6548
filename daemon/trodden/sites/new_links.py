"""Links worth adding, and the words already on a page that could carry each."""

import heapq
import re
from collections.abc import Container, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple
from urllib.parse import unquote

import ahocorasick

from trodden.pages.actions import acts_when_opened
from trodden.sites.analysis.outlook import Outlook
from trodden.sites.analysis.stored import Analysis, Page
from trodden.verdicts.judge import Method

_TITLE_PARTS = re.compile(r"\s+[-|–—·•»:]+\s+|:\s+")
_MIN_PHRASE_LENGTH = 3


class NewLink(NamedTuple):
    source: Page
    target: Page
    trips: int
    """Sessions that went from the source to the target the long way."""
    pr: float | None = None
    anchor: str | None = None


def best_new_links(
    analysis: Analysis,
    pages: Iterable[Page],
    method: Method,
    top: int,
    also_linked: Container[Page] = (),
) -> list[NewLink]:
    """`combined` ranks unlinked pairs by the trips that a link would shorten, `rules` by PR."""
    candidates = (
        link
        for page in pages
        for link in _unlinked(Outlook(analysis, page), method)
        if link.target not in also_linked
    )
    best = heapq.nsmallest(
        top,
        candidates,
        key=lambda link: (-(link.pr or 0), -link.trips, link.source.address, link.target.address),
    )
    described: dict[NewLink, NewLink] = {}
    for page, links in groupby(sorted(best), key=lambda link: link.source):
        described |= _described(Outlook(analysis, page), list(links))
    return [described[link] for link in best]


def _unlinked(outlook: Outlook, method: Method) -> Iterator[NewLink]:
    analysis, page = outlook.analysis, outlook.page
    if not page.sessions:
        return
    linked = {link.target.id for link in outlook.links}
    if outlook.first_listed is None:
        # With no referers either, a step from here is the only sign of a link.
        linked |= {way.target for way in outlook.ways.values() if way.clicks}
    if method == "rules":
        support = analysis.site.settings.min_support
        targets = [pair.target for pair in outlook.together if pair.sessions >= support]
    else:
        targets = [way.target for way in outlook.ways.values() if way.trips]
    for target in (analysis.page(id_) for id_ in targets if id_ not in linked):
        pr = outlook.score(target, linked=False).pr if method == "rules" else None
        if (pr or method == "combined") and not acts_when_opened(
            analysis.site.url + target.address
        ):
            way = outlook.ways.get(target.id)
            yield NewLink(page, target, way.trips if way else 0, pr and round(pr, 9))


def _described(outlook: Outlook, links: list[NewLink]) -> dict[NewLink, NewLink]:
    analysis = outlook.analysis
    phrases = {link.target: _phrases(analysis.title(link.target), link.target) for link in links}
    anchors = _anchors(analysis.words(outlook.page), phrases)
    return {
        link: link._replace(
            pr=outlook.score(link.target, linked=False).pr, anchor=anchors.get(link.target)
        )
        for link in links
    }


def _phrases(title: str, page: Page) -> set[str]:
    """What a page may be called: its title without the site's name, or its address's last part."""
    *parts, last = _TITLE_PARTS.split(title)
    slug = unquote(page.address.partition("?")[0].rstrip("/").rpartition("/")[2])
    slug = re.sub(r"[-_+]", " ", re.sub(r"\.\w{2,5}$", "", slug))
    phrases = {*(parts or [last]), slug} - {"index"}
    return {_folded(phrase) for phrase in phrases if len(phrase) >= _MIN_PHRASE_LENGTH}


def _anchors(words: str, phrases: dict[Page, set[str]]) -> dict[Page, str]:
    """The longest of each page's phrases that stands in the text as whole words."""
    automaton = ahocorasick.Automaton()
    for page, names in phrases.items():
        for name in names:
            automaton.add_word(name, (len(name), [*automaton.get(name, (0, []))[1], page]))
    if not len(automaton):
        return {}
    automaton.make_automaton()
    anchors: dict[Page, str] = {}
    for last, (length, pages) in automaton.iter(_folded(words)):
        start, end = last + 1 - length, last + 1
        if not _splits_a_word(words, start) and not _splits_a_word(words, end):
            for page in pages:
                anchors[page] = max(anchors.get(page, ""), words[start:end], key=len)
    return anchors


def _folded(text: str) -> str:
    return text.replace("İ", "i").lower()  # the one letter that grows when it is lowered


def _splits_a_word(text: str, place: int) -> bool:
    around = text[max(0, place - 1) : place + 1]
    # From Thai on, most scripts put no spaces between words.
    return len(around) == 2 and around.isalnum() and max(around) < "\u0e00"
