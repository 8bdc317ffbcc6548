"""Which addresses lead to the same page: by a redirect, a canonical link or a twin spelling."""

from collections import Counter
from collections.abc import Iterator

from trodden.sites.logs.requests import Kind
from trodden.sites.scope import index_twins, slash_twin
from trodden.sites.store import Numbering, Site
from trodden.sites.workspace import Duck

_TEMPORARY = (302, 303, 307)
_VIEWS = f"SELECT page, count(*) FROM visits WHERE kind = {Kind.VIEW} GROUP BY page"
# A log does not say where a redirect pointed, but the visitor's next request does.
_LOGGED_REDIRECTS = f"""
    WITH followed AS (SELECT via, page, count(*) AS times FROM visits WHERE via > 0 GROUP BY ALL),
        asked AS (SELECT page, count(*) AS times FROM visits WHERE kind = {Kind.REDIRECT}
            GROUP BY page)
    SELECT via, followed.page FROM followed JOIN asked ON asked.page = via
    WHERE via != followed.page AND 2 * followed.times > asked.times
"""


def find_homes(site: Site, duck: Duck, addresses: Numbering) -> dict[int, int]:
    """For each address, the one under which its page is counted."""
    views = Counter(dict(duck.execute(_VIEWS).fetchall()))
    listings = site.db.execute("SELECT address, status, moved_to FROM listings").fetchall()
    real = {*views, *(id_ for id_, status, moved_to in listings if status == 200 and not moved_to)}
    missing = {id_ for id_, status, _ in listings if status >= 400}

    # Later guides are surer. An address that people have viewed is a page of its own, even if
    # it sends some of them on to a login form.
    leads_to = dict(_twins(addresses, views, real, missing))
    leads_to |= {a: b for a, b in duck.execute(_LOGGED_REDIRECTS).fetchall() if a not in real}
    leads_to |= {
        id_: moved_to
        for id_, status, moved_to in listings
        if moved_to and not (status in _TEMPORARY and views[id_])
    }
    for text, id_ in list(addresses.items()):
        if (cleaned := site.scope.cleaned(text)) != text:
            leads_to[id_] = addresses[cleaned]
    return {id_: _end_of_chain(id_, leads_to) for id_ in addresses.values()}


def _twins(
    addresses: Numbering, views: Counter[int], real: set[int], missing: set[int]
) -> Iterator[tuple[int, int]]:
    for text, id_ in addresses.items():
        spellings = index_twins(text)
        if id_ not in real and id_ not in missing:
            spellings += [slash_twin(text), *index_twins(slash_twin(text))]
        if twins := [twin for twin in spellings if addresses.get(twin) in real]:
            twins += [text] if id_ in real else []
            best = min(twins, key=lambda twin: (-views[addresses[twin]], twin))
            if best != text:
                yield id_, addresses[best]


def _end_of_chain(id_: int, leads_to: dict[int, int]) -> int:
    """A loop ends at its lowest id, from wherever it is entered."""
    chain: dict[int, None] = {}
    while id_ in leads_to and id_ not in chain:
        chain[id_] = None
        id_ = leads_to[id_]
    steps = list(chain)
    return min(steps[steps.index(id_) :]) if id_ in chain else id_
