"""Commands that run or mend the daemon."""

import click


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("from_browser", nargs=-1, type=click.UNPROCESSED, metavar="")
def host(from_browser: tuple[str, ...]) -> None:
    """Speak native messaging on standard input and output. The browser runs this."""
    from trodden.host.server import serve

    serve()


@click.command(hidden=True)
@click.argument("job")
def worker(job: str) -> None:
    """Do one heavy job for the host."""
    from trodden.worker.jobs import work

    work(job)


@click.command()
def repair() -> None:
    """Check every database, and salvage any that is damaged."""
    from trodden.worker.repairing import repair_all

    lines = [f"Salvaged a database. The damaged file is kept as {aside}" for aside in repair_all()]
    click.echo("\n".join(lines) or "Nothing is damaged.")
