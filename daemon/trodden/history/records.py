"""What a source of history hands over: the extension, a browser's files or an export."""

import msgspec


class Visit(msgspec.Struct, omit_defaults=True):
    """One page view. Addresses are as the source has them; they are cleaned when stored."""

    url: str
    time: float
    title: str = ""
    parent: str | None = msgspec.field(default=None, name="from")
    """The page whose link led here; never a redirect hop."""
    link: str | None = None
    """The address that was clicked, if a redirect led from it to `url`."""
    hop: bool = False
    """A redirect passed through here, and nobody saw the page."""
    live: bool = False
    """The extension saw it. Otherwise it comes from the browser's own history."""
    logged: float | None = None
    """The time that the browser's own history gives a live visit."""


class Bookmark(msgspec.Struct, omit_defaults=True):
    url: str
    time: float = 0
    title: str = ""
