"""Addresses that do something when opened, and so must never be suggested."""

import re

from trodden.pages.secrets import REDACTED

# These act however the rest of their segment is spelled.
_LEAVING = (
    r"(?:log|sign)[-_]?(?:out|off)|unsub(?:scribe)?|opt[-_]?out|end[-_]?session|abmelden"
    r"|d(?:e|%C3%A9)connexion|cerrar[-_]?sesion"
)
# These must be a whole segment or parameter, so that /how-to-delete-a-branch is still a page.
_VERB = (
    r"delete|destroy|remove|trash|revoke|deactivate|activate|cancel|confirm|verify|reset|approve"
    r"|(?:up|down)vote|magic[-_]?link|add[-_]?to[-_]?cart|callback|authorize"
)
_OBJECT = r"account|all|e?mail|item|order|password|subscription|user|me|now|confirm(?:ation)?"
_ACTION = re.compile(
    rf"(?:/|[?&](?:(?:action|do|op|cmd|act|a|mode|task|event)=)?)"
    rf"(?:(?:{_OBJECT})[-_.]?)?(?:{_VERB}|(?:\w{{1,30}}[-.]?|Special:User)?(?:{_LEAVING}))"
    rf"(?:[-_]?(?:{_OBJECT}))?(?:\.\w{{2,6}})?(?=$|[/?&#=;])"
    rf"|/oauth2?/|/vote\?",
    re.IGNORECASE,
)
# A manual names the same words, as in /docs/Element/remove.
_MANUAL = re.compile(
    r"(?:https?://docs?\.|[^?#]*/(?:docs?|wiki(?!/Special)|ref(?:erence)?|guides?|manual|tutorials?"
    r"|library|protocols|blob|tree|questions)/)[^?]*$"
)
_LOGOUT_HOST = re.compile(r"https?://(?:logout|signout|unsubscribe)\.")
_NAMES_AN_ITEM = re.compile(r"/\d+/[^/]+/?$")


def acts_when_opened(page: str) -> bool:
    """Whether a canonical address looks like a log-out, an unsubscribe or a one-time link."""
    if REDACTED in page or _LOGOUT_HOST.match(page):
        return True
    if not _ACTION.search(page, page.index("/", len("https://"))):
        return False
    return not _MANUAL.match(page) or bool(_NAMES_AN_ITEM.search(page))
