"""Hands as bit sets, and the numbers by which combinations are compared.

A card is the bit `4 * level + suit`. Levels 0 to 12 are the deck's ranks from the lowest, and the
jokers are 13 and 14. A play has a *shape*, which is its kind plus its size, and a *strength*. A
play beats any play that has the same shape and a lower strength.
"""

from collections.abc import Iterable, Iterator
from typing import Final

from cardcore import Card, Combination

JOKERS = (Card.special("blackjoker"), Card.special("redjoker"))
TOP_LEVEL: Final = 12
LEVELS: Final = 15
TOP_BITS: Final = 0xF << 48
JOKER_BITS: Final = 0x11 << 52
ONE_SUIT: Final = 0x1111111111111

SET, RUN, DOUBLE_RUN, TRIPLE_RUN, FULL_HOUSE, BOMB = range(0, 6 * 64, 64)
RUN_KINDS = {1: RUN, 2: DOUBLE_RUN, 3: TRIPLE_RUN}
"""Maps the number of cards of each rank to the kind of run."""
BOMB_SHAPE = BOMB + 4
KIND_NAMES = {
    SET: "set",
    RUN: "run",
    DOUBLE_RUN: "double run",
    TRIPLE_RUN: "triple run",
    FULL_HOUSE: "full house",
    BOMB: "bomb",
}
_KINDS = {name: kind for kind, name in KIND_NAMES.items()} | {"single": SET}

# A strength is 8 times the level, plus whichever of these bonuses apply, plus the suit if suits
# break ties.
NATURAL, SUITED = 4, 128


def shape_of(move: Combination) -> int:
    return _KINDS[move.kind] + len(move.cards)


def size_of(hand: int) -> int:
    """Return the number of cards. When compiled, this beats `int.bit_count` on small hands."""
    size = 0
    while hand:
        hand, size = hand & hand - 1, size + 1
    return size


def bits_of(hand: int) -> Iterator[int]:
    """Yield each card of a hand as a set of one bit, from the lowest."""
    while hand:
        yield (bit := hand & -hand)
        hand ^= bit


def lowest(hand: int, count: int) -> int:
    """Return the lowest `count` cards, or all the cards if there are fewer."""
    rest = hand
    for _ in range(count):
        rest &= rest - 1
    return hand ^ rest


def up_to(hand: int, count: int) -> int:
    """Return at most `count` cards of each rank, choosing the lowest. Jokers are left out."""
    rest = natural = hand & 0xF * ONE_SUIT
    for _ in range(count):
        # Only a level that has a card is counted down, so nothing is borrowed from the next.
        rest &= rest - ((rest | rest >> 1 | rest >> 2 | rest >> 3) & ONE_SUIT)
    return natural ^ rest


def at_level(hand: int, level: int) -> int:
    return hand & 0xF << 4 * level


def level_of(hand: int) -> int:
    """Return the level of the highest card."""
    return (hand.bit_length() - 1) >> 2


def in_one_suit(hand: int) -> bool:
    return not hand & ~(ONE_SUIT << ((hand.bit_length() - 1) & 3))


class CardBits:
    """Converts between cards and bit sets."""

    def __init__(self, places: Iterable[tuple[Card, int]]) -> None:
        self.bit = {card: 1 << place for card, place in places}
        self.card = {bit: card for card, bit in self.bit.items()}
        self.deck = sum(self.card)
        self.rank_names = {
            level_of(bit): str(card)[0] if card.suit else str(card)
            for bit, card in self.card.items()
        }

    def hand(self, cards: Iterable[Card]) -> int:
        return sum(self.bit[card] for card in cards)

    def cards(self, hand: int) -> tuple[Card, ...]:
        cards = []
        while hand:
            cards.append(self.card[bit := hand & -hand])
            hand ^= bit
        return tuple(cards)
