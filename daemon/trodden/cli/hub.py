"""`trodden hub`: run a team's hub."""

import os
import sys
import time
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from trodden.cli.output import print_table

if TYPE_CHECKING:
    from trodden.hub.messages import Method
    from trodden.storage.database import Database

_PEM = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.group()
def hub() -> None:
    """Run the server through which a team shares its trails."""


@hub.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(1, 65535),
    default=8470,
    show_default=True,
    help="The port to listen on.",
)
@click.option("--certificate", type=_PEM, help="Serve HTTPS with this certificate chain.")
@click.option("--key", type=_PEM, help="The certificate's private key.")
@click.option("--behind-proxy", is_flag=True, help="A reverse proxy in front adds TLS.")
@click.option(
    "--method",
    type=click.Choice(["blend", "surflen"]),
    default="blend",
    show_default=True,
    help="Trodden's ranking, or SurfLen's as published.",
)
def serve(
    host: str,
    port: int,
    certificate: Path | None,
    key: Path | None,
    behind_proxy: bool,
    method: "Method",
) -> None:
    """Answer members until stopped."""
    from trodden.hub import server

    def announce(_: str) -> None:
        address = f"{'https' if certificate else 'http'}://{f'[{host}]' if ':' in host else host}"
        click.echo(
            f"The hub is at {address}:{port}. Add members with `trodden hub invite`.", err=True
        )

    server.serve(server.Listener(host, port, certificate, key, behind_proxy), method, announce)


@hub.command()
@click.option(
    "--uses",
    type=click.IntRange(1, 10**9),
    default=1,
    show_default=True,
    help="How many may join with it.",
)
@click.option(
    "--days", type=click.IntRange(1, 3650), default=7, show_default=True, help="Until it expires."
)
@click.option("--name", default="", help="Who it is for. Only the operator sees this.")
@click.option("--url", help="Where members reach the hub. It is remembered for later invitations.")
def invite(uses: int, days: int, name: str, url: str | None) -> None:
    """Print an invitation."""
    from trodden.hub import accounts

    with _hub(create=True) as db:
        invitation = accounts.invite(db, uses, days, name, url)
    click.echo(f"Uses: {uses:,}. Days until it expires: {days:,}.", err=True)
    if "@" not in invitation:
        click.echo(
            "Members also need the hub's address; --url puts it in the invitation.", err=True
        )
    click.echo(invitation)


@hub.command()
def revoke() -> None:
    """Cancel every invitation that could still be used."""
    from trodden.hub import accounts

    with _hub() as db:
        click.echo(f"Invitations cancelled: {accounts.revoke_invitations(db):,}.")


@hub.command()
def members() -> None:
    """List the members."""
    from trodden.hub import accounts

    with _hub() as db:
        rows = [
            (number, name, time.strftime("%Y-%m-%d", time.localtime(joined)), pages)
            for number, name, joined, pages in accounts.list_members(db)
        ]
    print_table(["Member", "Name", "Joined", "Pages"], rows)


@hub.command()
@click.argument("member", type=click.IntRange(1, 2**63 - 1))
@click.confirmation_option(prompt="Remove this member, and erase all that they sent?")
def remove(member: int) -> None:
    """Remove a member by number, with all that they sent."""
    from trodden.hub import erasing

    with _hub() as db:
        erasing.remove_member(db, member)
        erasing.scrub_if_owed(db)
    click.echo(f"Member {member} is removed.")


@hub.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Copy the hub's database to a new file. The hub may be running."""
    from trodden.hub.schema import back_up

    with _hub() as db:
        back_up(db, file)
    click.echo(f"The backup is in {file}.")


@hub.command(hidden=True)
def mine() -> None:
    """Write the longer frequent sets to standard output, for the running hub."""
    from trodden.hub.long_sets import mine_long_sets

    if hasattr(os, "nice"):
        os.nice(10)  # answers come first
    with _hub() as db:
        sys.stdout.buffer.write(mine_long_sets(db))


def _hub(create: bool = False) -> "closing[Database]":
    from trodden.errors import TroddenError
    from trodden.hub.schema import hub_path, open_hub

    if not (create or hub_path().exists()):
        raise TroddenError(
            f"There is no hub in {hub_path().parent}. Run this as the hub's user, with its "
            "TRODDEN_HOME."
        )
    return closing(open_hub())
