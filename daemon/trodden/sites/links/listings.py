"""Storing what was found at an address, and since when each of its links has been there."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from trodden.sites.scope import index_twins
from trodden.sites.store import Numbering
from trodden.storage.database import Database


@dataclass
class Listing:
    address: str
    links: list[str] | None = field(default_factory=list)
    """None if there was no page to read."""
    status: int = 200
    moved_to: str | None = None
    """By a redirect, or by the page's own canonical link."""
    title: str = ""
    words: str = ""


def replace_listings(db: Database, listings: Iterable[Listing], now: int) -> None:
    """Links that are still there keep their age, and those that are gone are dropped."""
    ids = Numbering(db, "addresses")
    listed = dict(db.execute("SELECT address, first_listed FROM listings"))
    read = set()
    for listing in listings:
        read.add(listing.address)
        source = ids[listing.address]
        first_listed = listed.get(source)
        ages = dict(db.execute("SELECT target, first_seen FROM links WHERE source = ?", [source]))
        since = 0 if first_listed is None else now
        targets = {ids[address] for address in listing.links or ()}
        gone = [(source, target) for target in ages.keys() - targets]
        db.executemany("DELETE FROM links WHERE source = ? AND target = ?", gone)
        new = [(source, target, since) for target in sorted(targets - ages.keys())]
        db.executemany("INSERT INTO links VALUES (?, ?, ?)", new)
        db.execute(
            """
            INSERT INTO listings VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
                first_listed = excluded.first_listed, status = excluded.status,
                moved_to = excluded.moved_to, title = coalesce(nullif(excluded.title, ''), title),
                words = coalesce(nullif(excluded.words, ''), words)
            """,
            (
                source,
                None if listing.links is None else first_listed or now,
                listing.status,
                listing.moved_to and ids[listing.moved_to],
                listing.title,
                listing.words,
            ),
        )
    # `/` and `/index.html` are one page, and its old links must not live on under the other name.
    twins = {twin for address in read for twin in index_twins(address)} - read
    db.executemany("DELETE FROM links WHERE source = ?", [(ids[t],) for t in twins if t in ids])
    ids.save()


def add_links(db: Database, source: int, targets: list[str], since: int, now: int) -> None:
    """From the open page. It shows only one visitor's version, so nothing is taken away."""
    db.execute(
        "INSERT INTO listings (address, first_listed) VALUES (?, ?) ON CONFLICT DO UPDATE "
        "SET first_listed = coalesce(first_listed, excluded.first_listed)",
        (source, now),
    )
    db.executemany("INSERT OR IGNORE INTO addresses (text) VALUES (?)", zip(targets))
    db.executemany(
        "INSERT OR IGNORE INTO links SELECT ?, id, ? FROM addresses WHERE text = ?",
        ((source, since, target) for target in targets),
    )
