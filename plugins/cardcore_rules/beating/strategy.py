"""A fast strategy for bouts: shed low cards, and save trumps until the stock runs out."""

from collections.abc import Iterable
from functools import lru_cache

from cardcore import Card, Deck, Suit

# The first two are measured in card heights, where an ace is 14. All three were tuned by matches
# between versions of the strategy.
_PAIR_BONUS, _SAME_RANK_SLACK = 2, 4
_SHORT_STOCK = 3


class BoutStrategy:
    """Chooses cards from hands that are stored as bit sets.

    The bits are ordered from the cheapest card to the best trump. A single card is a set with one
    bit, and 0 means no card.
    """

    def __init__(self, deck: Deck, trump: Suit | None) -> None:
        deck = deck.under(trump)
        trumps = deck.suited(trump)
        cards = sorted(deck.cards, key=lambda card: (card in trumps, deck.heights[card], card))
        self.card = {1 << place: card for place, card in enumerate(cards)}
        self._first_bit = {card: bit for bit, card in reversed(self.card.items())}
        self._plain = self.bits(card for card in cards if card not in trumps)
        self._cost = {bit: deck.heights[c] + 20 * (c in trumps) for bit, c in self.card.items()}
        by_rank = {r: self.bits(c for c in cards if c.rank == r) for r in {c.rank for c in cards}}
        self.alike = {bit: by_rank[card.rank] for bit, card in self.card.items()}
        """Maps each card to the set of all the cards of its rank."""
        self._beaters = {
            bit: self.bits(beating(deck, trump, card, cards)) for bit, card in self.card.items()
        }
        self.lead = lru_cache(maxsize=8192)(self._lead)

    def bits(self, cards: Iterable[Card], taken: int = 0) -> int:
        """Return the cards as a bit set.

        Each copy of a card has its own bit, and the bits in `taken` are skipped.
        """
        found = 0
        for card in cards:
            bit = self._first_bit[card]
            while bit & (found | taken):
                bit <<= 1
            found |= bit
        return found

    def _lead(self, hand: int) -> int:
        """Return a low card, preferring a rank with several cards, which can be thrown in next."""
        best, least, rest = 0, 99, (plain := hand & self._plain) or hand
        while rest:
            card = rest & -rest
            cost = self._cost[card] - _PAIR_BONUS * (plain & self.alike[card]).bit_count()
            if cost < least:
                best, least = card, cost
            rest &= ~self.alike[card]
        return best

    def defend(self, hand: int, unbeaten: list[int], ranks: int) -> int:
        """Return the card with which to beat the first of `unbeaten`, or 0 to take.

        `ranks` is the set of all cards whose rank is on the table.
        """
        able = hand
        for attack in unbeaten[1:]:
            if not (others := able & self._beaters[attack]):
                return 0
            able ^= others & -others
        able &= self._beaters[unbeaten[0]]
        cheapest, safe = able & -able, able & ranks
        # A rank that is on the table already gives the attackers nothing new to throw in.
        if safe and self._cost[safe & -safe] <= self._cost[cheapest] + _SAME_RANK_SLACK:
            return safe & -safe
        return cheapest

    def throw_in(self, hand: int, ranks: int, stock: int, taking: bool) -> int:
        """Return the card to throw in, or 0 to pass.

        Trumps are saved while the stock is long, and are not given to a defender who is taking.
        """
        fitting = hand & ranks
        if stock > _SHORT_STOCK or (taking and fitting != hand):
            fitting &= self._plain
        return fitting & -fitting

    def transfer(self, hand: int, ranks: int) -> int:
        fitting = hand & ranks
        if fitting != hand:
            fitting &= self._plain
        return fitting & -fitting


def beating(deck: Deck, trump: Suit | None, attack: Card, cards: Iterable[Card]) -> list[Card]:
    """Return those of `cards` that beat `attack`: higher cards of its suit, and trumps."""
    strength = deck.strength(trump, deck.under(trump).ranking[attack].suit)
    return [card for card in cards if strength[card] > strength[attack]]


strategy_for = lru_cache(maxsize=64)(BoutStrategy)
