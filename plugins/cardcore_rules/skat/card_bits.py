"""The deck under one trump as bit sets, which make the rule of thumb fast enough for search."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from cardcore import Card, Deck, Suit


def each_bit(cards: int) -> Iterator[int]:
    while cards:
        yield (card := cards & -cards)
        cards ^= card


def lowest(cards: int) -> int:
    return cards & -cards


def highest(cards: int) -> int:
    return 1 << cards.bit_length() >> 1


class SkatBits:
    """Gives each card a bit. A suit's bits rise with its ranks, and the trumps come last."""

    def __init__(self, deck: Deck, trump: Suit, points: Mapping[Card, int]) -> None:
        ranking = deck.under(trump).ranking
        order = sorted(ranking, key=lambda card: (ranking[card].suit == trump, *ranking[card]))
        self.trump = trump
        self.bit = {card: 1 << place for place, card in enumerate(order)}
        self.card = {bit: card for card, bit in self.bit.items()}
        self.points = {bit: points.get(card, 0) for bit, card in self.card.items()}
        self.trump_order = [card for card in order[::-1] if ranking[card].suit == trump]
        """The trumps, from the highest."""
        self.trumps = self.of(self.trump_order)
        self.suit = {
            bit: self.of(deck.under(trump).suited(ranking[card].suit))
            for bit, card in self.card.items()
        }
        """Maps each card to the cards that follow suit to it."""
        self.side_suits = sorted({*self.suit.values()} - {self.trumps})
        self.above = {bit: suit & -2 * bit for bit, suit in self.suit.items()}
        """Maps each card to the higher cards of its suit."""
        self.beating = {bit: (suit | self.trumps) & -2 * bit for bit, suit in self.suit.items()}
        remember = lru_cache(maxsize=1 << 13)
        self.cheapest, self.richest = remember(self._cheapest), remember(self._richest)

    def of(self, cards: Iterable[Card]) -> int:
        return sum(map(self.bit.__getitem__, cards))

    def points_in(self, cards: int) -> int:
        return sum(map(self.points.__getitem__, each_bit(cards)))

    def _cheapest(self, cards: int) -> int:
        """Return the card that it costs least to lose.

        A high trump is worth more than its points.
        """

        def cost(card: int) -> int:
            return self.points[card] + max(10 - 2 * self.above[card].bit_count(), 3) * bool(
                card & self.trumps
            )

        return min(each_bit(cards), key=cost)

    def _richest(self, cards: int) -> int:
        """Return the card to add to a trick that is won.

        The top cards can win tricks of their own.
        """

        def gain(card: int) -> int:
            higher = self.above[card].bit_count()
            return self.points[card] - 3 * (higher < 4 if card & self.trumps else not higher)

        return max(each_bit(cards), key=gain)
