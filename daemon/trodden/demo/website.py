"""The demo's site, a guide to an imaginary valley, and its loopback server."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import jinja2
import msgspec
from selectolax.lexbor import LexborHTMLParser

_FOLDER = Path(__file__).with_name("site")


class Page(msgspec.Struct):
    title: str
    lead: str
    scene: int
    body: str
    facts: list[str] = []
    lists_walks: bool = False


PAGES = msgspec.toml.decode((_FOLDER / "pages.toml").read_bytes(), type=dict[str, Page])
_TEMPLATES = jinja2.Environment(loader=jinja2.FileSystemLoader(_FOLDER), autoescape=True)


@cache
def render(path: str) -> str:
    return _TEMPLATES.get_template("page.html").render(page=PAGES[path], pages=PAGES).lstrip()


def links_on(path: str) -> list[str]:
    """The path of every link on a page, in order, repeats included."""
    return [link.attributes["href"] or "" for link in LexborHTMLParser(render(path)).css("a")]


@contextmanager
def serving() -> Iterator[str]:
    """Serve the site on a free loopback port, and give its origin."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://localhost:{server.server_port}"
        finally:
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        path = urlsplit(self.path).path
        if path not in PAGES:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(render(path).encode())

    def log_message(self, format: str, *args: object) -> None:
        """The terminal is for the demo's own words."""
