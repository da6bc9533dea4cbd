"""How cards rank under a trump: the order within its suit, and the cards that stand above it."""

from collections.abc import Iterable, Mapping, Sequence

from cardcore import Card, Ranking, Suit
from cardcore_rules.common.card_names import CardName, card_under

Rankings = Mapping[Card, Ranking]
ByTrumps = Mapping[Suit | None, Rankings]


def suits_of(ranking: Rankings) -> list[Suit]:
    return [*dict.fromkeys(suit for suit, _ in ranking.values() if suit)]


def reordered(ranking: Rankings, suit: Suit, ranks: Sequence[int]) -> dict[Card, Ranking]:
    """Return the rankings of a suit with `ranks` moved to the top, in the order given."""
    cards = sorted((c for c in ranking if ranking[c].suit == suit), key=lambda c: -ranking[c].rank)
    order = sorted(cards, key=lambda c: ranks.index(c.rank) if c.rank in ranks else len(ranks))
    return {card: ranking[usual] for card, usual in zip(order, cards, strict=True)}


def raised(
    ranking: Rankings, trump: Suit, names: Iterable[CardName], suit: Suit | None
) -> dict[Card, Ranking]:
    """Return rankings that make the named cards the highest trumps.

    A name such as `trump-J` is resolved in `suit`.
    """
    named = dict.fromkeys(card_under(name, suit) for name in names)
    cards = [card for card in named if card is not None and card in ranking]
    top = max((ranks.rank for ranks in ranking.values() if ranks.suit), default=0)
    return {card: Ranking(trump, top + len(cards) - place) for place, card in enumerate(cards)}
