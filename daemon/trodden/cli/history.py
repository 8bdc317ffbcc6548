"""Commands that fill, read and test a person's history."""

import json
import sys
import time
from contextlib import closing, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

import click

from trodden.cli import options
from trodden.cli.output import counted, print_table, printable, progress
from trodden.errors import TroddenError

if TYPE_CHECKING:
    from trodden.worker.importing import Imported

_PROBLEMS_SHOWN = 5


@click.command("import")
@click.argument("files", nargs=-1, type=click.Path(path_type=Path), metavar="[FILE]...")
@click.option("--list", "only_list", is_flag=True, help="Only list this computer's profiles.")
@click.option("--forgotten", is_flag=True, help="Also allow again all that you had it forget.")
def import_(files: tuple[Path, ...], only_list: bool, forgotten: bool) -> None:
    """Read browser history, bookmarks or an export.

    A FILE is a profile folder, a history database, bookmark HTML or the output of `trodden export`.
    With none, every browser profile on this computer is read. It is safe to repeat.
    """
    from trodden.browsers.profiles import find_profiles
    from trodden.history.forgotten import allow_forgotten
    from trodden.history.schema import open_history
    from trodden.worker.importing import import_path
    from trodden.worker.upkeep import keep_up

    profiles = [] if files and not only_list else find_profiles()
    if not files and not profiles:
        raise TroddenError("No browser profile was found. Name a profile folder or a history file.")
    if only_list:
        rows = [(p.browser, p.name, *p.survey(), p.path) for p in profiles]
        print_table(("browser", "profile", "visits", "problem", "folder"), rows)
        return
    named = {path: str(path) for path in files} | {
        p.path: f"{p.browser}, {p.name}" for p in profiles
    }
    failed = False
    with closing(open_history()) as db:
        if forgotten:
            allow_forgotten(db)
        for path, name in named.items():
            try:
                with progress(f"Importing {name}") as advance:
                    imported = import_path(db, path, advance)
                _report_import(name, imported)
            except TroddenError as error:
                click.echo(f"Error: {printable(error)}", err=True)
                failed = True
        with progress("Finding routines"):
            keep_up(db)
    sys.exit(failed)


@click.command()
@click.option(
    "--all", "everything", is_flag=True, help="Add bookmarks, links, answers and settings."
)
@click.option(
    "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file."
)
def export(everything: bool, output: Path | None) -> None:
    """Write your history as JSON Lines, a visit a line."""
    from trodden.folders import replacing
    from trodden.history.schema import open_history
    from trodden.worker.archive import write_export

    if output and ((output.exists() and not output.is_file()) or not output.parent.is_dir()):
        raise TroddenError(f"Cannot write {output}. Name an ordinary file in a folder that exists.")
    # An export that fails must not take the place of an earlier one.
    target = replacing(output.resolve()) if output else nullcontext(sys.stdout.buffer)
    with closing(open_history()) as db, target as file, progress("Exporting") as advance:
        write_export(db, file, everything, advance)


@click.command()
@click.argument("words", nargs=-1)
@click.option(
    "--limit",
    type=click.IntRange(1, 10**9),
    default=20,
    show_default=True,
    help="Most pages to list.",
)
@options.as_json
def search(words: tuple[str, ...], limit: int, as_json: bool) -> None:
    """Find pages in your history by title and address."""
    from trodden.history.schema import open_history
    from trodden.history.search import search

    with closing(open_history()) as db:
        pages = search(db, " ".join(words), limit)
    if as_json:
        click.echo(json.dumps(pages))
    elif pages:
        rows = [(_local(p["time"]), p["visits"], p["title"][:60], p["url"]) for p in pages]
        print_table(("last visit", "visits", "title", "address"), rows)
    else:
        click.echo("No page in your history matches.", err=True)


@click.command()
@click.argument("url", required=False)
@options.as_json
def suggest(url: str | None, as_json: bool) -> None:
    """Show the suggestions for a page, or where to pick up."""
    from trodden.history.schema import open_history
    from trodden.history.suggestions.suggesting import Query, suggest
    from trodden.pages.identity import page_named
    from trodden.settings import load_settings

    with closing(open_history()) as db:
        pages = suggest(
            db, Query(url and page_named(url), time.time()), load_settings()
        ).suggestions
    if as_json:
        click.echo(json.dumps(pages))
    elif pages:
        rows = [(page["title"][:60], page["reason"], page["url"]) for page in pages]
        print_table(("title", "why", "address"), rows)
    else:
        click.echo("Nothing to suggest yet. Browse a while, or run `trodden import`.", err=True)


@click.command()
@options.as_json
def evaluate(as_json: bool) -> None:
    """Replay your history, and compare Trodden with simpler rankers."""
    from trodden.history.evaluation import evaluate
    from trodden.history.schema import open_history

    with closing(open_history()) as db, progress("Replaying") as advance:
        result = evaluate(db, advance)
    if as_json:
        click.echo(json.dumps(result))
    elif result["returns"]:
        click.echo("How often the page you went back to was among five suggested just before:\n")
        header = (
            "ranker",
            f"all {result['returns']:,} returns",
            f"{result['long_returns']:,} after a week away",
        )
        rows = [
            (r["name"], _percent(r["hit_rate"]), _percent(r["long_hit_rate"]))
            for r in result["rankers"]
        ]
        print_table(header, rows)
    else:
        click.echo(
            "Nothing to test yet: you have not gone back to a page from an earlier session. "
            "Browse for a few days, or run `trodden import`."
        )


def _report_import(name: str, imported: "Imported") -> None:
    from trodden.worker.importing import left_out

    counts, problems = imported
    nouns = {"added": "new visit", "bookmarks": "new bookmark"}
    parts = [counted(counts[key], noun) for key, noun in nouns.items() if counts[key]]
    parts = parts or ["nothing new"]
    parts += [f"{counts['known']:,} known already"] if counts["known"] else []
    parts += [f"{count:,} left out ({reason})" for reason, count in left_out(counts).items()]
    click.echo(f"{printable(name)}: {', '.join(parts)}")
    if problems:
        examples = "; ".join(problems[:_PROBLEMS_SHOWN])
        raise TroddenError(
            f"{name}: {counted(len(problems), 'line')} could not be read. {examples}"
        )


def _local(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"
