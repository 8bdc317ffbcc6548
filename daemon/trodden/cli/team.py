"""`trodden team`: join a team, and choose what it learns from you."""

from collections.abc import Awaitable, Callable
from contextlib import closing
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar

import click

from trodden.cli.output import print_table, printable

if TYPE_CHECKING:
    from trodden.storage.database import Database
    from trodden.team.member import Member
    from trodden.team.past import Past

P = ParamSpec("P")
T = TypeVar("T")

_PAGES_SHOWN = 20
_SENT_IN_A_BLINK = 1000
_YES = click.option("--yes", is_flag=True, help="Do not ask first.")


@click.group()
def team() -> None:
    """Share chosen sites with a team, and see what colleagues found."""


@team.command()
@click.argument("invitation")
@click.option("--hub", metavar="URL", help="The hub's address, if the invitation does not name it.")
def join(invitation: str, hub: str | None) -> None:
    """Join a team. No site is shared until you say so."""
    _as_member(lambda member: member.join(invitation, hub))
    click.echo("Joined. Nothing is shared yet; choose a site with `trodden team share SITE`.")


@team.command()
def status() -> None:
    """Send what is waiting, and show the hub and the shared sites."""
    from trodden.team import membership
    from trodden.team.schema import team_path

    if team_path().exists():
        _deliver()
        if (now := _in_team(membership.status)).joined:
            click.echo(f"Hub: {now.hub}\nShared: {', '.join(now.sites) or 'nothing'}")
            return
    click.echo("You are not in a team. Join one with `trodden team join INVITATION`.")


@team.command()
@click.argument("site")
def preview(site: str) -> None:
    """List what sharing a site's past would send."""
    _show(_past_of(site), most=None)


@team.command()
@click.argument("site")
@click.option("--past", is_flag=True, help="Send the site's past visits and bookmarks too.")
@_YES
def share(site: str, past: bool, yes: bool) -> None:
    """Share your visits to a site, without its subdomains, from now on."""
    from trodden.history.schema import open_history
    from trodden.pages.identity import whole_site_named
    from trodden.settings import load_settings
    from trodden.team import membership, outbox
    from trodden.team.past import past_readings

    site, hub = whole_site_named(site), _in_team(membership.required).hub
    click.echo(f"{hub} will get the address, title and time of each page you open on {site},")
    click.echo("and which shared page led to it.")
    if past:
        _show(_past_of(site), _PAGES_SHOWN)
    else:
        click.echo("Past visits and bookmarks stay here, unless you add --past.")
    if not yes:
        click.confirm(f"Share {site}?", abort=True, err=True)
    # Read only now: the user may have forgotten a page that they saw in the preview.
    with closing(open_history()) as history:
        readings = past_readings(history, site, load_settings()) if past else None
    _in_team(outbox.share, site, readings)
    click.echo(f"{site} is shared.")
    _deliver()


@team.command()
@click.argument("site")
def unshare(site: str) -> None:
    """Stop sharing a site, and erase your visits to it on the hub."""
    from trodden.pages.identity import whole_site_named
    from trodden.team import erasure

    site = whole_site_named(site)
    _in_team(erasure.unshare, site)
    click.echo(f"{site} is no longer shared.")
    _deliver()


@team.command()
@_YES
def leave(yes: bool) -> None:
    """Leave the team, and erase everything of yours on the hub."""
    from trodden.team import membership

    hub = _in_team(membership.required).hub
    if not yes:
        click.confirm(f"Leave {hub}? Coming back takes a new invitation.", abort=True, err=True)
    _in_team(membership.end)
    click.echo("You have left the team.")
    _deliver()


@team.command()
@click.argument("url", required=False)
def suggest(url: str | None) -> None:
    """Show pages that colleagues read and you have not.

    With a URL, those that follow it.
    """
    from trodden.errors import TroddenError
    from trodden.history.schema import open_history
    from trodden.pages.identity import page_named
    from trodden.settings import load_settings
    from trodden.team import membership
    from trodden.team.news import new_to_member

    _in_team(membership.required)
    settings = load_settings()
    page = url and page_named(url)
    if url and not (page and settings.records(page) and _in_team(membership.is_shared, page)):
        raise TroddenError(f"{url!r:.100} is not a page that you share, so the hub was not asked.")
    offered = _as_member(lambda member: member.suggestions(page))
    with closing(open_history()) as history:
        news = new_to_member(history, offered, page, settings).suggestions
    if news:
        print_table(["Page", "Title", "Why"], ((s["url"], s["title"], s["reason"]) for s in news))
    else:
        click.echo(
            "Nothing new yet. A page is suggested once three members have read it.", err=True
        )


def _past_of(site: str) -> "Past":
    from trodden.history.schema import open_history
    from trodden.pages.identity import whole_site_named
    from trodden.settings import load_settings
    from trodden.team import past

    with closing(open_history()) as history:
        return past.preview(history, whole_site_named(site), load_settings())


def _show(past: "Past", most: int | None) -> None:
    click.echo(f"Past visits to {past.site}: {past.visits:,}. Bookmarks: {past.bookmarks:,}.")
    if shown := past.pages[:most]:
        rows = ((p["url"], p["title"], p["visits"], "yes" * p["bookmarked"]) for p in shown)
        print_table(["Page", "Title", "Visits", "Bookmarked"], rows)
    if hidden := len(past.pages) - len(shown):
        click.echo(f"And {hidden:,} more; `trodden team preview {past.site}` lists them all.")


def _deliver() -> None:
    from trodden.team import membership

    if waiting := _in_team(membership.status).waiting:
        if waiting > _SENT_IN_A_BLINK:
            click.echo(f"Sending {waiting:,} visits and erasures...", err=True)
        _as_member(lambda member: member.deliver_while_answered())
    if (now := _in_team(membership.status)).waiting:
        click.echo(
            f"{printable(now.problem or 'The hub is slow.')} Waiting to be sent: {now.waiting:,}. "
            "Trodden tries again while a browser is open, and on `trodden team status`.",
            err=True,
        )


def _in_team(work: Callable[Concatenate["Database", P], T], *args: P.args, **kwargs: P.kwargs) -> T:
    from trodden.team.schema import open_team

    with closing(open_team()) as db:
        return work(db, *args, **kwargs)


def _as_member(work: Callable[["Member"], Awaitable[T]]) -> T:
    import asyncio

    from trodden.team.member import Member

    async def run() -> T:
        async with Member() as member:
            return await work(member)

    return asyncio.run(run())
