"""Starting a browser of Chromium's family with an extension.

Chrome itself ignores `--load-extension`, but all of them take one over the DevTools pipe.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import IO, Any

from trodden.errors import TroddenError

_FLAGS = """
    --remote-debugging-pipe --enable-unsafe-extension-debugging --no-first-run --disable-sync
    --no-default-browser-check --disable-background-networking --disable-component-update
    --disable-search-engine-choice-screen --password-store=basic --use-mock-keychain
    --window-size=1280,860"""


class Chromium:
    def __init__(
        self, program: str, profile: Path, environment: dict[str, str], log: IO[bytes]
    ) -> None:
        command = [program, *_FLAGS.split(), f"--user-data-dir={profile}", "about:blank"]
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            command.append("--no-sandbox")  # it refuses to start as root otherwise
        self.process = _start_on_pipes(command, environment, log)

    def show(self, extension: Path, url: str) -> None:
        self._call("Extensions.loadUnpacked", path=str(extension))
        tabs = self._call("Target.getTargets")["targetInfos"]
        self._call("Target.createTarget", url=url)
        for tab in tabs:
            if tab["url"] == "about:blank":
                self._call("Target.closeTarget", targetId=tab["targetId"])

    def _call(self, method: str, **parameters: object) -> Any:
        assert self.process.stdin
        self.process.stdin.write(
            json.dumps({"id": 1, "method": method, "params": parameters}).encode() + b"\0"
        )
        while "id" not in (reply := self._receive()):
            pass  # an event
        if "error" in reply:
            raise TroddenError(f"The browser refused {method}: {reply['error']['message']}.")
        return reply["result"]

    def _receive(self) -> Any:
        assert self.process.stdout
        message = bytearray()
        while (byte := self.process.stdout.read(1)) != b"\0":
            if not byte:
                raise EOFError
            message += byte
        return json.loads(message)


if sys.platform == "win32":
    import msvcrt

    def _start_on_pipes(
        command: list[str], environment: dict[str, str], log: IO[bytes]
    ) -> subprocess.Popen[bytes]:
        (its_input, requests), (replies, its_output) = os.pipe(), os.pipe()
        handles = [msvcrt.get_osfhandle(end) for end in (its_input, its_output)]
        for handle in handles:
            os.set_handle_inheritable(handle, True)
        pipes = f"--remote-debugging-io-pipes={handles[0]},{handles[1]}"
        inherited = subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles})
        process = subprocess.Popen(
            [*command, pipes], stderr=log, env=environment, startupinfo=inherited
        )
        os.close(its_input)
        os.close(its_output)
        process.stdin, process.stdout = os.fdopen(requests, "wb", 0), os.fdopen(replies, "rb")
        return process

else:

    def _start_on_pipes(
        command: list[str], environment: dict[str, str], log: IO[bytes]
    ) -> subprocess.Popen[bytes]:
        # The browser reads descriptor 3 and writes 4, which `subprocess` has no way to assign.
        shell = ["/bin/sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh"]
        pipe = subprocess.PIPE
        return subprocess.Popen(
            [*shell, *command], bufsize=0, stdin=pipe, stdout=pipe, stderr=log, env=environment
        )
