"""Starting a browser of Firefox's family with an unsigned extension.

Every edition takes one as a temporary add-on over Marionette, its own remote control.
"""

import json
import socket
import subprocess
import time
from io import BufferedRWPair
from pathlib import Path
from typing import IO, Any

from trodden.errors import TroddenError

_PREFERENCES = {
    "marionette.port": 0,  # any free one, which it then writes into the profile
    "app.normandy.enabled": False,
    "browser.aboutwelcome.enabled": False,
    "browser.preonboarding.enabled": False,
    "browser.shell.checkDefaultBrowser": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,",
}
_SECONDS_BETWEEN_LOOKS = 0.1


class Firefox:
    def __init__(
        self, program: str, profile: Path, environment: dict[str, str], log: IO[bytes]
    ) -> None:
        self._port_file = profile / "MarionetteActivePort"
        lines = (f"user_pref({json.dumps(list(pair))[1:-1]});\n" for pair in _PREFERENCES.items())
        (profile / "user.js").write_text("".join(lines), encoding="utf-8")
        # On Windows the first process would otherwise hand over to another, and end.
        flags = ["--no-remote", "--wait-for-browser", "--marionette", "--profile", str(profile)]
        self.process = subprocess.Popen(
            [program, *flags], stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=environment
        )

    def show(self, extension: Path, url: str) -> None:
        address = ("127.0.0.1", self._port())
        with socket.create_connection(address) as connection, connection.makefile("rwb") as stream:
            _receive(stream)  # its greeting
            _call(stream, "WebDriver:NewSession")
            _call(stream, "Addon:Install", path=str(extension), temporary=True)
            _call(stream, "WebDriver:Navigate", url=url)
            _call(stream, "Marionette:AcceptConnections", value=False)  # nobody else may steer it

    def _port(self) -> int:
        while self.process.poll() is None:
            if self._port_file.exists() and (port := self._port_file.read_text().strip()):
                return int(port)
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        raise EOFError


def _call(stream: BufferedRWPair, command: str, **parameters: object) -> None:
    body = json.dumps([0, 1, command, parameters]).encode()
    stream.write(b"%d:%s" % (len(body), body))
    stream.flush()
    _, _, error, _ = _receive(stream)
    if error:
        raise TroddenError(f"The browser refused {command}: {error['message']}.")


def _receive(stream: BufferedRWPair) -> Any:
    length = b""
    while (byte := stream.read(1)) != b":":
        if not byte:
            raise EOFError
        length += byte
    return json.loads(stream.read(int(length)))
