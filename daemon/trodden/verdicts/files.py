"""Addresses that name a file rather than a page, so that opening one is no page view."""

import re

FILE_ENDINGS = (
    "css|less|[mc]?js|map|wasm|json|jsonld|webmanifest|xml|xslt?|rss|atom|rdf|swf|class"
    "|a?png|jpe?g|jfif|jxl|gif|webp|avif|svgz?|ico|cur|bmp|tiff?|heic|xbm|psd|eps|woff2?|[ot]tf|eot"
    "|mp[34]|mpe?g|m4[asv]|m3u8?|mpd|webm|og[agv]|opus|wav|flac|aac|au|mov|avi|mkv|wmv|flv|vtt"
    "|pdf|ps|epub|mobi|docx?|xlsx?|pptx?|od[tsp]|rtf|[ct]sv|ics|vcf"
    "|zip|gz|tgz|bz2|xz|zst|7z|rar|tar|jar|whl|gem|exe|msi|dmg|pkg|deb|rpm|apk|iso|bin|torrent"
)
_FILE = re.compile(rf"\.(?:{FILE_ENDINGS})$", re.IGNORECASE)


def is_file(page: str) -> bool:
    """Whether a canonical address ends like an image, a script or a download."""
    path = page.partition("?")[0].partition("#")[0]
    return bool(_FILE.search(path, path.rfind("/")))
