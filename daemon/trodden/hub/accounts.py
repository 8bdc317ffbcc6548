"""Invitations and members. Codes and tokens are long and random, and only their hashes are kept."""

import hashlib
import secrets
import time
from typing import NamedTuple

from trodden.errors import TroddenError
from trodden.hub.messages import hub_address, split_invitation
from trodden.storage.database import Database, writing

_DAY = 24 * 3600


class Account(NamedTuple):
    id: int
    name: str
    joined: float
    pages: int


def invite(
    db: Database, uses: int = 1, days: float = 7, name: str = "", address: str | None = None
) -> str:
    """A new invitation. It names the hub's address if that was given, now or before."""
    code = secrets.token_hex(16)
    with writing(db):
        if address:
            db.execute("REPLACE INTO state VALUES ('address', ?)", (hub_address(address),))
        db.execute("DELETE FROM invitations WHERE uses = 0 OR expires <= ?", (time.time(),))
        expires = time.time() + days * _DAY
        db.execute(
            "INSERT INTO invitations VALUES (?, ?, ?, ?)", (_hash(code), name, expires, uses)
        )
        known = db.execute("SELECT value FROM state WHERE name = 'address'").fetchone()
    return f"{code}@{known[0]}" if known else code


def revoke_invitations(db: Database) -> int:
    return db.execute(
        "DELETE FROM invitations WHERE uses > 0 AND expires > ?", (time.time(),)
    ).rowcount


def admit(db: Database, invitation: str) -> tuple[int, str]:
    """Use up an invitation once, and return the new member with their token."""
    token, now = secrets.token_urlsafe(32), time.time()
    with writing(db):
        used = db.execute(
            "UPDATE invitations SET uses = uses - 1 WHERE hash = ? AND uses > 0 AND expires > ?"
            " RETURNING name",
            (_hash(split_invitation(invitation)[0]), now),
        ).fetchall()
        if not used:
            raise TroddenError(
                "This invitation is mistyped, used up or expired. Ask for a new one.",
                "bad_invitation",
            )
        [(member,)] = db.execute(
            "INSERT INTO members (token_hash, name, joined) VALUES (?, ?, ?) RETURNING id",
            (_hash(token), used[0][0], now),
        )
    return member, token


def member_with(db: Database, token: str) -> int:
    row = db.execute("SELECT id FROM members WHERE token_hash = ?", (_hash(token),)).fetchone()
    if not row:
        raise unknown_member()
    return int(row[0])


def unknown_member() -> TroddenError:
    return TroddenError(
        "The hub does not know this member. Leave the team, and join with a new invitation.",
        "unknown_member",
    )


def list_members(db: Database) -> list[Account]:
    rows = db.execute(
        "SELECT id, name, joined, (SELECT count(*) FROM readings WHERE member = id) FROM members"
    )
    return [Account(*row) for row in rows]


def _hash(secret: str) -> bytes:
    return hashlib.sha256(secret.encode(errors="replace")).digest()
