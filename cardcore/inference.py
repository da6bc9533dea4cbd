"""What a view proves about the cards that it does not show."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from cardcore.cards import Card, Suit
from cardcore.tricks import Position

if TYPE_CHECKING:
    from cardcore.view import View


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


def plays(view: View) -> Iterator[tuple[int, Card, Position]]:
    """Each play of this deal: the seat, its card, and the position that it faced."""
    tricks = [(trick.leader, trick.cards, trick.calls) for trick in view.tricks]
    for number, (leader, cards, calls) in enumerate(
        [*tricks, (view.leader, view.trick, view.calls)]
    ):
        before = view.tricks[:number]
        for place, card in enumerate(cards):
            called = tuple(call for call in calls if call[0] < place) if calls else ()
            position = Position(view.trump, cards[:place], called, before)
            yield (leader + place) % view.players, card, position


def voids(view: View) -> tuple[frozenset[Suit], ...]:
    """A seat has none of a suit if any card of it would have made one of its plays illegal."""
    play, deck = view.deal.play, view.rules.deck
    found: list[set[Suit]] = [set() for _ in range(view.players)]
    if play is not None:
        for seat, card, position in plays(view):
            for suit in deck.suits:
                if suit not in found[seat] and not any(
                    card in play.legal_plays((card, other), position) for other in deck.suited(suit)
                ):
                    found[seat].add(suit)
    return tuple(map(frozenset, found))
