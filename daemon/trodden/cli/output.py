"""How commands talk: results on standard output, progress on standard error."""

import csv
import json
import re
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any

import click

from trodden.progress import Advance

_SECONDS_BETWEEN_LINES = 1.0
_FORMULA = re.compile(r"(?![-+]?\d+$)[-+=@]")
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


@contextmanager
def progress(label: str) -> Iterator[Advance]:
    """A bar on a terminal; elsewhere a plain line each second."""
    if not sys.stderr.isatty():
        yield _plain_progress(label)
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:
        task = bars.add_task(escape(printable(label)), total=None)
        yield lambda done, total: bars.update(task, completed=done, total=total)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns, never wrapped, so that addresses can be copied and lines searched."""
    lines = [header, *([printable(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    text = ("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
    click.echo("\n".join(text))


def print_rows(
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


def rounded(value: float | None, digits: int = 6) -> float | None:
    return value and round(value, digits)


def write_csv(file: IO[str], header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Cells that come from outside should have passed through `inert`."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(rows)


def inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def printable(value: object) -> str:
    """Text from a page or a log, with nothing that a terminal would obey."""
    return "" if value is None else _CONTROL_CHARACTERS.sub("\ufffd", str(value))


def _plain_progress(label: str) -> Advance:
    due = 0.0

    def advance(done: float, total: float | None) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _SECONDS_BETWEEN_LINES
            amount = f"{done / total:.0%}" if total else f"{done:,.0f}"
            click.echo(f"{printable(label)}: {amount}", err=True)

    return advance
