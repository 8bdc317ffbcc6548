"""`trodden site`: from a site's access logs to verdicts on its links."""

import json
import sys
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from trodden.cli.output import counted, inert, print_table, printable, progress, write_csv

if TYPE_CHECKING:
    from trodden.sites.analysis.stored import Analysis, Page
    from trodden.verdicts.judge import Method

Command = TypeVar("Command", bound=Callable[..., None])


def _day_option(name: str, help_: str) -> Callable[[Command], Command]:
    return click.option(
        name,
        type=click.DateTime(["%Y-%m-%d"]),
        callback=lambda _context, _option, value: value and value.date(),
        metavar="YYYY-MM-DD",
        help=help_,
    )


_site = click.argument("address", metavar="SITE")
_since = _day_option("--since", "The first day to count (UTC).")
_until = _day_option("--until", "The last day to count (UTC).")
_page = click.option("--page", metavar="PATH", help="Only this page's links.")
_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
_method = click.option(
    "--method",
    type=click.Choice(["combined", "rules"]),
    default="combined",
    help="Clicks and rules together (the default), or the published rules alone.",
)
_format = click.option(
    "--format",
    "form",
    type=click.Choice(["table", "csv", "json"]),
    default="table",
    help="How to print the rows.",
)


@click.group()
def site() -> None:
    """See which links your site's visitors use, from its access logs.

    SITE is an address such as https://example.org. Start with `trodden site import`.
    """


@site.command("import")
@_site
@click.argument(
    "logs",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, allow_dash=True, path_type=Path),
    metavar="LOG...",
)
@click.option("--log-format", help="The server's LogFormat or log_format, if it is not recognised.")
@click.option("--time-zone", default="UTC", help="Of times that are logged without an offset.")
@_json
def import_(
    address: str, logs: tuple[Path, ...], log_format: str | None, time_zone: str, as_json: bool
) -> None:
    """Read access logs.

    A LOG is a file, a folder, or - for standard input: plain, gzip, bzip2 or zstd.
    Lines that were imported before are not counted again.
    """
    from trodden.sites.logs.importing import import_logs
    from trodden.sites.logs.tally import REASONS

    with progress("Importing") as advance:
        tally = import_logs(
            address, logs, log_format=log_format, time_zone=time_zone, advance=advance
        )
    if as_json:
        skipped = {reason: tally.skipped[reason] for reason in REASONS}
        totals = {"lines": tally.lines, "views": tally.views, "skipped": skipped}
        click.echo(json.dumps(totals | {"samples": tally.samples, "warnings": tally.warnings}))
    else:
        click.echo(f"{counted(tally.lines, 'line')} gave {counted(tally.views, 'new page view')}.")
        for reason, count in tally.skipped.most_common():
            click.echo(f"{count:>12,}  {reason}: {REASONS[reason]}")
            if sample := tally.samples.get(reason):
                click.secho(f"{'':14}e.g. {printable(sample)}", dim=True)
    _warn(tally.warnings)


@site.command()
@_site
@click.option(
    "--from",
    "source",
    type=click.Path(exists=True, path_type=Path),
    help="Read a folder of HTML, or a table of from and to, instead of the live site.",
)
@click.option(
    "--max-pages",
    type=click.IntRange(1),
    default=10_000,
    show_default=True,
    help="Stop after so many addresses.",
)
@click.option("--delay", type=click.FloatRange(0), help="Seconds between requests.  [default: 0.2]")
def crawl(address: str, source: Path | None, max_pages: int, delay: float | None) -> None:
    """Learn the site's links, the unused ones included."""
    from trodden.sites.links.learning import crawl_links, read_links

    with progress("Reading links") as advance:
        if source:
            learned = read_links(address, source, advance)
        else:
            learned = crawl_links(address, max_pages=max_pages, delay=delay, advance=advance)
    click.echo(
        f"Trodden knows {counted(learned.links, 'link')} on {counted(learned.pages, 'page')}."
    )
    _warn(learned.warnings)


@site.command()
@_site
@_method
@_page
@_since
@_until
@_format
def links(
    address: str,
    method: "Method",
    page: str | None,
    since: date | None,
    until: date | None,
    form: str,
) -> None:
    """List the verdict on each link."""
    from trodden.sites.link_table import known_links
    from trodden.sites.periods import open_analysis

    header = ("from", "to", "color", "clicks", "views", "pr", "nr", "label", "frame", "review")
    with open_analysis(address, since, until) as analysis:
        judge, url = analysis.judge(method), "" if form == "table" else analysis.site.url
        rows = (
            (
                *(url + source.address, url + written, verdict.color, link.clicks, link.views),
                *(_rounded(link.pr), _rounded(link.nr), verdict.label),
                *(link.frame and "frame", link.review),
            )
            for source, written, _, link in known_links(analysis, _pages(analysis, page))
            for verdict in [judge(link)]
        )
        _print_rows(form, header, rows, "No link is known. Try `trodden site crawl`.")


