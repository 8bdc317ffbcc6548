"""Robots that say what they are in their user agent."""

import re
from functools import cache
from urllib.parse import unquote

import ahocorasick

# What crawlers, feed readers and HTTP libraries write, and browsers do not. Cubot makes phones.
_TELLTALE = re.compile(
    r"(?<!cu)bot\b|spider|crawl|scrap[ey]|fetch|feed|rss|monitor|checker|preview\b|https?://|\w@\w"
    r"|^(?:java|python|ruby|perl|php|go-http|node|okhttp)|client/|^-?$|^mozilla/\d\.\d$",
    re.IGNORECASE,
)
_ESCAPED = re.compile(r"\\([^A-Za-z])")
_LITERAL = re.compile(r"(?:[^\\^$*+?()\[\]{}|]|\\[^A-Za-z])+")


def readable_agent(agent: str) -> str:
    """W3C logs cannot hold spaces: IIS writes `+`, and CloudFront escapes them, once or twice."""
    return agent if " " in agent else unquote(unquote(agent)).replace("+", " ")


def is_robot(agent: str) -> bool:
    literals, others = _listed_robots()
    return bool(next(literals.iter(agent), None) or _TELLTALE.search(agent) or others.search(agent))


@cache
def _listed_robots() -> tuple[ahocorasick.Automaton, re.Pattern[str]]:
    """Nearly all of the crawler-user-agents list is plain text, which one pass can match."""
    from crawleruseragents import CRAWLER_USER_AGENTS_DATA  # type: ignore[import-untyped]

    literals, others = ahocorasick.Automaton(), []
    for robot in CRAWLER_USER_AGENTS_DATA:
        if _LITERAL.fullmatch(pattern := robot["pattern"]):
            literals.add_word(_ESCAPED.sub(r"\1", pattern), True)
        else:
            others.append(pattern)
    literals.make_automaton()
    return literals, re.compile("|".join(others))
