"""Fit the hub's ranking: `python scripts/fit_hub.py TRAILS`.

TRAILS has a trail a line, in time order: member, Unix time and pages, separated by tabs; `<` among
the pages is Back. The shipped weights come from Wikispeedia's players (West and Leskovec, 2012).
The last fifth of the trails is left out, so that it can be scored. Simulated teams are added, since
players of a game have no lasting interests.
"""

import gzip
import random
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import topic_teams
from fitting import Choice, fit_choices, save
from trodden.hub import accounts
from trodden.hub.long_sets import LongSets, mine_long_sets
from trodden.hub.messages import Reading
from trodden.hub.recording import find_page, record
from trodden.hub.schema import SCHEMA
from trodden.hub.signals import Signals, gather_signals
from trodden.hub.situation import Situation
from trodden.hub.suggesting import WEIGHTS
from trodden.pages.identity import canonical
from trodden.storage.database import open_in_memory

_FITTED_SHARE = 0.8
_TRAILS_BETWEEN_MININGS = 2000
_SIMULATED_TEAMS = 40
_HIDDEN_UNITS = 8


class Team:
    def __init__(self) -> None:
        self.db, self.long_sets = open_in_memory(SCHEMA), LongSets()
        invitation = accounts.invite(self.db, uses=10**9)
        self.members = defaultdict[object, int](lambda: accounts.admit(self.db, invitation)[0])

    def mine(self) -> None:
        self.long_sets = LongSets(mine_long_sets(self.db))

    def choice(self, member: int, url: str | None, opened: str) -> Iterator[Choice]:
        """What was on offer, if the page that was opened next was among it."""
        rows = gather_signals(Situation(self.db, member, url, self.long_sets), 5)
        if (page := find_page(self.db, opened)) in rows:
            yield Choice(np.array(list(rows.values()), np.float32), list(rows).index(page))


def real_choices(path: Path) -> Iterator[Choice]:
    with gzip.open(path, "rt") if path.suffix == ".gz" else path.open() as file:
        trails = [line.split("\t") for line in file]
    team = Team()
    for number, (name, start, names) in enumerate(trails[: int(_FITTED_SHARE * len(trails))]):
        if number % _TRAILS_BETWEEN_MININGS == 0:
            print(f"{number:,} trails", file=sys.stderr)
            team.mine()
        member, before = team.members[name], None
        pages = (
            canonical(f"/{page}", "https://wiki.example") for page in names.split() if page != "<"
        )
        for step, url in enumerate(filter(None, pages)):
            if before:
                yield from team.choice(member, before, url)
            record(team.db, member, [Reading(url, int(start) + 20 * step, parent=before)])
            before = url


def simulated_choices() -> Iterator[Choice]:
    draw = random.Random("fitting")
    for _ in range(_SIMULATED_TEAMS):
        team = Team()
        readers = topic_teams.simulate(
            draw,
            draw.randint(1, 4),
            draw.randint(5, 60),
            draw.uniform(0.3, 0.9),
            draw.randint(20, 80),
        )
        for name, reader in enumerate(readers):
            record(team.db, team.members[name], map(Reading, reader.pages[8:]))
        team.mine()
        for name, reader in enumerate(readers):
            for number, opened in enumerate(reader.pages[:8]):
                here = reader.pages[8 + number] if number % 2 else None
                yield from team.choice(team.members[name], here, opened)


if __name__ == "__main__":
    choices = [*real_choices(Path(sys.argv[1])), *simulated_choices()]
    save(fit_choices(Signals._fields, choices, hidden=_HIDDEN_UNITS), WEIGHTS)
    print(f"Fitted to {len(choices):,} choices.")