@site.command()
@_site
@_method
@_page
@click.option(
    "--top", type=click.IntRange(0), default=20, show_default=True, help="How many to list."
)
@_since
@_until
@_format
def suggest(
    address: str,
    method: "Method",
    page: str | None,
    top: int,
    since: date | None,
    until: date | None,
    form: str,
) -> None:
    """List links to add, with words that could carry them."""
    from trodden.sites.new_links import best_new_links
    from trodden.sites.periods import open_analysis

    with open_analysis(address, since, until) as analysis:
        url = "" if form == "table" else analysis.site.url
        rows = [
            (url + source.address, url + target.address, trips, _rounded(pr), anchor)
            for source, target, trips, pr, anchor in best_new_links(
                analysis, _pages(analysis, page), method, top
            )
        ]
    empty = "No two pages are often enough read in one visit without a link between them."
    _print_rows(form, ("from", "to", "trips", "pr", "anchor"), rows, empty)


@site.command()
@_site
@_day_option("--split", "The first day of the second period.  [default: halfway through the views]")
@click.option(
    "--used",
    type=click.IntRange(1),
    default=5,
    show_default=True,
    help="The clicks in the second period that make a link used.",
)
@_json
def validate(address: str, split: date | None, used: int, as_json: bool) -> None:
    """Check verdicts from earlier logs against later ones."""
    import msgspec

    from trodden.sites.validation import validate_site

    with progress("Validating") as advance:
        study = validate_site(address, split, used, advance)
    if as_json:
        click.echo(msgspec.json.encode(study))
        return
    click.echo(f"Judged before {study.split}. Used: {used} or more clicks from that day on.\n")
    print_table(
        ("method", "verdict", "links", "used later", "share"),
        (
            (c.method, c.color or "none", f"{c.links:,}", f"{c.used:,}", f"{c.used / c.links:.1%}")
            for c in study.checks
        ),
    )
    click.echo("\nHow alike the two periods' rules are (extended Jaccard; 1 is the same):\n")
    print_table(
        ("rule length", "PR", "NR"),
        ((row.length, _rounded(row.pr, 3), _rounded(row.nr, 3)) for row in study.stability),
    )


@site.command()
@_site
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write.  [default: trodden-SITE.html]",
)
@_method
@_since
@_until
def report(
    address: str, output: Path | None, method: "Method", since: date | None, until: date | None
) -> None:
    """Write an HTML report: what to remove, move and add."""
    from trodden.sites.periods import open_analysis
    from trodden.sites.report import render_report

    with open_analysis(address, since, until) as analysis, progress("Writing") as advance:
        output = output or Path(f"trodden-{analysis.site.name.replace(':', '-')}.html")
        output.write_text(render_report(analysis, method, advance), encoding="utf-8")
    click.echo(output)


@site.command("list")
@_format
def list_(form: str) -> None:
    """List the sites that Trodden holds."""
    from trodden.sites.overlay import list_sites

    rows = [
        (s["url"], s["views"], s["pages"], s["links"], _day(s["since"]), _day(s["until"]))
        for s in list_sites()
    ]
    header = ("url", "views", "pages", "links", "since", "until")
    _print_rows(form, header, rows, "There is no site yet. Start with `trodden site import`.")


@site.command()
@_site
@click.confirmation_option(prompt="Delete this site's views, links, settings and reviews?")
def remove(address: str) -> None:
    """Delete all that Trodden holds about a site."""
    from trodden.sites.store import remove_site

    click.echo(f"Removed {remove_site(address)}.")


@site.command()
@_site
@click.argument("changes", nargs=-1, metavar="[NAME=VALUE]...")
def settings(address: str, changes: tuple[str, ...]) -> None:
    """Show or change a site's settings. An empty value restores the default.

    For example: min_support=10 aliases=old.example.org,example.net positive=top:0.9,good:0.3
    """
    from trodden.sites.configuring import configure

    for name, text in configure(address, changes).as_text().items():
        click.echo(printable(f"{name}={text}"))


def _pages(analysis: "Analysis", page: str | None) -> list["Page"]:
    return analysis.pages() if page is None else [analysis.page_named(page)]


def _print_rows(
    form: str, header: Sequence[str], rows: Iterable[Sequence[Any]], if_empty: str
) -> None:
    if form == "csv":
        write_csv(sys.stdout, header, ([*map(inert, row)] for row in rows))
    elif form == "json":
        click.echo(json.dumps([dict(zip(header, row, strict=True)) for row in rows]))
    elif table := list(rows):
        print_table(header, table)
    else:
        click.echo(if_empty, err=True)


def _rounded(value: float | None, digits: int = 6) -> float | None:
    return value and round(value, digits)


def _day(time: int | None) -> str | None:
    return None if time is None else f"{datetime.fromtimestamp(time, UTC):%Y-%m-%d}"


def _warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        click.echo(f"Warning: {printable(warning)}", err=True)
