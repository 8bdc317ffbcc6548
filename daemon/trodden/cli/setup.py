"""Commands that connect Trodden to browsers: demo, install, doctor and uninstall."""

import signal
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import click

from trodden.cli.output import print_table, printable
from trodden.errors import TroddenError

if TYPE_CHECKING:
    from trodden.browsers.catalogue import Browser
    from trodden.browsers.diagnosis import Finding
    from trodden.demo.stage import Stage
    from trodden.demo.tour import Tour

_DEMO_STEPS = """
{browser} is open on {origin}, in a throwaway profile with a simulated history.

  1. The card in the corner offers the pages that usually come next. Follow one.
  2. Press Alt+Shift+L to mark the links: green are followed, amber overlooked, red left alone.
     Point at one for the evidence. The legend switches between the site's visitors and you.
  3. Press Alt+Shift+K for the toolbar popup, which leads on to the dashboard.

Close the browser or press Ctrl+C to end the demo. Its profile and data are then deleted.
To use it on your own browsing, run `trodden install`."""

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
@click.option("--browser", metavar="NAME", help="The one to open, such as Firefox or Chrome.")
@click.option("--no-browser", is_flag=True, help="Print what the extension would show.")
def demo(browser: str | None, no_browser: bool) -> None:
    """See Trodden at work on a made-up site, away from your own data."""
    click.echo(
        "Simulating a history and a server log, which takes longer the first time...", err=True
    )
    from trodden.demo.stage import staged
    from trodden.demo.tour import take_tour
    from trodden.demo.window import browsers_to_try, has_display

    candidates = browsers_to_try(browser)
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):  # leave by way of the cleaning up
        signal.signal(getattr(signal, name, signal.SIGTERM), lambda *_: sys.exit(0))
    with staged() as stage:
        if not no_browser:
            if has_display() and any(_show(candidate, stage) for candidate in candidates):
                return
            lack = "browser that the demo can open" if has_display() else "display"
            click.echo(f"There is no {lack}, so here is what the extension would show.", err=True)
        _print_tour(take_tour(stage))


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


def _show(browser: "Browser", stage: "Stage") -> bool:
    """Keep a browser open until the user closes it. False if it would not open."""
    from trodden.demo.window import opened

    try:
        with opened(browser, stage) as process:
            click.echo(_DEMO_STEPS.format(browser=browser.name, origin=stage.origin))
            process.wait()
    except TroddenError as problem:
        click.echo(str(problem), err=True)
        return False
    return True


def _print_tour(tour: "Tour") -> None:
    def verdict(link: dict[str, Any]) -> str:
        return f"{link['color'] or '-':<5}  {link['label']} ({link['clicks']} of {link['views']})"

    click.echo(f'\nOn the page "{tour.title}", with a simulated history, Trodden suggests:\n')
    print_table(["Page", "Why"], [(page["title"], page["reason"]) for page in tour.suggestions])
    click.echo("\nThe Link Analyzer marks its links by their clicks, out of the page's views:\n")
    print_table(
        ["Link", "For you", "For the site's visitors (simulated log)"],
        [(link.title, verdict(link.mine), verdict(link.visitors)) for link in tour.links],
    )
    click.echo("\nTo use it on your own browsing, run `trodden install`.")


def _warm_miner() -> None:
    click.echo("Compiling the miner, which takes a while the first time...", err=True)
    from trodden.mining.miner import warm

    warm()


def _print_findings(findings: Iterable["Finding"]) -> None:
    for subject, good, detail in findings:
        mark = click.style("ok  ", fg="green") if good else click.style("FIX ", fg="red")
        click.echo(f"{mark} {subject + ':':<10} {printable(detail)}")
