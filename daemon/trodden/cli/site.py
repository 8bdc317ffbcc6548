"""`trodden site`: give Trodden a site's logs, links and settings."""

import json
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

import click

from trodden.cli import options
from trodden.cli.output import counted, print_rows, printable, progress
from trodden.cli.site_verdicts import links, report, suggest, validate


@click.group(commands=[links, suggest, validate, report])
def site() -> None:
    """See which links your site's visitors use, from its access logs.

    SITE is an address such as https://example.org. Start with `trodden site import`.
    """


@site.command("import")
@options.site
@click.argument(
    "logs",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, allow_dash=True, path_type=Path),
    metavar="LOG...",
)
@click.option("--log-format", help="The server's LogFormat or log_format, if it is not recognised.")
@click.option("--time-zone", default="UTC", help="Of times that are logged without an offset.")
@options.as_json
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
@options.site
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


@site.command("list")
@options.form
def list_(form: str) -> None:
    """List the sites that Trodden holds."""
    from trodden.sites.overlay import list_sites

    rows = [
        (s["url"], s["views"], s["pages"], s["links"], _day(s["since"]), _day(s["until"]))
        for s in list_sites()
    ]
    header = ("url", "views", "pages", "links", "since", "until")
    print_rows(form, header, rows, "There is no site yet. Start with `trodden site import`.")


@site.command()
@options.site
@click.confirmation_option(prompt="Delete this site's views, links, settings and reviews?")
def remove(address: str) -> None:
    """Delete all that Trodden holds about a site."""
    from trodden.sites.store import remove_site

    click.echo(f"Removed {remove_site(address)}.")


@site.command()
@options.site
@click.argument("changes", nargs=-1, metavar="[NAME=VALUE]...")
def settings(address: str, changes: tuple[str, ...]) -> None:
    """Show or change a site's settings. An empty value restores the default.

    For example: min_support=10 aliases=old.example.org,example.net positive=top:0.9,good:0.3
    """
    from trodden.sites.configuring import configure

    for name, text in configure(address, changes).as_text().items():
        click.echo(printable(f"{name}={text}"))


def _day(time: int | None) -> str | None:
    return None if time is None else f"{datetime.fromtimestamp(time, UTC):%Y-%m-%d}"


def _warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        click.echo(f"Warning: {printable(warning)}", err=True)
