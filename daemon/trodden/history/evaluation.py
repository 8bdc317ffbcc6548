"""How often each ranker would have had the next page ready, on the person's own history."""

from collections import Counter
from typing import TypedDict

from trodden.history.baselines import RANKERS
from trodden.history.records import Visit
from trodden.history.replay import page_of, replay, returns_in
from trodden.history.schema import SECOND
from trodden.progress import Advance
from trodden.storage.database import Database

LATEST_VISITS = 100_000
MOST_RETURNS = 2000
LONG_AWAY_SECONDS = 7 * 86400


class Score(TypedDict):
    name: str
    hit_rate: float | None
    long_hit_rate: float | None


class Evaluation(TypedDict):
    returns: int
    long_returns: int
    rankers: list[Score]


def evaluate(db: Database, advance: Advance) -> Evaluation:
    """Replay the latest visits in order, and test each ranker at evenly spread returns."""
    visits = _latest_visits(db)
    found = list(returns_in(visits))
    count = min(len(found), MOST_RETURNS)
    tests = [found[number * len(found) // count] for number in range(count)]
    hits, long_hits = Counter[str](), Counter[str]()
    situations = replay(visits, [test.place for test in tests])
    for number, (test, situation) in enumerate(zip(tests, situations, strict=True)):
        advance(number, count)
        wanted = page_of(situation, visits[test.place + 1])
        right = [name for name, ranker in RANKERS.items() if wanted in ranker(situation)]
        hits.update(right)
        long_hits.update(right if test.seconds_away >= LONG_AWAY_SECONDS else ())
    long_count = sum(test.seconds_away >= LONG_AWAY_SECONDS for test in tests)
    return Evaluation(
        returns=count,
        long_returns=long_count,
        rankers=[
            Score(
                name=name,
                hit_rate=hits[name] / count if count else None,
                long_hit_rate=long_hits[name] / long_count if long_count else None,
            )
            for name in RANKERS
        ],
    )


def _latest_visits(db: Database) -> list[Visit]:
    """Without titles: only a page's latest is stored, and using it early would be looking ahead."""
    rows = db.execute(
        "SELECT pages.url, at, parents.url FROM visits JOIN pages ON pages.id = page"
        " LEFT JOIN pages AS parents ON parents.id = parent WHERE NOT hop ORDER BY at DESC LIMIT ?",
        (LATEST_VISITS,),
    )
    return [Visit(url, at / SECOND, parent=parent) for url, at, parent in rows][::-1]
