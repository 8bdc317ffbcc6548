"""Build the extension's store packages into dist/, and have Mozilla sign a Firefox build.

Signing is for your own use (the "unlisted" channel), under an id of your own. It takes the keys of
your addons.mozilla.org account from WEB_EXT_API_KEY and WEB_EXT_API_SECRET.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from environment import ROOT
from trodden.browsers.extension import build_package, bundled_manifest
from trodden.browsers.registration import is_extension_id

_CREDENTIALS = ("WEB_EXT_API_KEY", "WEB_EXT_API_SECRET")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=ROOT / "dist", metavar="FOLDER")
    parser.add_argument(
        "--sign", type=_firefox_id, metavar="ID", help="such as trodden@your.domain"
    )
    arguments = parser.parse_args()
    if arguments.sign and not all(map(os.environ.get, _CREDENTIALS)):
        parser.error(
            f"signing needs {' and '.join(_CREDENTIALS)}, "
            "from https://addons.mozilla.org/developers/addon/api/key/"
        )
    packages = build(arguments.output.resolve(), arguments.sign)
    print(*packages, sep="\n", flush=True)
    if arguments.sign:
        sign(packages[-1])
        print(f"Open the signed .xpi in {arguments.output} with Firefox, and run:")
        print(f"  trodden install --extension-id '{arguments.sign}'")


def build(folder: Path, firefox_id: str | None) -> tuple[Path, Path]:
    version = bundled_manifest()["version"]
    chromium, firefox = (folder / f"trodden-{version}-{to}.zip" for to in ("chromium", "firefox"))
    folder.mkdir(parents=True, exist_ok=True)
    chromium.write_bytes(build_package("chromium"))
    firefox.write_bytes(build_package("firefox", firefox_id))
    return chromium, firefox


def sign(package: Path) -> None:
    """web-ext reads the credentials itself, which keeps them off the command line."""
    npm = shutil.which("npm") or sys.exit("Signing needs Node.js 20 or later: https://nodejs.org")
    tools = ("--prefix", str(ROOT / "scripts/js"))
    with tempfile.TemporaryDirectory() as source:
        shutil.unpack_archive(package, source)
        web_ext = ["web-ext", "sign", "--channel=unlisted", "--no-config-discovery"]
        web_ext += [f"--source-dir={source}", f"--artifacts-dir={package.parent}"]
        for command in (["ci", *tools], ["exec", *tools, "--no", "--", *web_ext]):
            if subprocess.call([npm, *command]):
                sys.exit("The package was not signed; the reason is above.")


def _firefox_id(text: str) -> str:
    if not is_extension_id(text, "firefox"):
        raise argparse.ArgumentTypeError(f"{text!r} does not look like trodden@your.domain")
    return text


if __name__ == "__main__":
    main()
