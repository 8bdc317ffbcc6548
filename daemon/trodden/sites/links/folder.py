"""Links from a folder of HTML files, such as a static site's output."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from trodden.errors import TroddenError
from trodden.progress import Advance
from trodden.sites.links.html import MAX_PAGE_BYTES, read_html
from trodden.sites.links.listings import Listing
from trodden.sites.scope import Scope

_ENDINGS = (".html", ".htm", ".xhtml")
_PLAIN_IN_PATHS = "/!$&'()*+,;=:@[]"


def read_folder(scope: Scope, root: str, folder: Path, advance: Advance) -> Iterator[Listing]:
    """`root` is the address at which the folder is served. A link to no HTML file is broken."""
    files = sorted(f for f in folder.rglob("*") if f.suffix.lower() in _ENDINGS and f.is_file())
    if not files:
        raise TroddenError(f"There is no HTML file in {folder}.")
    present: set[str] = set()
    linked: set[str] = set()
    for done, file in enumerate(files):
        advance(done, len(files))
        name = quote(bytes(file.relative_to(folder)).replace(b"\\", b"/"), _PLAIN_IN_PATHS)
        if not (address := scope.address(scope.url + root + name)) or scope.ignores(address):
            continue
        with file.open("rb") as html:
            served = address.removesuffix("index.html") if file.name == "index.html" else address
            listing = read_html(scope, served, html.read(MAX_PAGE_BYTES))
        present.add(address)
        linked.update(listing.links or ())
        yield listing
    for address in sorted(linked - present):
        if address.startswith(root) and address.endswith(_ENDINGS):
            yield Listing(address, links=None, status=404)
