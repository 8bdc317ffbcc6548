"""Accounting for every line of an import."""

from collections import Counter
from dataclasses import dataclass, field

REASONS = {
    "asset": "images, scripts, feeds, downloads and API calls",
    "robot": "robots, by their agent or their behaviour",
    "duplicate": "imported before, or also in another file",
    "redirect": "redirects; their clicks count for the link as written",
    "error": "requests that failed",
    "method": "requests other than GET",
    "other_site": "requests for another host",
    "ignored": "paths that this site's settings ignore",
    "comment": "headers and empty lines",
    "malformed": "lines that could not be read",
}
_SAMPLE_LENGTH = 200


@dataclass
class Tally:
    """`lines` is always `views` plus all that is `skipped`."""

    views: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    samples: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    @property
    def lines(self) -> int:
        return self.views + self.skipped.total()

    @property
    def readable(self) -> int:
        return self.lines - self.skipped["malformed"] - self.skipped["comment"]

    def skip(self, reason: str, count: int, sample: str | None) -> None:
        if count:
            self.skipped[reason] += count
        if count and sample:
            self.samples.setdefault(reason, sample[:_SAMPLE_LENGTH])

    def withdraw(self, reason: str, count: int, sample: str | None = None) -> None:
        """Skip lines that looked like views until they were seen beside the others."""
        self.views -= count
        self.skip(reason, count, sample)

    def add(self, other: "Tally") -> None:
        self.views += other.views
        for reason, count in other.skipped.items():
            self.skip(reason, count, other.samples.get(reason))
