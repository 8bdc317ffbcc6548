"""From the anchors of an open page to the `links` of an `analyze` reply."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

import msgspec

from trodden.pages.assets import is_asset
from trodden.pages.identity import canonical
from trodden.verdicts.evidence import Evidence
from trodden.verdicts.judge import Color, Judge

MAX_ANCHORS = 50_000
_MIN_FRAME_PAGES = 4


class Mark(msgspec.Struct, omit_defaults=True):
    """One anchor's entry in the reply: see docs/protocol.md."""

    url: str
    color: Color | None
    label: str
    strong: bool = False
    clicks: int | None = None
    views: int | None = None
    pr: float | None = None
    nr: float | None = None
    copies: int | None = None
    frame: bool = False
    frame_clicks: int | None = None
    frame_color: Color | None = None
    review: str | None = None


class Anchors:
    """Gather evidence on `targets`, then ask for `marks`.

    `page` is canonical. `locate` gives the name under which the source knows a canonical address,
    or None if it cannot see visits there, as a log cannot on another site. `is_download` is given
    both the address and that name.
    """

    def __init__(
        self,
        page: str,
        urls: Sequence[str],
        locate: Callable[[str], str | None] = str,
        is_download: Callable[[str, str], bool] = lambda address, _: is_asset(address),
    ) -> None:
        self._urls = urls
        self._target_of: dict[str, str] = {}
        self._unmeasurable: dict[str, str] = {}
        here = locate(page)
        for url in dict.fromkeys(urls):
            if (address := canonical(url, page)) is None:
                self._unmeasurable[url] = "not a web page"
            elif (target := locate(address)) is None:
                self._unmeasurable[url] = "another site"
            elif target == here:
                self._unmeasurable[url] = "this page"
            elif is_download(address, target):
                self._unmeasurable[url] = "a download"
            else:
                self._target_of[url] = target

    @property
    def targets(self) -> list[str]:
        """The distinct pages whose links can be judged, in the order of the anchors."""
        return list(dict.fromkeys(self._target_of.values()))

    def marks(self, evidence: Mapping[str, Evidence], judge: Judge) -> list[Mark]:
        """One for each anchor, in order. `evidence` has an entry for each of `targets`."""
        copies = Counter(map(self._target_of.get, self._urls))
        marks = {url: Mark(url, None, label) for url, label in self._unmeasurable.items()}
        for url, target in self._target_of.items():
            marks[url] = _mark(url, evidence[target], copies[target], judge)
        return [marks[url] for url in self._urls]


def is_frame(pages_with_link: int, pages: int) -> bool:
    """Whether a link is on most of a site's known pages, and on enough of them to tell."""
    return pages_with_link >= _MIN_FRAME_PAGES and 2 * pages_with_link > pages


def _mark(url: str, link: Evidence, copies: int, judge: Judge) -> Mark:
    mark = Mark(url, *judge(link), link.clicks, link.views, link.pr, link.nr, copies)
    mark.review = link.review
    if link.frame:
        mark.frame, mark.frame_clicks = True, link.frame.clicks
        mark.frame_color = judge.site_wide(link.frame).color
    return mark
