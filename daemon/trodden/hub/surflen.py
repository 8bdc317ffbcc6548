"""SurfLen's own ranking: frequent sets by overlap, then lower support, then close neighbours."""

from collections.abc import Iterator

from trodden.hub.baskets import other_baskets
from trodden.hub.situation import Situation
from trodden.mining.thresholds import DEFAULTS

_SUPPORT = DEFAULTS.min_support


def rank_as_surflen(situation: Situation, wanted: int) -> Iterator[tuple[int, str]]:
    """Pages with their causes, best first. A page may come more than once."""
    page, basket = situation.page, situation.basket
    paired = basket[0] if page is None and basket else page or -1
    readers = other_baskets(situation.db, situation.member, basket, paired)
    together = readers.votes(readers.relevant)
    overlaps = situation.long_sets.overlaps(basket, page)
    frequent = situation.admit(
        dict.fromkeys([*overlaps, *readers.best(together, _SUPPORT)]), wanted
    )
    yield from ((other, "sets" if other in overlaps else "pairs") for other in frequent)
    if page is None:
        # Close neighbours are frequent pairs of members, with pages as the transactions.
        anyone = other_baskets(situation.db, situation.member, basket, None)
        votes = anyone.votes(anyone.overlaps * (anyone.overlaps >= _SUPPORT))
        yield from ((other, "neighbours") for other in situation.admit(anyone.best(votes), wanted))
    elif not frequent:
        yield from ((other, "pairs") for other in situation.admit(readers.best(together), wanted))
