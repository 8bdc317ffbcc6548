"""Commands that control what is recorded and kept."""

import json
import re
import sys
import time
from contextlib import closing
from datetime import datetime
from typing import TYPE_CHECKING, Any, TextIO

import click

from trodden.cli.output import counted
from trodden.errors import TroddenError

if TYPE_CHECKING:
    from trodden.storage.database import Database

_SECONDS_IN = {"m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}


def _moment(text: str) -> float:
    if ago := re.fullmatch(r"(\d{1,4})([mhdw])", text):
        return max(0, time.time() - int(ago[1]) * _SECONDS_IN[ago[2]])
    try:
        return (
            float(text)
            if re.fullmatch(r"\d{9,10}(\.\d+)?", text)
            else datetime.fromisoformat(text).timestamp()
        )
    except ValueError:
        raise click.BadParameter(
            f"{text!r} is not like 2027-01-31, 2027-01-31T14:00 or 2h."
        ) from None


@click.command()
def pause() -> None:
    """Stop recording and showing cards."""
    _set({"paused": True})
    click.echo("Paused. `trodden resume` starts recording again.")


@click.command()
def resume() -> None:
    """Record again after a pause."""
    _set({"paused": False})
    click.echo("Recording.")


@click.command()
@click.argument("patterns", nargs=-1)
@click.option(
    "--from",
    "file",
    type=click.File(encoding="utf-8-sig"),
    help="Read patterns from a file, one a line.",
)
@click.option("--remove", is_flag=True, help="Record these again.")
@click.option("--erase", is_flag=True, help="Also erase the stored visits that match.")
def exclude(patterns: tuple[str, ...], file: TextIO | None, remove: bool, erase: bool) -> None:
    """Never record these sites or addresses; with none, list them.

    A pattern is a site with its subdomains (example.org), the start of an address
    (example.org/private), or has * for any text ('*/admin/*').
    """
    from trodden.history.erasing import count_visits_to, pages_matching
    from trodden.history.schema import open_history
    from trodden.pages.patterns import normal_pattern
    from trodden.privacy.controls import add_patterns, remove_patterns
    from trodden.privacy.forgetting import Scope, forget
    from trodden.settings import load_settings

    lines = (line.strip() for line in file or ())
    texts = [*patterns, *(line for line in lines if line and not line.startswith("#"))]
    if not texts and file:
        raise TroddenError(f"{file.name} holds no pattern.")
    if not texts:
        click.echo("\n".join(load_settings().exclude) or "Nothing is excluded.")
        return
    (remove_patterns if remove else add_patterns)("exclude", texts)
    named = normal_pattern(texts[0]) if len(texts) == 1 else f"{len(texts):,} patterns"
    click.echo(f"{named} will {'be recorded again' if remove else 'not be recorded'}.")
    if remove:
        return
    with closing(open_history()) as db:
        pages = pages_matching(db, texts)
        stored = count_visits_to(db, pages)
        question = f"That covers {counted(stored, 'stored visit')}."
        if pages and (
            erase or (stored and sys.stdin.isatty() and click.confirm(f"{question} Erase them?"))
        ):
            _finish_erasing(db, forget(db, Scope(patterns=texts)))
        elif stored:
            click.echo(f"{question} Add --erase to erase them.")


@click.command()
@click.argument("target", required=False, metavar="[SITE_OR_URL]")
@click.option("--page", is_flag=True, help="Only that page, even if it is a site's front page.")
@click.option(
    "--since",
    type=_moment,
    metavar="TIME",
    help="A period's start: 2027-01-31, 2027-01-31T14:00 or 2h.",
)
@click.option("--until", type=_moment, metavar="TIME", help="The moment at which the period ends.")
@click.option("--everything", is_flag=True, help="Your whole history, and bookmarks.")
@click.option("--yes", "-y", is_flag=True, help="Erase without asking.")
def forget(
    target: str | None,
    page: bool,
    since: float | None,
    until: float | None,
    everything: bool,
    yes: bool,
) -> None:
    """Erase a site, page or period, and all learned from it.

    A site includes its subdomains, and * stands for any text. A later import leaves it out.
    """
    from trodden.history.schema import open_history
    from trodden.privacy.forgetting import Scope, forget, scope_of

    named = Scope(url=target) if page or not target else scope_of(target)
    scope = named._replace(since=since, until=until, everything=everything)
    question = f"Erase {scope.describe()}? This cannot be undone."
    if not yes and not sys.stdin.isatty():
        raise TroddenError(f"{question} Add --yes to go ahead.")
    if yes or click.confirm(question, abort=True):
        with closing(open_history()) as db:
            _finish_erasing(db, visits := forget(db, scope))
        if scope.url and not visits:
            click.echo("No visit had that address. End it with * for all that start so.", err=True)


@click.command()
@click.argument("name", required=False)
@click.argument("values", nargs=-1, metavar="[VALUE]...")
@click.option("--clear", is_flag=True, help="Put the setting back to its default.")
def settings(name: str | None, values: tuple[str, ...], clear: bool) -> None:
    """Show the settings, or change one.

    For example: trodden settings cards quiet
    """
    from trodden.settings import MEANINGS, PATTERN_LISTS, Settings, load_settings, settings_path

    if name and name not in MEANINGS:
        raise TroddenError(f"There is no setting {name!r}. There are: {', '.join(MEANINGS)}.")
    if name and clear:
        _set({name: getattr(Settings(), name)})
    elif name and values:
        _set({name: values if name in PATTERN_LISTS else " ".join(values).lower()})
    current = load_settings()
    for shown in [name] if name else MEANINGS:
        click.echo(f"{shown} = {json.dumps(getattr(current, shown), ensure_ascii=False)}")
    if not name:
        click.echo(f"The file is {settings_path()}", err=True)


def _set(change: dict[str, Any]) -> None:
    from trodden.history.schema import open_history
    from trodden.privacy.controls import set_settings
    from trodden.privacy.forgetting import apply_retention

    with closing(open_history()) as db:
        if erased := apply_retention(db, set_settings(db, change, time.time())):
            _finish_erasing(db, erased)


def _finish_erasing(db: "Database", visits: int) -> None:
    from trodden.history.erasing import scrub_if_owed
    from trodden.history.schema import history_path
    from trodden.storage.salvage import kept_aside
    from trodden.team.erasure import deliver_now

    scrub_if_owed(db)
    click.echo(f"Erased {counted(visits, 'visit')}.")
    if not deliver_now():
        click.echo("Your team's hub will erase its copy as soon as it can be reached.", err=True)
    for path in kept_aside(history_path()):
        click.echo(f"A damaged copy from a repair may still hold them. Delete {path}", err=True)
