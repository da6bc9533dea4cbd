"""The cards of a game, and the tables that say how they rank."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from cardcore.model.cards import STANDARD_RANKS, Card, Suit, is_standard

_LED, _TRUMP, _TOP = 1000, 2000, 3000
_NO_CARDS: frozenset[Card] = frozenset()
_COURTS = {11: "J", 12: "Q", 13: "K", 14: "A"}


class Ranking(NamedTuple):
    """Holds the suit and rank with which a card plays in a trick.

    A card with no suit may always be played. If its rank is positive, it beats every suited card,
    and any card may follow it. Otherwise it loses to every suited card, and when it is led the next
    card sets the suit.
    """

    suit: Suit | None
    rank: int


class Deck:
    """Holds the cards of a game and their ranking. `cards` lists every copy of a card."""

    def __init__(
        self,
        cards: Sequence[Card],
        ranking: Mapping[Card, Ranking],
        by_trump: Mapping[Suit | None, Mapping[Card, Ranking]] | None = None,
    ) -> None:
        """Build the tables. `by_trump` maps a trump to the cards that rank differently under it."""
        self.cards = tuple(sorted(cards))
        self.ranking: Mapping[Card, Ranking] = MappingProxyType(
            {card: ranking[card] for card in self.cards}
        )
        printed = [card.suit for card in cards if card.suit]
        suits = dict.fromkeys([*Suit, *printed, *(ranks.suit for ranks in self.ranking.values())])
        self._suited = {
            suit: frozenset(card for card, ranks in self.ranking.items() if ranks.suit is suit)
            for suit in suits
        }
        self.suits = tuple(suit for suit in suits if suit and self._suited[suit])
        """The deck's standard suits, followed by its own suits in order of first appearance."""
        suited = [card for card in self.ranking if card.suit]
        usual_ranks = all(card.rank in STANDARD_RANKS for card in suited)
        self._courts = _COURTS if usual_ranks and any(map(is_standard, suited)) else {}
        self.ranks_alike = not by_trump
        """Whether every card has the same suit and rank under every trump."""
        self.heights: Mapping[Card, int] = MappingProxyType(self._heights())
        """Each card's height in its suit, scaled so that the top card is 14 and none is below 2.

        A card with no suit has height 15 if it wins tricks, and otherwise 0.
        """
        self._strengths: dict[tuple[Suit | None, Suit | None], Mapping[Card, int]] = {}
        self._under = {
            trump: Deck(cards, {**ranking, **changes})
            for trump, changes in (by_trump or {}).items()
        }

    @property
    def other_trumps(self) -> list[Suit]:
        """The possible trumps that are not suits, such as Skat's grand."""
        return [trump for trump in self._under if trump and trump not in (*Suit, *self.suits)]

    def _heights(self) -> dict[Card, int]:
        heights = {card: 15 * (self.ranking[card].rank > 0) for card in self.suited(None)}
        for cards in map(self.suited, self.suits):
            ranks = sorted({self.ranking[card].rank for card in cards}, reverse=True)
            for card in cards:
                place = ranks.index(self.ranking[card].rank)
                heights[card] = 14 - 13 * place // max(len(ranks), 13)
        return heights

    def under(self, trump: Suit | None) -> Deck:
        """Return the deck as it ranks under this trump. In most games that is the same deck."""
        return self._under.get(trump, self)

    def suited(self, suit: Suit | None) -> frozenset[Card]:
        """Return the cards that follow `suit`. For None, return the cards that have no suit."""
        return self._suited.get(suit, _NO_CARDS)

    def rank_text(self, rank: int) -> str:
        """Return a rank as it is printed: `Q` in a standard deck, and `12` in a numbered deck."""
        return self._courts.get(rank, str(rank))

    def led(self, trick: Sequence[Card]) -> Suit | None:
        """Return the suit that must be followed in `trick`, or None if there is none."""
        for card in trick:
            suit, rank = self.ranking[card]
            if suit or rank > 0:
                return suit
        return None

    def strength(self, trump: Suit | None, led: Suit | None) -> Mapping[Card, int]:
        """Return each card's strength under this trump and suit led. The strongest card wins."""
        if (trump, led) not in self._strengths:
            table = {}
            for card, (suit, rank) in self.under(trump).ranking.items():
                if suit is None:
                    table[card] = _TOP + rank if rank > 0 else rank - 1
                else:
                    table[card] = _TRUMP + rank if suit == trump else (_LED + rank) * (suit == led)
            self._strengths[trump, led] = MappingProxyType(table)
        return self._strengths[trump, led]
