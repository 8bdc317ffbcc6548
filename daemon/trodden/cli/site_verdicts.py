"""The commands of `trodden site` that show what was found."""

from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from trodden.cli import options
from trodden.cli.output import print_rows, print_table, progress, rounded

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


_since = _day_option("--since", "The first day to count (UTC).")
_until = _day_option("--until", "The last day to count (UTC).")
_page = click.option("--page", metavar="PATH", help="Only this page's links.")
_method = click.option(
    "--method",
    type=click.Choice(["combined", "rules"]),
    default="combined",
    help="Clicks and rules together (the default), or the published rules alone.",
)


@click.command()
@options.site
@_method
@_page
@_since
@_until
@options.form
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
                *(rounded(link.pr), rounded(link.nr), verdict.label),
                *(link.frame and "frame", link.review),
            )
            for source, written, _, link in known_links(analysis, _pages(analysis, page))
            for verdict in [judge(link)]
        )
        print_rows(form, header, rows, "No link is known. Try `trodden site crawl`.")


@click.command()
@options.site
@_method
@_page
@click.option(
    "--top", type=click.IntRange(0), default=20, show_default=True, help="How many to list."
)
@_since
@_until
@options.form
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
            (url + source.address, url + target.address, trips, rounded(pr), anchor)
            for source, target, trips, pr, anchor in best_new_links(
                analysis, _pages(analysis, page), method, top
            )
        ]
    empty = "No two pages are often enough read in one visit without a link between them."
    print_rows(form, ("from", "to", "trips", "pr", "anchor"), rows, empty)


@click.command()
@options.site
@_day_option("--split", "The first day of the second period.  [default: halfway through the views]")
@click.option(
    "--used",
    type=click.IntRange(1),
    default=5,
    show_default=True,
    help="The clicks in the second period that make a link used.",
)
@options.as_json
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
        ((row.length, rounded(row.pr, 3), rounded(row.nr, 3)) for row in study.stability),
    )


@click.command()
@options.site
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


def _pages(analysis: "Analysis", page: str | None) -> list["Page"]:
    return analysis.pages() if page is None else [analysis.page_named(page)]
