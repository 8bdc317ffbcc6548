"""The hub as a process, spoken to over HTTP."""

import http.client
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from support.drivers import eventually, until
from support.hubs import Hub, free_port
from support.programs import files_holding, trodden
from trodden.hub.messages import MAX_BODY_BYTES

SITE = "https://wiki.example/"


@pytest.fixture
def hub(tmp_path):
    with Hub(tmp_path / "hub") as running:
        yield running


def urls(answer):
    return [each["url"].removeprefix(SITE) for each in answer["suggestions"]]


def test_ini_put_and_get_suggest_what_three_others_read(hub):
    tokens = [hub.member(SITE + "a", SITE + "b") for _ in range(3)]
    joined = hub.ask("ini", {"invite": hub.invitation, "pages": [SITE + "a", "javascript:1"]})
    visit = {"url": SITE + "a?utm_source=x", "title": "", "time": 1.7e9, "uid": "1"}
    assert urls(joined) == urls(hub.ask("get", token=joined["token"])) == ["b"]
    assert urls(hub.ask("put?method=surflen", visit, joined["token"])) == ["b"]
    assert hub.ask("put", visit, joined["token"])["suggestions"] == [
        {
            "url": SITE + "b",
            "title": "Page b",
            "reason": "3 colleagues went there from this page",
            "chance": 0.75,
        }
    ]
    for secret in (*tokens, hub.invitation.partition("@")[0]):
        assert not files_holding(hub.home, secret)


def test_longer_sets_are_mined_in_the_background(hub):
    for _ in range(4):
        hub.member(*(SITE + page for page in "abcd"))
    for _ in range(9):
        hub.member(SITE + "c", SITE + "e")
    token = hub.member(*(SITE + page for page in "abc"))
    hub.stop()
    hub.start()  # mines at once, with no rest to wait out
    eventually(lambda: urls(hub.ask("get?method=surflen", token=token)), ["d", "e"])


def test_bad_requests_are_refused_with_a_cause_and_store_nothing(hub):
    token, page = hub.member(), {"url": SITE}
    refused = [
        ("put", page, None, 401),
        ("get", None, "wrong", 401),
        ("ini", {"invite": "wrong"}, None, 403),
        ("put", {"url": "file:///notes.txt"}, token, 400),
        ("put", {"url": SITE + "x" * 9000}, token, 400),
        ("put", page | {"time": "now"}, token, 400),
        ("put", page | {"title": "\ud800"}, token, 400),
        ("put?limit=0", page, token, 400),
        ("put", b"\xff{", token, 400),
        ("put", b'{"x":' + b"[" * 100_000, token, 400),
        ("batch", {"visits": [page] * 501}, token, 400),
        ("put", b" " * (MAX_BODY_BYTES + 1), token, 413),
        ("nothing", None, token, 404),
    ]
    for request, body, bearer, expected in refused:
        status, answer = hub.attempt(request, body, bearer)
        assert (status, bool(answer["error"]["message"])) == (expected, True), answer
    assert not files_holding(hub.home, SITE)
    assert hub.ask("health")["ok"]


def test_the_operator_lists_and_removes_members_of_a_running_hub(hub):
    hub.invitation = hub.invite("--name", "Front desk")
    token = hub.member(SITE + "private")
    assert hub.attempt("ini", {"invite": hub.invitation})[0] == 403
    assert hub.command("members").stdout.splitlines()[1].startswith("1       Front desk")
    hub.command("remove", 1, "--yes")
    assert hub.attempt("get", token=token)[0] == 401
    assert not files_holding(hub.home, "private")
    assert "no member 1" in hub.command("remove", 1, "--yes", succeeds=False).stderr


def test_invitations_can_be_revoked(hub):
    hub.command("revoke")
    assert hub.attempt("ini", {"invite": hub.invitation})[0] == 403


def test_a_backup_of_a_running_hub_can_be_served(hub, tmp_path):
    for _ in range(3):
        hub.member(SITE + "a")
    token = hub.member()
    hub.command("backup", tmp_path / "copy")
    assert "exists" in hub.command("backup", tmp_path / "copy", succeeds=False).stderr
    assert hub.stop() == 0
    assert [path.name for path in hub.home.iterdir()] == ["hub.sqlite"]
    shutil.move(tmp_path / "copy", hub.home / "hub.sqlite")
    assert urls(hub.start().ask("get", token=token)) == ["a"]


def test_no_answered_visit_is_lost_when_the_hub_is_killed(hub):
    tokens, answered = [hub.member() for _ in range(8)], []

    def browse(token):
        with suppress(OSError, http.client.HTTPException):
            for number in range(2000):
                hub.ask("put", {"url": f"{SITE}{number}"}, token)
                answered.append(token)

    with ThreadPoolExecutor(len(tokens)) as pool:
        browsing = pool.map(browse, tokens)
        until(lambda: len(answered) > 200)
        hub.process.kill()
        list(browsing)
    hub.process.wait()
    stored = [int(line.split()[-1]) for line in hub.command("members").stdout.splitlines()[1:]]
    for token, pages in zip(tokens, stored, strict=True):
        assert pages - answered.count(token) in (0, 1)
    assert hub.start().ask("health")["ok"]


def test_another_address_needs_tls_or_a_stated_proxy():
    done = trodden("hub", "serve", "--host", "hub.invalid", "--port", free_port(), succeeds=False)
    assert "--behind-proxy" in done.stderr


def test_a_port_in_use_is_reported(hub):
    assert "in use" in trodden("hub", "serve", "--port", hub.port, succeeds=False).stderr


def test_members_join_over_tls_only_with_a_trusted_certificate(tmp_path, monkeypatch):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    openssl = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=hub"
    openssl += " -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*openssl.split(), "-out", certificate, "-keyout", key], check=True)
    with Hub(tmp_path / "hub", "--certificate", certificate, "--key", key) as hub:
        invitation = hub.invitation.replace("http:", "https:")
        assert "No trusted connection" in trodden("team", "join", invitation, succeeds=False).stderr
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        trodden("team", "join", invitation)
