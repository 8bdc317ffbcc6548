"""A site on loopback whose pages a test writes as it goes."""

import threading
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MARKUP = '<img src=x onerror="document.title=1"><b>Bold</b> & co'
"""A title that must be shown as it is."""


def links(*paths):
    """A link to each path, a line each, whose text is the path."""
    return "".join(f'<p><a href="{escape(path)}">{escape(path)}</a></p>' for path in paths)


class Website:
    """Each has a port of its own, and so is another site. A path not added is an empty page."""

    def __init__(self):
        self.responses = {}
        self.requested = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.website = self
        self.name = f"127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def url(self, path="/"):
        return f"http://{self.name}{path}"

    def page(self, path, body="", title=None, status=200, headers=None):
        """Serve a page, and return its address."""
        self.responses[path] = (status, headers or {}, _document(title or f"Page {path}", body))
        return self.url(path)

    def redirect(self, path, target):
        return self.page(path, status=302, headers={"Location": target})


def _document(title, body):
    return f'<!doctype html><meta charset="utf-8"><title>{escape(title)}</title>{body}'.encode()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        website = self.server.website
        website.requested.append(self.path)
        path = self.path.partition("?")[0]
        empty = (200, {}, _document(f"Page {path}", "<p>Nothing here</p>"))
        status, headers, body = website.responses.get(path, empty)
        self.send_response(status)
        usual = {"Content-Type": "text/html", "Content-Length": len(body)}
        for name, value in (usual | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
