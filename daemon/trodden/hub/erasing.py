"""Erase what a member sent: some pages, or everything."""

from collections.abc import Iterable

from trodden.errors import TroddenError
from trodden.hub.page_lists import pack, unpack
from trodden.hub.recording import fill_basket
from trodden.storage.database import Database, settle_scrub, writing


def erase_pages(db: Database, member: int, fingerprints: Iterable[str]) -> None:
    with writing(db):
        find = "SELECT id FROM pages WHERE fingerprint = ?"
        _erase(db, member, {page for each in fingerprints for (page,) in db.execute(find, (each,))})


def remove_member(db: Database, member: int) -> None:
    with writing(db):
        mentioned = db.execute(
            "SELECT page FROM readings WHERE member = ?1"
            " UNION SELECT source FROM steps WHERE member = ?1",
            (member,),
        )
        _erase(db, member, {page for (page,) in mentioned})
        if not db.execute("DELETE FROM members WHERE id = ?", (member,)).rowcount:
            raise TroddenError(f"There is no member {member}. See `trodden hub members`.")


def scrub_if_owed(db: Database) -> None:
    """Rewrite the file without erased rows. It is slow on a large hub, so it is done apart."""
    settle_scrub(db, "erasures")


def _erase(db: Database, member: int, pages: set[int]) -> None:
    def cut_short(trail: bytes) -> bytes:
        led = unpack(trail)
        return pack(led[: next((i for i, page in enumerate(led) if page in pages), len(led))])

    db.create_function("cut_short", 1, cut_short)
    db.create_function("erased", 1, pages.__contains__)
    touched = db.execute(
        "DELETE FROM steps WHERE member = ? AND (erased(source) OR erased(target))"
        " RETURNING source",
        (member,),
    ).fetchall()
    db.executemany(
        "DELETE FROM readings WHERE member = ? AND page = ?", ((member, page) for page in pages)
    )
    for table in ("readings", "steps"):
        db.execute(
            f"UPDATE {table} SET trail = cut_short(trail)"
            " WHERE member = ? AND trail != x'' AND trail != cut_short(trail)",
            (member,),
        )
    db.executemany(
        "DELETE FROM pages WHERE id = ?1 AND readers = 0"
        " AND NOT EXISTS (SELECT 1 FROM step_counts WHERE source = ?1)",
        [*touched, *((page,) for page in pages)],
    )
    fill_basket(db, member)
    db.execute(
        "INSERT INTO state VALUES ('erasures', 1) ON CONFLICT DO UPDATE SET value = value + 1"
    )
