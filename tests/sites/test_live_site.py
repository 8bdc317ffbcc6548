"""A real browser clicks through a site on nginx, and nginx's log colors that site."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager

import pytest

from support.access_logs import FIREFOX
from support.drivers import FAMILIES, open_browser, until
from support.programs import trodden
from support.website import links

# A headless browser says so in its agent, and would rightly be dropped as a robot.
LOG_FORMAT = f"""
    log_format main '$remote_addr - $remote_user [$time_local] "$request" '
                    '$status $body_bytes_sent "$http_referer" "{FIREFOX}"';
"""


@contextmanager
def nginx(folder):
    program = shutil.which("nginx", path=os.environ["PATH"] + os.pathsep + "/usr/sbin")
    assert program, "this test needs nginx"
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    buffers = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (folder / "nginx.conf").write_text(f"""
        daemon off; master_process off; pid nginx.pid; events {{}}
        http {{
            {LOG_FORMAT}
            {"".join(f"{name}_temp_path {name};" for name in buffers)}
            access_log access.log main;
            server {{ listen 127.0.0.1:{port}; root site; add_header Cache-Control no-store; }}
        }}
    """)
    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as server:
        try:
            until((folder / "nginx.pid").exists)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


@pytest.mark.parametrize("family", FAMILIES)
def test_the_overlay_shows_what_nginx_logged(family, tmp_path, home):
    (docs := tmp_path / "site" / "docs").mkdir(parents=True)
    (docs.parent / "index.html").write_text(links("/docs", "/press.html", "https://other.test/"))
    (docs / "index.html").write_text(links("/"))
    with nginx(tmp_path) as site, open_browser(family, tmp_path / "browser", home) as browser:
        browser.close_other_tabs()  # the welcome page would get the shortcut
        for visit in range(20):
            browser.go(f"{site}/")
            if visit < 4:
                browser.follow("/docs", arrives_at=f"{site}/docs/")
        trodden("site", "import", site, tmp_path / "access.log")

        browser.go(f"{site}/")
        browser.toggle_analyzer()
        expected = {"/docs": "green", "/press.html": "red", "https://other.test/": None}
        browser.await_marks({f'a[href="{href}"]': color for href, color in expected.items()})
        with browser.inside("legend"):
            browser.await_text("From 20 views")
            browser.press("Left alone")
            browser.press("Agree")

        def rows():
            return trodden("site", "links", site, "--format", "csv").stdout

        until(lambda: ",agree" in rows())
        assert f"{site}/,{site}/docs,green,4,20," in rows()
        assert "3 links on 2 pages" in trodden("site", "crawl", site).stdout
        assert f"{site}/docs/,{site}/,,0,4," in rows()
