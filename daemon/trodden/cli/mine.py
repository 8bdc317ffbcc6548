"""`trodden mine`: the miner on a plain file of sessions."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import click

from trodden.cli.output import inert, printable, progress, rounded, write_csv
from trodden.errors import TroddenError
from trodden.mining.thresholds import DEFAULTS, Thresholds

MAX_LISTED_SETS = 1_000_000

_INPUT = click.Path(exists=True, dir_okay=False, path_type=Path)
_OUTPUT = click.Path(dir_okay=False, allow_dash=True, path_type=Path)


def _threshold(name: str, meaning: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    option = "--" + name.replace("_", "-")
    return click.option(option, default=getattr(DEFAULTS, name), show_default=True, help=meaning)


@click.command("mine")
@click.argument("sessions_file", metavar="SESSIONS", type=_INPUT)
@click.option("--output", type=_OUTPUT, default="-", help="The CSV file; else standard output.")
@click.option("--links", "links_file", type=_INPUT, help="Two columns: from and to.")
@_threshold("min_support", "Sessions that must bear a rule out.")
@_threshold("min_confidence", "For positive rules.")
@_threshold("min_negative_confidence", "For negative rules.")
@_threshold("min_correlation", "Pearson's phi, without its sign.")
@_threshold("max_length", "Pages in a rule, from 2 to 6.")
@click.option("--rules", is_flag=True, help="List the rules themselves, not PR and NR.")
@click.option(
    "--top",
    type=click.IntRange(0, MAX_LISTED_SETS),
    help="With --rules: of the sets of three or more pages, only so many of the most frequent.",
)
def mine_command(
    sessions_file: Path,
    output: Path,
    links_file: Path | None,
    rules: bool,
    top: int | None,
    **limits: Any,
) -> None:
    """Mine positive and negative rules from a file of sessions.

    SESSIONS has a session a line, with white space between its pages. The result has a row
    `from,to,pr,nr` for each pair of pages that has a PR or an NR.
    """
    from trodden.mining.files import read_links, read_sessions
    from trodden.mining.listing import list_rules
    from trodden.mining.miner import mine
    from trodden.mining.scores import scored_pairs

    thresholds = Thresholds(**limits)
    if top is not None and not rules:
        raise click.UsageError("--top goes with --rules.")
    if output.exists() and any(
        output.samefile(read) for read in (sessions_file, links_file) if read
    ):
        raise TroddenError(f"{output} is an input. Choose another file for --output.")
    sessions = read_sessions(sessions_file)
    links = sessions.number_links(read_links(links_file, sessions.names) if links_file else ())
    if links_file and not len(links):
        click.echo(
            f"No line of {links_file} links two pages of the sessions. Are they spelled alike?",
            err=True,
        )
    listed = (MAX_LISTED_SETS + 1 if top is None else top) if rules else 0
    with progress("Mining") as advance:
        mined = mine(sessions, thresholds, links=links, best_sets=listed, progress=advance)
    if len(mined.best_sets) > MAX_LISTED_SETS:
        raise TroddenError(
            f"There are {mined.frequent_sets:,} frequent sets, too many to list the rules of. "
            "Raise --min-support, or choose the most frequent with --top."
        )
    names = [str(inert(printable(name))) for name in sessions.names]

    def spelled(pages: Iterable[int]) -> str:
        return " ".join(sorted(names[page] for page in pages))

    if rules:
        header = ["left", "right", "kind", "sessions", "confidence"]
        rows: Iterable[Sequence[object]] = (
            (
                spelled(left),
                spelled(right),
                "positive" if positive else "negative",
                n,
                rounded(share),
            )
            for left, right, positive, n, share in list_rules(mined, links)
        )
    else:
        header = ["from", "to", "pr", "nr"]
        rows = (
            (names[source], names[target], rounded(score.pr), rounded(score.nr))
            for source, target, score in scored_pairs(mined, links)
        )
    with click.open_file(output, "w", encoding="utf-8") as file:
        write_csv(file, header, rows)
    click.echo(
        f"{mined.sessions:,} sessions, {len(names):,} pages, {mined.frequent_sets:,} frequent "
        f"sets of up to {mined.thresholds.max_length} pages.",
        err=True,
    )
    if mined.notice:
        click.echo(mined.notice, err=True)
