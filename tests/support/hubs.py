"""A real hub on loopback, with a TRODDEN_HOME of its own."""

import json
import os
import socket
import subprocess
import time
import urllib.error
import urllib.request

from support.programs import TRODDEN, trodden

_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Hub:
    def __init__(self, home, *options):
        self.home, self.options, self.port = home, options, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._environment = os.environ | {"TRODDEN_HOME": str(home)}
        self.invitation = self.invite("--uses", 1000)

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    def start(self):
        command = [*TRODDEN, "hub", "serve", "--port", str(self.port), *map(str, self.options)]
        self.process = subprocess.Popen(command, env=self._environment)
        while self.process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return self
            time.sleep(0.02)
        raise AssertionError("the hub did not start")

    def stop(self):
        self.process.terminate()
        return self.process.wait(30)

    def command(self, *arguments, **options):
        return trodden("hub", *arguments, env=self._environment, **options)

    def invite(self, *options):
        return self.command("invite", "--url", self.url, *options).stdout.split()[-1]

    def attempt(self, request, body=None, token=None):
        """The status and the JSON of an answer. With no body, it is a GET."""
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        try:
            answer = _DIRECT.open(urllib.request.Request(f"{self.url}/v1/{request}", data, headers))
        except urllib.error.HTTPError as refusal:
            answer = refusal
        with answer:
            return answer.status, json.load(answer)

    def ask(self, request, body=None, token=None):
        status, answer = self.attempt(request, body, token)
        assert status == 200, answer
        return answer

    def member(self, *trail):
        """The token of a new member who has followed a trail."""
        token = self.ask("ini", {"invite": self.invitation})["token"]
        for before, url in zip((None, *trail), trail, strict=False):
            title = f"Page {url.rsplit('/', 1)[1]}"
            self.ask("put", {"url": url, "title": title, "from": before}, token)
        return token
