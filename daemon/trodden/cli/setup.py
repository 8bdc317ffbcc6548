"""Commands that connect Trodden to browsers: demo, install, doctor and uninstall."""

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

from trodden.cli.output import printable
from trodden.errors import TroddenError

if TYPE_CHECKING:
    from trodden.browsers.diagnosis import Finding

_FIREFOX_STEPS = """\
In {browsers}, until it is next closed:
  1. Open about:debugging#/runtime/this-firefox and press "Load Temporary Add-on".
  2. Choose {package}
  To keep it: the regular Firefox only keeps extensions that Mozilla has signed (see "Firefox" in
  docs/install.md). In ESR, Developer Edition, Nightly and LibreWolf, set
  xpinstall.signatures.required to false in about:config, then open that file in about:addons."""

_CHROMIUM_STEPS = """\
In {browsers}:
  1. Open chrome://extensions and switch on "Developer mode".
  2. Press "Load unpacked" and choose {folder}"""

_CLOSING_WORDS = """\
To paste a path into the file chooser, press {keys} first.
Trodden's welcome page then opens, and offers to learn from the history that you already have.
If it cannot connect, run `trodden doctor`."""


@click.command()
@click.option(
    "--extension-id",
    "extension_ids",
    multiple=True,
    metavar="ID",
    help="Also admit your own signed or store build of the extension. It is remembered.",
)
def install(extension_ids: tuple[str, ...]) -> None:
    """Connect the browsers on this computer to Trodden.

    Run it again after installing another browser. Your data is kept.
    """
    from trodden.browsers import installation
    from trodden.browsers.diagnosis import Finding, unreachable_browsers
    from trodden.browsers.extension import firefox_package_path, installed_folder

    connected = installation.install(extension_ids)
    _print_findings(
        [Finding(browser.name, True, "Host registered.") for browser in connected]
        + unreachable_browsers()
    )
    _warm_miner()
    places = {"folder": installed_folder(), "package": firefox_package_path()}
    for family, steps in {"firefox": _FIREFOX_STEPS, "chromium": _CHROMIUM_STEPS}.items():
        if names := [browser.name for browser in connected if browser.family == family]:
            click.echo("\n" + steps.format(browsers=" and ".join(names), **places))
    if not connected:
        raise TroddenError(
            f"No browser is known to be connected. The extension is in {installed_folder()}."
        )
    keys = "Cmd+Shift+G" if sys.platform == "darwin" else "Ctrl+L"
    click.echo("\n" + _CLOSING_WORDS.format(keys=keys))


@click.command()
def doctor() -> None:
    """Try each step from browser to history, and say what to fix."""
    from trodden.browsers.diagnosis import diagnose

    findings = diagnose()
    _print_findings(findings)
    if not all(finding.good for finding in findings):
        sys.exit(1)


@click.command()
def uninstall() -> None:
    """Disconnect the browsers. Your data is kept."""
    from trodden.browsers import installation
    from trodden.folders import cache_folder, config_folder, data_folder

    names = ", ".join(browser.name for browser in installation.uninstall())
    click.echo(f"Disconnected {names}." if names else "No browser was connected.")
    click.echo("Remove the extension on each browser's extensions page.")
    click.echo("\nYour history, settings and compiled code are kept. To erase them, delete:")
    for folder in dict.fromkeys([data_folder(), config_folder(), cache_folder()]):
        click.echo(f"  {folder}")


def _warm_miner() -> None:
    click.echo("Compiling the miner, which takes a while the first time...", err=True)
    from trodden.mining.miner import warm

    warm()


def _print_findings(findings: Iterable["Finding"]) -> None:
    for subject, good, detail in findings:
        mark = click.style("ok  ", fg="green") if good else click.style("FIX ", fg="red")
        click.echo(f"{mark} {subject + ':':<10} {printable(detail)}")
