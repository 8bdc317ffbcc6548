"""Addresses that name no page, so that asking for one is no view and a link to one gets no verdict.

The patterns are matched from the start of an address, both by Python and by DuckDB's RE2.
"""

import re

_ENDINGS = (
    "css|less|[mc]?js|map|wasm|json|jsonld|webmanifest|xml|xslt?|rss|atom|rdf|swf|class"
    "|a?png|jpe?g|jfif|jxl|gif|webp|avif|svgz?|ico|cur|bmp|tiff?|heic|xbm|psd|eps|woff2?|[ot]tf|eot"
    "|mp[34]|mpe?g|m4[asv]|m3u8?|mpd|webm|og[agv]|opus|wav|flac|aac|au|mov|avi|mkv|wmv|flv|vtt"
    "|pdf|ps|epub|mobi|docx?|xlsx?|pptx?|od[tsp]|rtf|[ct]sv|ics|vcf"
    "|zip|gz|tgz|bz2|xz|zst|7z|rar|tar|jar|whl|gem|exe|msi|dmg|pkg|deb|rpm|apk|iso|bin|torrent"
)
_ORIGIN = r"(?:https?://[^/ ]*)?"
_END = r"(?:[?;# ]|$)"
_FILE = rf"[^?# ]*\.(?i:{_ENDINGS}){_END}"
_FEED = (
    rf"(?:[^?# ]*/feed/|{_ORIGIN}/(?:rss|atom)/?){_END}"
    r"|\S*[?&;]\w*(?:feed|flav|format|type)=(?:rss|atom)\d*(?:[&;#. ]|$)"
)
# What the scripts of WordPress, MediaWiki, Next.js and Socket.IO fetch behind a page.
_MACHINERY = (
    r"[^?# ]*/(?:wp-json|_next|cdn-cgi|\.well-known)/"
    rf"|[^?# ]*/(?:admin-ajax|wp-cron|xmlrpc|load|api)\.php{_END}"
    r"|\S*[?&](?:_rsc|wc-ajax|EIO)="
)

ASSET = rf"(?:{_FILE}|{_FEED}|{_MACHINERY})"
ARTICLE = (
    rf"{_ORIGIN}(?:/[\w-]+)?/(?:wiki/[A-Z%][^/?# ]*"
    rf"|(?:tags?|tagged|topics?|category|package)/[^/?# ]*\.js){_END}"
)
"""A page whose subject is named like a file, as in `/wiki/File:Map.png` or `/tags/node.js`."""

_ASSET = re.compile(rf"(?!{ARTICLE}){ASSET}")
_API_CALL = re.compile(r"(?![^?#]*\.html?\b)[^?#]*/(?:api|ajax|graphql)(?:[/?]|$)")


def is_asset(page: str) -> bool:
    """Whether a canonical address is an image, a script, a feed or a download."""
    return bool(_ASSET.match(page))


def may_be_api_call(page: str) -> bool:
    """A manual also has pages under `/api/`, so this alone settles nothing."""
    return bool(_API_CALL.match(page))
