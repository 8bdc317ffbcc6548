"""Which team this computer belongs to, and which sites it shares."""

import math
from typing import NamedTuple

from trodden.errors import TroddenError
from trodden.pages.identity import pages_named_by, site_of
from trodden.storage.database import Database, reading, scrub, writing


class Membership(NamedTuple):
    hub: str
    token: str


class Status(NamedTuple):
    joined: bool = False
    hub: str | None = None
    sites: tuple[str, ...] = ()
    waiting: int = 0
    """Visits, erasures and departures that have not reached a hub."""
    problem: str | None = None


def current(db: Database) -> Membership | None:
    row = db.execute("SELECT hub, token FROM memberships WHERE current").fetchone()
    return row and Membership(*row)


def required(db: Database) -> Membership:
    if not (membership := current(db)):
        raise TroddenError("You are not in a team. Join one with an invitation from its hub.")
    return membership


def check_free(db: Database) -> None:
    if membership := current(db):
        raise TroddenError(f"You are already in the team at {membership.hub}. Leave it first.")


def begin(db: Database, membership: Membership) -> None:
    with writing(db):
        check_free(db)
        db.execute("INSERT INTO memberships (hub, token, current) VALUES (?, ?, 1)", membership)


def end(db: Database) -> None:
    """Stop sharing at once. The hub is told to erase everything when it can be reached."""
    with writing(db):
        required(db)
        db.execute("UPDATE memberships SET current = NULL")
        for table in ("sites", "outbox", "disclosed", "erasures"):
            db.execute(f"DELETE FROM {table}")
    scrub(db)


def departures(db: Database) -> list[Membership]:
    rows = db.execute("SELECT hub, token FROM memberships WHERE current IS NULL")
    return [Membership(*row) for row in rows]


def departed(db: Database, membership: Membership) -> None:
    db.execute("DELETE FROM memberships WHERE token = ?", (membership.token,))


def note_problem(db: Database, membership: Membership, problem: str | None) -> None:
    db.execute(
        "UPDATE memberships SET problem = ?1 WHERE token = ?2 AND problem IS NOT ?1",
        (problem, membership.token),
    )


def shared_sites(db: Database) -> tuple[str, ...]:
    return tuple(name for (name,) in db.execute("SELECT name FROM sites ORDER BY name"))


def is_shared(db: Database, page: str, time: float = math.inf) -> bool:
    """A shared site does not bring its subdomains with it: one of them may be someone's mail."""
    shared = "SELECT 1 FROM sites WHERE name = ? AND since <= ?"
    return all(
        db.execute(shared, (site_of(named), time)).fetchone() for named in pages_named_by(page)
    )


def status(db: Database) -> Status:
    with reading(db):
        membership = current(db)
        waiting, problem = db.execute(
            """
            SELECT (SELECT count(*) FROM outbox) + (SELECT count(*) FROM erasures)
                    + (SELECT count(*) FROM memberships WHERE current IS NULL),
                (SELECT problem FROM memberships WHERE problem IS NOT NULL ORDER BY current DESC)
            """
        ).fetchone()
        hub = membership.hub if membership else None
        return Status(hub is not None, hub, shared_sites(db), waiting, problem)
