"""The owner's answers to red verdicts, as in the study of Kazienko and Pilarczyk."""

from typing import Literal

from trodden.storage.database import Database, writing

Answer = Literal["agree", "disagree", "core"]
_EVERY_PAGE = ""


def set_review(db: Database, source: str, target: str, answer: Answer | None) -> None:
    """A core part is one on every page. Any other answer, or none, takes that back."""
    with writing(db):
        db.execute(
            "DELETE FROM reviews WHERE source IN (?, ?) AND target = ?",
            (source, _EVERY_PAGE, target),
        )
        if answer:
            where = _EVERY_PAGE if answer == "core" else source
            db.execute("INSERT INTO reviews VALUES (?, ?, ?)", (where, target, answer))


def reviews_on(db: Database, source: str) -> dict[str, str]:
    """The answers that hold on one page, by target."""
    query = "SELECT target, answer FROM reviews WHERE source IN (?, ?) ORDER BY source DESC"
    return dict(db.execute(query, (source, _EVERY_PAGE)))


def count_reviews(db: Database) -> dict[str, int]:
    return dict(db.execute("SELECT answer, count(*) FROM reviews GROUP BY answer"))
