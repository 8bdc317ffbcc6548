"""Fit the weights of personal suggestions and of the card, and check them on people left out.

usage: python scripts/fit_suggestions.py HISTORIES [--save] [--ablate]

HISTORIES has a visit a line, tab-separated and gzipped: person, Unix time, address.
"""

import argparse
import gzip
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from fitting import Choice, Floats, fit_chance, fit_choices, save
from trodden.history.records import Visit
from trodden.history.replay import page_of, replay, returns_in
from trodden.history.suggestions import cards, forecasts, suggesting
from trodden.history.suggestions.signals import Evidence, Signals
from trodden.ranking.blend import Blend
from trodden.sessions import GAP_SECONDS

# The public histories have no titles, bookmarks or dismissals. A closely similar title counts like
# being on the same site, a bookmark like a second visit, and a dismissal quarters the odds.
SET_WEIGHTS = {"similar_title": 6.0, "bookmarked": 0.7, "dismissed": -1.4, "closed": -0.7}
DECAY = 0.003


class Person(NamedTuple):
    visits: list[Visit]
    choices: list[Choice]
    """The returns whose page was among the candidates."""
    returns: int


class Card(NamedTuple):
    signals: cards.CardSignals
    used: bool
    site: int
    place: int


def read_people(path: Path) -> list[list[Visit]]:
    people: dict[str, list[Visit]] = defaultdict(list)
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for line in file:
            name, time, url = line.split()
            people[name].append(Visit(url, float(time)))
    return [as_seen(visits) for visits in people.values()]


def as_seen(visits: list[Visit]) -> list[Visit]:
    """Without redirect hops and reloads. The data has no referers, so the page before stands in."""
    seen: list[Visit] = []
    for visit, following in zip(visits, [*visits[1:], None], strict=True):
        before = seen[-1].url if seen and visit.time - seen[-1].time <= GAP_SECONDS else None
        if before != visit.url and not (following and following.time - visit.time < 1):
            seen.append(Visit(visit.url, visit.time, parent=before))
    return seen


def study(visits: list[Visit]) -> Person:
    places = [found.place for found in returns_in(visits)]
    choices = []
    for place, situation in zip(places, replay(visits, places), strict=True):
        rows = Evidence(situation).rows()
        if (wanted := page_of(situation, visits[place + 1])) in rows:
            choices.append(
                Choice(np.array(list(rows.values()), np.float32), list(rows).index(wanted))
            )
    return Person(visits, choices, len(places))


def with_set_weights(blend: Blend) -> Blend:
    weights = tuple(map(SET_WEIGHTS.get, blend.signals, blend.weights))
    return replace(blend, weights=weights)


def fit_ranking(people: Sequence[Person], without: str | None = None) -> Blend:
    kept = np.array([name != without for name in Signals._fields], np.float32)
    choices = [Choice(rows * kept, chosen) for person in people for rows, chosen in person.choices]
    return with_set_weights(fit_choices(Signals._fields, choices, decay=DECAY))


def hits(blend: Blend, person: Person, adapt: float = 0) -> int:
    """Returns found in the top five. `adapt` is the rate at which weights learn from each one."""
    weights, found = np.array(blend.weights, np.float32), 0
    for rows, chosen in person.choices:
        table: Floats = np.asarray(rows)
        scores = table @ weights
        found += int((scores > scores[chosen]).sum() < suggesting.TOP)
        odds = np.exp(scores - scores.max())
        weights += adapt * (table[chosen] - odds @ table / odds.sum())
    return found


def left_out_rate(people: list[Person], without: str | None = None, adapt: float = 0) -> float:
    found = sum(
        hits(
            fit_ranking([other for other in people if other is not person], without), person, adapt
        )
        for person in people
    )
    return found / sum(person.returns for person in people)


def possible_cards(person: Person, ranking: Blend) -> list[Card]:
    visits, found = person.visits, []
    for place, situation in enumerate(replay(visits, range(len(visits)))):
        evidence = Evidence(situation)
        rows = evidence.rows()
        scores = ranking.rank(rows)
        if shown := cards.pages_for_card(evidence, scores):
            soon = visits[place + 1 : place + 1 + forecasts.VIEWS_TO_BE_USED]
            used = any(
                page_of(situation, visit) in shown and visit.time - visits[place].time < GAP_SECONDS
                for visit in soon
            )
            found.append(
                Card(
                    cards.card_signals(situation, shown, scores, rows), used, situation.site, place
                )
            )
    return found


def fit_card(examples: Sequence[Card]) -> Blend:
    rows, outcomes = [card.signals for card in examples], [card.used for card in examples]
    return with_set_weights(fit_chance(cards.CardSignals._fields, rows, outcomes))


def corrected_outcomes(blend: Blend, own: list[Card]) -> Iterator[forecasts.Outcome]:
    """Each card's chance as the host would give it, knowing how the site's earlier ones did."""
    noted: dict[int, dict[int, forecasts.Outcome]] = defaultdict(dict)
    for card in own:
        if (chance := blend.chance(card.signals)) >= forecasts.WORTH_NOTING:
            earlier = list(noted[card.site].items())[-forecasts.KEPT_PER_SITE :]
            known = [was for at, was in earlier if at + forecasts.VIEWS_TO_BE_USED <= card.place]
            yield forecasts.Outcome(forecasts.corrected(chance, known), card.used)
            noted[card.site][card.place] = forecasts.Outcome(chance, card.used)


def report_cards(people: list[Person], examples: list[list[Card]]) -> None:
    judged: list[forecasts.Outcome] = []
    for own in examples:
        blend = fit_card([card for other in examples if other is not own for card in other])
        judged += corrected_outcomes(blend, own)
    views = sum(len(person.visits) for person in people)
    for level, least in cards.LEAST_CHANCE.items():
        used = [used for chance, used in judged if chance >= least]
        print(f"{level}: cards on {len(used) / views:.1%} of views, {np.mean(used):.0%} right")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("histories", type=Path)
    parser.add_argument("--save", action="store_true", help="replace the shipped weights")
    parser.add_argument("--ablate", action="store_true", help="leave out each signal in turn")
    arguments = parser.parse_args()
    people = [study(visits) for visits in read_people(arguments.histories)]
    ranking = fit_ranking(people)
    returns = sum(person.returns for person in people)
    print(f"hit@5 on {returns} returns: {sum(hits(ranking, p) for p in people) / returns:.3f}")
    print(f"with each person left out of the fit: {left_out_rate(people):.3f}")
    print(f"and then adapting to that person: {left_out_rate(people, adapt=0.01):.3f}")
    for name in Signals._fields if arguments.ablate else ():
        print(f"left out, without {name}: {left_out_rate(people, name):.3f}")
    examples = [possible_cards(person, ranking) for person in people]
    report_cards(people, examples)
    if arguments.save:
        save(ranking, suggesting.RANKING_WEIGHTS)
        save(fit_card([card for own in examples for card in own]), suggesting.CARD_WEIGHTS)


if __name__ == "__main__":
    main()
