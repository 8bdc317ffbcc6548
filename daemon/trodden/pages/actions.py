"""Addresses that do something when opened, and so must never be suggested."""

import re

from trodden.pages.secrets import REDACTED

_VERB = (
    r"(?:log|sign)[-_]?(?:out|off)|unsub(?:scribe)?|opt[-_]?out|delete|destroy|remove|revoke"
    r"|deactivate|activate|cancel|confirm|verify|reset|approve|(?:up|down)vote|magic[-_]?link"
    r"|add[-_]?to[-_]?cart|callback|authorize|end[-_]?session|abmelden|d(?:e|%C3%A9)connexion"
    r"|cerrar[-_]?sesion"
)
_OBJECT = r"account|all|e?mail|item|order|password|subscription|user|me|now|confirm(?:ation)?"
# A whole segment or parameter, so that an article named /how-to-delete-a-branch is still a page.
_ACTION = re.compile(
    rf"(?:/|[?&]|[?&](?:action|do|op|cmd|act|a|mode|task|event)=|Special:User)"
    rf"(?:(?:{_OBJECT})[-_.]?)?(?:{_VERB})(?:[-_]?(?:{_OBJECT}))?"
    rf"(?:\.(?:php|aspx?|jsp|do|cgi|srf|html?))?(?=$|[/?&#=;])"
    rf"|/oauth2?/|/vote\?|{REDACTED}",
    re.IGNORECASE,
)
_LOGOUT_HOST = re.compile(r"https?://(?:logout|signout|unsubscribe)\.")


def acts_when_opened(page: str) -> bool:
    """Whether a canonical address looks like a log-out, an unsubscribe or a one-time link."""
    path_start = page.index("/", len("https://"))
    return bool(_ACTION.search(page, path_start) or _LOGOUT_HOST.match(page))
