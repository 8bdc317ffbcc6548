"""Changing a site's settings, which apply to what was imported before too."""

from collections.abc import Sequence

from trodden.errors import TroddenError
from trodden.sites.settings import SiteSettings
from trodden.sites.store import changing_site, open_site


def configure(address: str, changes: Sequence[str]) -> SiteSettings:
    """Apply each `name=value`. This may create the site, so that aliases can precede an import."""
    if not changes:
        with open_site(address) as site:
            return site.settings
    from trodden.sites.analysis.rebuild import reanalyze

    for change in changes:
        if "=" not in change:
            raise TroddenError(f"Write {change!r} as NAME=VALUE, as in min_support=10.")
    texts = {name: text for name, _, text in (change.partition("=") for change in changes)}
    with changing_site(address) as site:
        site.save(site.settings.changed(texts))
        reanalyze(site)
        return site.settings
