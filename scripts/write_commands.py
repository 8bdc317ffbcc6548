"""Write docs/commands.md from the command line's own help."""

from collections.abc import Iterator
from pathlib import Path

import click

from trodden.cli import trodden

PAGE = Path(__file__).parent.parent / "docs" / "commands.md"
_INTRODUCTION = """\
# Commands

Results go to standard output and progress to standard error. Bad input gives a short message and a
non-zero exit. `TRODDEN_HOME` moves all data and settings to one folder.

<!-- Written by scripts/write_commands.py from the commands' help. -->
"""


def contexts(parent: click.Context) -> Iterator[click.Context]:
    """One for each command that a user can run."""
    group = parent.command
    assert isinstance(group, click.Group)
    for name in group.list_commands(parent):
        command = group.get_command(parent, name)
        if command and not command.hidden:
            context = click.Context(command, parent, name)
            yield from contexts(context) if isinstance(command, click.Group) else [context]


def all_commands() -> list[click.Context]:
    root = click.Context(trodden, info_name="trodden", help_option_names=[], terminal_width=96)
    return list(contexts(root))


def text() -> str:
    sections = (
        f"\n## {each.command_path}\n\n```\n{each.get_help()}\n```\n" for each in all_commands()
    )
    return _INTRODUCTION + "".join(sections)


if __name__ == "__main__":
    PAGE.write_text(text(), encoding="utf-8")
