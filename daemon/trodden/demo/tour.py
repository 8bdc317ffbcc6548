"""What the extension would show on the demo's first page, asked of the real host."""

import time
from typing import Any, NamedTuple

from trodden.browsers.probe import ask_host
from trodden.demo.stage import Stage
from trodden.demo.website import PAGES, links_on


class Link(NamedTuple):
    title: str
    mine: dict[str, Any]
    visitors: dict[str, Any]


class Tour(NamedTuple):
    title: str
    suggestions: list[dict[str, Any]]
    links: list[Link]


def take_tour(stage: Stage) -> Tour:
    url, title, paths = f"{stage.origin}/", PAGES["/"].title, links_on("/")
    analyze = {"type": "analyze", "url": url, "links": [stage.origin + path for path in paths]}
    visit, mine, visitors = ask_host(
        stage.launcher,
        [
            {"type": "visit", "url": url, "title": title, "time": time.time(), "tab": 1},
            analyze | {"source": "me"},
            analyze | {"source": "visitors"},
        ],
    )
    verdicts = zip(paths, mine["links"], visitors["links"], strict=True)
    links = [Link(PAGES[path].title, *both) for path, *both in verdicts if path != "/"]
    return Tour(title, visit["suggestions"], links)
