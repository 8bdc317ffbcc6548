"""Changing, exporting and restoring a site's settings, which apply to earlier imports too."""

from collections.abc import Iterator, Sequence

import msgspec

from trodden.errors import TroddenError
from trodden.sites.reviews import Answer
from trodden.sites.settings import SiteSettings
from trodden.sites.store import Site, changing_site, each_site, open_site


class Choices(msgspec.Struct):
    """All that an owner has told Trodden about a site. The rest comes from logs and crawls."""

    url: str
    settings: SiteSettings
    reviews: list[tuple[str, str, Answer]]


def configure(address: str, changes: Sequence[str]) -> SiteSettings:
    """Apply each `name=value`. This may create the site, so that aliases can precede an import."""
    if not changes:
        with open_site(address) as site:
            return site.settings
    for change in changes:
        if "=" not in change:
            raise TroddenError(f"Write {change!r} as NAME=VALUE, as in min_support=10.")
    texts = {name: text for name, _, text in (change.partition("=") for change in changes)}
    with changing_site(address) as site:
        _apply(site, site.settings.changed(texts))
        return site.settings


def export_choices() -> Iterator[Choices]:
    for site in each_site():
        yield Choices(site.url, site.settings, site.db.execute("SELECT * FROM reviews").fetchall())


def restore_choices(choices: Choices) -> None:
    """What the owner has set or answered on this computer meanwhile is kept."""
    with changing_site(choices.url) as site:
        site.db.executemany("INSERT OR IGNORE INTO reviews VALUES (?, ?, ?)", choices.reviews)
        if site.settings == SiteSettings() != choices.settings:
            _apply(site, choices.settings)


def _apply(site: Site, settings: SiteSettings) -> None:
    from trodden.sites.analysis.rebuild import reanalyze

    site.save(settings)
    reanalyze(site)
