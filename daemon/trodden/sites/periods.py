"""Opening a site's analysis for any range of dates."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from msgspec.structs import replace

from trodden.sites.analysis.stored import Analysis
from trodden.sites.store import open_site
from trodden.storage.database import reading


@contextmanager
def open_analysis(
    address: str, since: date | None = None, until: date | None = None
) -> Iterator[Analysis]:
    """The stored one, or with a date, one made for the occasion. Both days are included."""
    with open_site(address) as site, reading(site.db):
        if since or until:
            from trodden.sites.analysis.rebuild import preview

            preview(site, replace(site.settings, since=since, until=until))
        yield Analysis(site)
