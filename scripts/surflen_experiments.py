"""SurfLen's two experiments on simulated members, plotted: `python scripts/surflen_experiments.py`.

Beside the hub's two rankings stands the Pearson filtering that the paper meant to compare with.
"""

import random
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

import matplotlib.pyplot as plt
import numpy as np

from fit_hub import Team
from topic_teams import Reader, simulate
from trodden.hub.messages import Method, Reading
from trodden.hub.recording import record
from trodden.hub.suggesting import suggest

PLOT = Path(__file__).parents[1] / "docs/images/surflen-experiments.png"

_MEMBERS = 100
_PAGES_READ = 40
_SUGGESTIONS = 10
_NEIGHBOURS = 20
_SHARES = [share / 10 for share in range(1, 10)]
_REPEATS = 3
_LINES = {
    "Trodden": ("#16794e", "o"),
    "SurfLen": ("#2563eb", "s"),
    "Pearson filtering": ("#b45309", "^"),
}


def by_hub(readers: list[Reader]) -> Iterator[list[list[str]]]:
    """Every member's answer to `get`, for each of the hub's rankings."""
    team = Team()
    for name, reader in enumerate(readers):
        record(team.db, team.members[name], map(Reading, reader.pages))
    team.mine()
    methods: list[Method] = ["blend", "surflen"]
    for method in methods:
        yield [
            [
                each.url
                for each in suggest(team.db, member, None, team.long_sets, method, _SUGGESTIONS)
            ]
            for member in team.members.values()
        ]


def by_pearson(readers: list[Reader]) -> list[list[str]]:
    """Weigh the centred readings of each member's most correlated neighbours."""
    pages = sorted({page for reader in readers for page in reader.pages})
    random.Random(0).shuffle(pages)  # so that ties favour no topic
    read = np.array([np.isin(pages, reader.pages) for reader in readers], float)
    likeness = np.corrcoef(read)
    np.fill_diagonal(likeness, 0)
    likeness[likeness < np.sort(likeness)[:, [-_NEIGHBOURS]]] = 0
    scores = likeness @ (read - read.mean(axis=1, keepdims=True))
    scores[read > 0] = -np.inf
    return [[pages[i] for i in best] for best in np.argsort(-scores)[:, :_SUGGESTIONS]]


def good_per_member(groups: int, share: float) -> list[float]:
    """For each method, the suggestions that are unread and on the member's topic."""
    runs = []
    for repeat in range(_REPEATS):
        readers = simulate(random.Random(repeat), groups, _MEMBERS, share, _PAGES_READ)
        runs.append(
            [
                mean(
                    sum(url.startswith(reader.topic) and url not in reader.pages for url in urls)
                    for reader, urls in zip(readers, answers, strict=True)
                )
                for answers in (*by_hub(readers), by_pearson(readers))
            ]
        )
    return [mean(method) for method in zip(*runs, strict=True)]


def main() -> None:
    figure, panels = plt.subplots(1, 2, figsize=(9, 3.6), sharey=True, layout="constrained")
    for groups, title in ((1, "One group, one topic"), (2, "Two groups, two topics")):
        panel, results = panels[groups - 1], [good_per_member(groups, share) for share in _SHARES]
        for (name, (color, marker)), *good in zip(_LINES.items(), *results, strict=True):
            print(f"{title}: {name:<18}", *(f"{value:4.1f}" for value in good))
            panel.plot(_SHARES, good, color=color, marker=marker, markersize=5, label=name)
        panel.set(
            title=title, xlabel="Share of a member's reading that is on topic", ylim=(0, 10.5)
        )
        panel.xaxis.set_major_formatter("{x:.0%}")
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(axis="y", alpha=0.25)
    panels[0].set_ylabel(f"Good suggestions of {_SUGGESTIONS} (simulated)")
    panels[0].legend(frameon=False, loc="lower right")
    PLOT.parent.mkdir(exist_ok=True)
    figure.savefig(PLOT, dpi=120)


if __name__ == "__main__":
    main()
