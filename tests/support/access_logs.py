"""Access logs that a test writes, and what Trodden makes of them."""

from datetime import UTC, datetime

from trodden.sites.link_table import known_links
from trodden.sites.links.learning import read_links
from trodden.sites.logs.importing import import_logs
from trodden.sites.periods import open_analysis

SITE = "https://shop.test"
FIREFOX = "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0"
START = 1772323200  # 1 March 2026
DAY = 86400


def line(path, source=None, client=1, time=START, status=200, agent=FIREFOX, method="GET"):
    """In the combined format. `source` is a path or a URL; `client` an address or a number."""
    if isinstance(client, int):
        client = f"198.18.{client // 256}.{client % 256}"
    referer = SITE + source if source and source.startswith("/") else source or "-"
    when = f"{datetime.fromtimestamp(time, UTC):%d/%b/%Y:%H:%M:%S %z}"
    return f'{client} - - [{when}] "{method} {path} HTTP/1.1" {status} 512 "{referer}" "{agent}"'


def trail(paths, client=1, time=START, **fields):
    """One visitor follows links, ten seconds a page."""
    sources = [None, *paths]
    return [line(path, sources[n], client, time + 10 * n, **fields) for n, path in enumerate(paths)]


def crowd(*groups, time=START):
    """Each group is how many visitors take a trail, and the trail."""
    trails = [paths.split() for visitors, paths in groups for _ in range(visitors)]
    return [text for n, paths in enumerate(trails) for text in trail(paths, n, time + n)]


class Owner:
    def __init__(self, folder, site=SITE):
        self.folder, self.site = folder, site

    def write(self, lines, name="access.log"):
        path = self.folder / name
        path.write_text("".join(f"{text}\n" for text in lines), encoding="utf-8")
        return path

    def imports(self, lines, **options):
        return import_logs(self.site, [self.write(lines)], **options)

    def lists(self, links):
        """`links` maps a page to the pages that it links to, separated by spaces."""
        rows = [f"{page}\t{to}" for page, targets in links.items() for to in targets.split()]
        return read_links(self.site, self.write(rows, "links.tsv"))

    def links(self, **period):
        with open_analysis(self.site, **period) as analysis:
            links = known_links(analysis, analysis.pages())
            return {(link.source.address, link.written): link.evidence for link in links}

    def clicks(self, **period):
        return {pair: link.clicks for pair, link in self.links(**period).items()}

    def colors(self, method="combined"):
        with open_analysis(self.site) as analysis:
            judge = analysis.judge(method)
        return {pair: judge(link).color for pair, link in self.links().items()}

    def views(self):
        with open_analysis(self.site) as analysis:
            return {page.address: page.views for page in analysis.pages() if page.views}
