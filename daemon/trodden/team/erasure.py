"""Take pages back: from the outbox now, and from the hub as soon as it can be reached."""

from collections.abc import Callable, Collection
from contextlib import closing

from trodden.errors import TroddenError
from trodden.hub.messages import fingerprint
from trodden.pages.identity import site_of
from trodden.storage.database import Database, scrub, writing
from trodden.team import membership
from trodden.team.schema import open_team, team_path


def retract(pages: Collection[str], whole_site: Callable[[str], bool] = lambda _: False) -> None:
    """Forget these canonical pages. A shared site that is forgotten whole is unshared too."""
    if not team_path().exists():
        return
    with closing(open_team()) as db:
        with writing(db):
            for site in filter(whole_site, membership.shared_sites(db)):
                _drop_site(db, site)
            _drop_queued(db, set(pages).__contains__)
            for page in pages:
                _owe(db, "fingerprint", fingerprint(page))
        scrub(db)


def unshare(db: Database, site: str) -> None:
    with writing(db):
        if site not in (sites := membership.shared_sites(db)):
            raise TroddenError(f"{site} is not shared. You share: {', '.join(sites) or 'nothing'}.")
        _drop_site(db, site)
    scrub(db)


def deliver_now() -> bool:
    """Try briefly to send the erasures that are owed. Returns whether none is left."""
    if not team_path().exists():
        return True
    import asyncio

    from trodden.team.member import PATIENCE_SECONDS, Member

    async def deliver() -> bool:
        async with Member() as member:
            await member.try_delivering(PATIENCE_SECONDS)
            return not await member.db.run(_owes_erasures)

    return asyncio.run(deliver())


def _owes_erasures(db: Database) -> bool:
    return bool(db.execute("SELECT 1 FROM erasures").fetchone())


def _drop_site(db: Database, site: str) -> None:
    db.execute("DELETE FROM sites WHERE name = ?", (site,))
    _drop_queued(db, lambda page: site_of(page) == site)
    _owe(db, "site", site)


def _drop_queued(db: Database, dropped: Callable[[str], bool]) -> None:
    db.create_function("dropped", 1, lambda page: page is not None and dropped(page))
    db.execute("DELETE FROM outbox WHERE dropped(url)")
    db.execute("UPDATE outbox SET parent = NULL WHERE dropped(parent)")


def _owe(db: Database, column: str, value: str) -> None:
    matching = f"FROM disclosed WHERE {column} = ?"
    db.execute(f"INSERT INTO erasures (fingerprint) SELECT fingerprint {matching}", (value,))
    db.execute(f"DELETE {matching}", (value,))
