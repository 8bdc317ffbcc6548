"""Why a page is suggested: the cause that adds most to its score, in plain words."""

from collections.abc import Callable

from trodden.history.schema import DAY
from trodden.history.suggestions.associations import OPENING_PAGES
from trodden.history.suggestions.candidates import Candidate
from trodden.history.suggestions.signals import Evidence, Signals
from trodden.ranking.blend import Blend

_Wording = Callable[[Evidence, Candidate], str]


def reason(blend: Blend, evidence: Evidence, page: int, signals: Signals) -> str:
    wording = blend.main_cause(signals, _CAUSES)
    return wording(evidence, evidence.candidates[page])


def _this_page(evidence: Evidence, candidate: Candidate) -> str:
    rules, page = evidence.rules, candidate.page
    if rules.steps[page] and rules.steps[page] >= rules.next[page] / 2:
        relation, count = "after", rules.steps[page]
    elif rules.next[page]:
        relation, count = "soon after", rules.next[page]
    else:
        relation, count = "along with", rules.together[page]
    return f"{relation} this page, {_share(count, len(evidence.situation.with_page))}"


def _this_site(evidence: Evidence, candidate: Candidate) -> str:
    sessions = evidence.situation.with_site
    if count := sum(candidate.page in trail.distinct for trail in sessions):
        return f"when on this site, {_share(count, len(sessions))}"
    return "on a site that you go to from here"


def _rhythm(evidence: Evidence, candidate: Candidate) -> str:
    days = round(candidate.habit.rhythm)
    if candidate.sessions < 3:
        return f"opened twice, last {_ago(evidence, candidate)}"
    if days > 1:
        return f"you open it about every {days} days"
    return "you open it about once a day" if days else "you come back to it within hours"


def _start(evidence: Evidence, candidate: Candidate) -> str:
    sessions = evidence.situation.latest
    count = sum(candidate.page in trail.in_order[:OPENING_PAGES] for trail in sessions)
    return f"early in a session, {_share(count, len(sessions))}"


def _time_of_day(_: Evidence, candidate: Candidate) -> str:
    return f"{'usually' if candidate.sessions > 2 else 'opened'} around this time of day"


def _use(evidence: Evidence, candidate: Candidate) -> str:
    if candidate.sessions < 2:
        return _last_use(evidence, candidate)
    return f"opened on {candidate.sessions:,} occasions"


def _last_use(evidence: Evidence, candidate: Candidate) -> str:
    return f"opened {_ago(evidence, candidate)}" if candidate.last else "in your bookmarks"


def _ago(evidence: Evidence, candidate: Candidate) -> str:
    days = (evidence.situation.now - (candidate.last or 0)) / DAY
    if days < 1.5 / 24:
        return "about an hour ago"
    return f"{days * 24:.0f} hours ago" if days < 1.5 else f"{days:.0f} days ago"


def _share(count: int, of: int) -> str:
    return "last time" if of == 1 else f"{count} of {of} times"


def _saying(text: str) -> _Wording:
    return lambda _evidence, _candidate: text


# The first also answers when nothing speaks for a page at all. Being on the same site is no cause:
# it lifts all of the site's pages alike, and explains none of them.
_CAUSES: dict[_Wording, tuple[str, ...]] = {
    _use: ("revisited", "recency", "week_heat", "way_in", "site_revisits", "latest_on_site"),
    _this_page: ("stepped", "came_next", "soon_after", "together"),
    _this_site: ("with_site", "next_site"),
    _rhythm: ("due",),
    _saying("after pages that you just saw"): ("after_previous", "after_earlier"),
    _saying("after other pages like this one"): ("after_section",),
    _saying("on a site that you were just on"): ("recent_site",),
    _start: ("opens_sessions",),
    _time_of_day: ("time_of_day",),
    _saying("its title is like this page's"): ("similar_title",),
    _saying("in your bookmarks"): ("bookmarked",),
}
