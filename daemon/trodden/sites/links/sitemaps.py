"""Sitemaps, as sitemaps.org defines them."""

import zlib
from contextlib import suppress
from typing import NamedTuple
from xml.etree.ElementTree import ParseError, fromstring

MAX_SITEMAP_BYTES = 50 * 2**20
"""The protocol's own limit, unpacked."""


class Sitemap(NamedTuple):
    pages: list[str]
    sitemaps: list[str]


def read_sitemap(content: bytes) -> Sitemap:
    """XML or a plain list, gzipped or not. One that cannot be read lists nothing."""
    with suppress(zlib.error, ParseError, ValueError, LookupError):
        if content.startswith(b"\x1f\x8b"):
            content = zlib.decompressobj(wbits=31).decompress(content, MAX_SITEMAP_BYTES)
        content = content.removeprefix(b"\xef\xbb\xbf").lstrip()
        if content.startswith(b"http"):
            return Sitemap(content.decode().split(), [])
        root = fromstring(content)  # expat itself refuses entities that blow up

        def locations(kind: str) -> list[str]:
            return [loc.text.strip() for loc in root.iterfind(f"{{*}}{kind}/{{*}}loc") if loc.text]

        return Sitemap(locations("url"), locations("sitemap"))
    return Sitemap([], [])
