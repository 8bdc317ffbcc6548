"""Options that commands in several files take."""

import click

site = click.argument("address", metavar="SITE")
as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
form = click.option(
    "--format",
    "form",
    type=click.Choice(["table", "csv", "json"]),
    default="table",
    help="How to print the rows.",
)
