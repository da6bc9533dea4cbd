"""What a view proves about the cards that it does not show."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from cardcore.cards import Card, Suit
from cardcore.tricks import Follow, Position, Trick

if TYPE_CHECKING:
    from cardcore.view import View

T = TypeVar("T")


def known_hands(view: View) -> list[tuple[Card, ...]]:
    """By seat, the cards known to be in that hand now."""
    known = list(view.shown)
    own = known[view.seat]
    known[view.seat] = tuple((Counter(view.hand) | Counter(own)).elements()) if own else view.hand
    return known


def unseen(view: View) -> tuple[Card, ...]:
    seen = [*view.trick]
    for trick in view.tricks:
        seen += trick.cards
    for hand in known_hands(view):
        seen += hand
    seen += view.aside
    deck = view.rules.deck
    if len(deck.cards) == len(deck.ranking):
        return tuple(sorted(deck.ranking.keys() - seen))
    return tuple((Counter(deck.cards) - Counter(seen)).elements())


def open_trick(view: View) -> Trick:
    """The trick so far, in the form of a finished one."""
    return Trick(view.leader, view.trick, view.leader, view.calls)


def plays(view: View) -> Iterator[tuple[int, Card, Position]]:
    """Each play of this deal: the seat, its card, and the position that it faced."""
    for number, (leader, cards, _, calls) in enumerate([*view.tricks, open_trick(view)]):
        before = view.tricks[:number]
        for place, card in enumerate(cards):
            called = tuple(call for call in calls if call[0] < place) if calls else ()
            position = Position(view.trump, cards[:place], called, before)
            yield (leader + place) % view.players, card, position


def ruled_out(view: View, cards: Sequence[Card]) -> list[set[Card]]:
    """By seat, those of `cards` that would have made one of its plays illegal, if it held them."""
    play = view.deal.play
    found: list[set[Card]] = [set() for _ in range(view.players)]
    if play is None:
        return found
    deck = view.rules.deck
    if play.until:
        # The rules may have changed since the earlier tricks, so only following suit is trusted.
        play = replace(play, legal_plays=Follow(deck), until=None)
    for seat, card, position in plays(view):
        if not play._plain:
            unsure = [other for other in cards if other not in found[seat]]
            found[seat].update(
                c for c in unsure if card not in play.legal_plays((card, c), position)
            )
        elif position.trick and card not in (suit := deck.suited(deck.led(position.trick))):
            found[seat] |= suit.intersection(cards)
    return found


def voids(view: View) -> tuple[frozenset[Suit], ...]:
    deck = view.rules.deck
    return tuple(
        frozenset(suit for suit in deck.suits if deck.suited(suit) <= cards)
        for cards in ruled_out(view, deck.cards)
    )


def is_regular(view: View) -> bool:
    """Whether hands have only shrunk by tricks, so that the size of each is known."""
    if view.question not in ("play", "call"):
        return len(view.hand) <= view.hand_size
    return len(view.hand) + len(view.played[view.seat]) == view.hand_size


def hidden_counts(view: View) -> list[int]:
    """By seat, how many cards of that hand are unknown."""
    pairs = zip(view.played, known_hands(view), strict=True)
    return [view.hand_size - len(played) - len(known) for played, known in pairs]


def place(
    cards: Sequence[T],
    counts: Sequence[int],
    may_hold: Callable[[int, T], object],
    rng: random.Random,
) -> tuple[list[list[T]], list[T]]:
    """Hands of so many cards, and the stock. Every way to deal them is about equally likely."""
    owners = [seat for seat, count in enumerate(counts) for _ in range(count)]
    owners += [-1] * (len(cards) - len(owners))
    pool = rng.sample(cards, len(cards))

    def fits(slot: int, card: T) -> object:
        return owners[slot] < 0 or may_hold(owners[slot], card)

    def mend(slot: int, start: int, tried: set[int]) -> bool:
        """Pass cards along a chain of slots, until the one that was in `start` finds a home."""
        for other in rng.sample(range(len(pool)), len(pool)):
            if other not in tried and fits(slot, pool[other]):
                tried.add(other)
                pool[slot], pool[other] = pool[other], pool[slot]
                if fits(other, pool[other]) or other > start or mend(other, start, tried):
                    return True
                pool[slot], pool[other] = pool[other], pool[slot]
        return False

    mended = False
    for slot in range(len(pool)):
        if not fits(slot, pool[slot]):
            mended = True
            if not mend(slot, slot, {slot}):
                raise ValueError("no deal fits the cards that were played")
    # Mending favours some deals. Random swaps that keep to the constraints even that out.
    for _ in range(8 * len(pool) * mended):
        one, other = int(rng.random() * len(pool)), int(rng.random() * len(pool))
        if fits(one, pool[other]) and fits(other, pool[one]):
            pool[one], pool[other] = pool[other], pool[one]
    dealt = iter(pool)
    return [[next(dealt) for _ in range(count)] for count in counts], [*dealt]
