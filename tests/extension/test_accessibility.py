"""axe finds nothing serious on any surface, light or dark."""

from pathlib import Path

import pytest

from support.drivers import open_browser, until
from trodden.demo.stage import staged

AXE = Path(__file__).parents[2] / "scripts/js/node_modules/axe-core/axe.min.js"
AUDIT = """
await Promise.all(document.getAnimations().map(({finished}) => finished.catch(() => {})));
const {violations, passes} = await window.axe.run({preload: false});
const serious = violations.filter(({impact}) => ["serious", "critical"].includes(impact));
return [passes.length, serious.flatMap(({id, nodes}) => nodes.map(({html}) => `${id}: ${html}`))]"""


@pytest.fixture(scope="module")
def stage():
    with staged() as stage:
        yield stage


@pytest.mark.parametrize(("family", "dark"), [("chromium", False), ("firefox", True)])
def test_no_surface_has_a_serious_finding(stage, tmp_path, family, dark):
    assert AXE.is_file(), "run `npm ci --prefix scripts/js`"
    findings = {}

    def audit(surface, ready):
        browser.find(ready)
        until(lambda: not browser.texts("[aria-busy=true]"))
        passed, findings[surface] = browser.run(f"{AXE.read_text(encoding='utf-8')}\n;{AUDIT}")
        assert passed > 5

    with open_browser(family, tmp_path / "user", stage.folder / "data", dark=dark) as browser:
        assert browser.run("return matchMedia('(prefers-color-scheme: dark)').matches") == dark
        browser.go(stage.origin)
        with browser.inside("card"):
            audit("card", "#rows a")
        browser.toggle_analyzer()
        with browser.inside("legend"):
            audit("legend", ".counts")
            browser.press("Left alone")
            audit("legend's list", ".entries")
        with browser.popup():
            audit("popup", ".page-row")
        for view in ("welcome", "history", "sites", "team", "learned"):
            browser.dashboard(view)
            audit(view, ".panel")
        browser.press("Replay my history")
        audit("evaluation", ".chart")
        browser.dashboard("privacy")
        audit("privacy", ".panel")
        browser.press("Forget everything")
        audit("dialog", "dialog")
    assert {surface: found for surface, found in findings.items() if found} == {}
