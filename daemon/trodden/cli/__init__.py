"""The `trodden` command. Commands only translate; they import what they need when they run."""

import importlib
import os
import sys

import click

from trodden import __version__
from trodden.errors import explain

# Each command's module, so that running one imports none of the others.
_COMMANDS = {
    "demo": "setup",
    "install": "setup",
    "doctor": "setup",
    "uninstall": "setup",
    "import": "history",
    "export": "history",
    "search": "history",
    "suggest": "history",
    "evaluate": "history",
    "pause": "privacy",
    "resume": "privacy",
    "exclude": "privacy",
    "forget": "privacy",
    "settings": "privacy",
    "site": "site",
    "team": "team",
    "hub": "hub",
    "mine": "mine",
    "repair": "daemon",
    "host": "daemon",
    "worker": "daemon",
}


class _Trodden(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = importlib.import_module(f"trodden.cli.{_COMMANDS[cmd_name]}")
        commands = (item for item in vars(module).values() if isinstance(item, click.Command))
        return next(command for command in commands if command.name == cmd_name)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly, as `trodden export | head` expects
        except Exception as error:
            if (known := explain(error)) is None:
                raise
            raise click.ClickException(str(known)) from error


@click.group(cls=_Trodden, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="trodden")
def trodden() -> None:
    """The pages you will want next, and which links really get used.

    Try `trodden demo`, then `trodden install`.
    """


def main() -> None:
    os.umask(0o077)  # whatever Trodden writes may reveal someone's browsing
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    trodden(prog_name="trodden")
