"""Reading a site's analysis. This is light, for the host's sake."""

from typing import NamedTuple

import msgspec

from trodden.errors import TroddenError
from trodden.sites.scope import index_twins, slash_twin
from trodden.sites.store import Site
from trodden.verdicts.evidence import Scale
from trodden.verdicts.judge import Judge, Method


class Summary(msgspec.Struct):
    views: int = 0
    clicks: int = 0
    pages: int = 0
    links: int = 0
    listed_pages: int = 0
    """Those whose links are known, rather than only shown by referers."""
    since: int | None = None
    until: int | None = None
    sessions: int = 0
    """Those that rules were mined from."""
    has_referers: bool = False
    has_all_pairs: bool = True
    """A huge site keeps the count of a rare pair only if it knows a link between the two."""
    notice: str | None = None

    @property
    def is_crawled(self) -> bool:
        """Rather than known from the few pages that the owner has opened."""
        return 2 * self.listed_pages > self.pages


class Page(NamedTuple):
    address: str
    id: int = 0
    views: int = 0
    sessions: int = 0
    clicks_in: int = 0
    fair_clicks_in: float = 0
    """The clicks that it would get if each page shared its own out evenly."""
    linked_from: int = 0
    """Listed pages that link here; the next two fields are sums over those."""
    listed_clicks_in: int = 0
    listed_views_in: int = 0


_PAGES = f"SELECT text, {', '.join(Page._fields[1:])} FROM pages JOIN addresses USING (id)"
AT_HOME = "IN (SELECT id FROM pages WHERE home = ?)"


class Analysis:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.db = site.db
        stored = self.db.execute("SELECT json FROM summary").fetchone()
        self.summary = msgspec.json.decode(stored[0], type=Summary) if stored else Summary()
        self._pages: dict[int, Page] = {}

    def judge(self, method: Method) -> Judge:
        return Judge(method, Scale.of_crowd(self.summary.clicks), self.site.settings.classes)

    def pages(self) -> list[Page]:
        """All of them, most viewed first."""
        rows = self.db.execute(f"{_PAGES} WHERE id = home ORDER BY views DESC, text")
        self._pages = {page.id: page for page in map(Page._make, rows)}
        return list(self._pages.values())

    def page(self, id_: int) -> Page:
        if id_ not in self._pages:
            self._pages[id_] = Page(*self.db.execute(f"{_PAGES} WHERE id = ?", [id_]).fetchone())
        return self._pages[id_]

    def page_at(self, address: str) -> Page:
        """The page to which an address leads, or a blank one if nothing is known of it."""
        address = self.site.scope.cleaned(address)
        for spelling in (address, *index_twins(address), slash_twin(address)):
            home = "SELECT home FROM addresses JOIN pages USING (id) WHERE text = ?"
            if found := self.db.execute(home, [spelling]).fetchone():
                return self.page(found[0])
        return Page(address)

    def page_named(self, text: str) -> Page:
        """The page that a user means by a path or a URL."""
        address = self.site.scope.address(text, self.site.url)
        if address is None or not (page := self.page_at(address)).id:
            raise TroddenError(f"No page {text!r} is known on {self.site.name}.")
        return page

    def title(self, page: Page) -> str:
        return self._listed("title", page)

    def words(self, page: Page) -> str:
        """A page's text outside its links."""
        return self._listed("words", page)

    def _listed(self, column: str, page: Page) -> str:
        query = f"SELECT coalesce(max({column}), '') FROM listings WHERE address {AT_HOME}"
        text: str = self.db.execute(query, [page.id]).fetchone()[0]
        return text
