"""Trodden as its users meet it: a command, and a host on a pipe."""

import json
import struct
import subprocess
import sys
from contextlib import suppress

TRODDEN = [sys.executable, "-m", "trodden"]


def trodden(*arguments, succeeds=True, **options):
    """Run a command, and check that it ends as expected and without a traceback."""
    command = [*TRODDEN, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert "Traceback" not in done.stderr, done.stderr
    assert (done.returncode == 0) == succeeds, done.stderr or done.stdout
    return done


def exported(*options):
    return [json.loads(line) for line in trodden("export", *options).stdout.splitlines()]


def files_holding(folder, text):
    return [
        path for path in folder.rglob("*") if path.is_file() and text.encode() in path.read_bytes()
    ]


class Host:
    """`trodden host`, spoken to as a browser would."""

    def __init__(self, command=(*TRODDEN, "host"), **options):
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, **options)
        self.sent = 0
        self.progress = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with suppress(BrokenPipeError):
            self.process.stdin.close()
        self.process.wait(30)
        self.process.stdout.close()

    def write(self, body):
        self.process.stdin.write(struct.pack("=I", len(body)) + body)
        self.process.stdin.flush()

    def read(self):
        text = ""
        while True:
            (length,) = struct.unpack("=I", self.process.stdout.read(4))
            assert length <= 1024 * 1024, "a browser would close the port"
            frame = json.loads(self.process.stdout.read(length))
            if "progress" in frame:
                self.progress.append(frame["progress"])
            elif "part" not in frame:
                return frame
            else:
                text += frame["part"]
                if not frame["more"]:
                    return json.loads(text)

    def attempt(self, message_type, **fields):
        self.sent += 1
        self.write(json.dumps({"id": self.sent, "type": message_type, **fields}).encode())
        reply = self.read()
        assert reply["id"] == self.sent
        return reply

    def ask(self, message_type, **fields):
        reply = self.attempt(message_type, **fields)
        assert reply["ok"], reply
        return reply

    def visit(self, url, time, source=None, title="", tab=1, **fields):
        parent = {"from": source} if source else {}
        return self.ask("visit", url=url, title=title, time=time, tab=tab, **parent, **fields)

    def browse(self, urls, time):
        """Follow a trail, half a minute a page, and return the last reply."""
        for step, url in enumerate(urls):
            reply = self.visit(url, time + 30 * step, urls[step - 1] if step else None)
        return reply
