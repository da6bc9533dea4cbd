"""Tricks, and the rules of trick play that tables can express."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cardcore.cards import Card, Suit
from cardcore.deck import Deck


class Trick(NamedTuple):
    leader: int
    cards: tuple[Card, ...]
    """In the order played."""
    winner: int
    calls: tuple[tuple[int, str], ...] = ()
    """What was declared with a card: pairs of its place in `cards` and the call."""


class Position(NamedTuple):
    """All that the rules of a trick may depend on. Everybody at the table knows it."""

    trump: Suit | None
    trick: tuple[Card, ...]
    calls: tuple[tuple[int, str], ...] = ()
    tricks: tuple[Trick, ...] = ()


LegalPlays = Callable[[Sequence[Card], Position], Sequence[Card]]
TrickWinner = Callable[[Position], int]
Calls = Callable[[Card, Position], Sequence[str]]


@dataclass(frozen=True)
class Strongest:
    """The strongest card wins. Called with a position, it gives that card's place in the trick."""

    deck: Deck
    later_wins: bool = False

    def __call__(self, position: Position) -> int:
        table = self.deck.strength(position.trump, self.deck.led(position.trick))
        strengths = [table[card] for card in position.trick]
        best = max(strengths)
        if self.later_wins:
            return len(strengths) - 1 - strengths[::-1].index(best)
        return strengths.index(best)


@dataclass(frozen=True)
class Follow:
    """Follow suit if able. Called with a hand and a position, it gives the cards allowed."""

    deck: Deck
    must_trump: bool = False
    must_undertrump: bool = True
    must_beat: bool = False
    later_wins: bool = False

    def __call__(self, hand: Sequence[Card], position: Position) -> Sequence[Card]:
        deck, trump = self.deck, position.trump
        led = deck.led(position.trick)
        if led is None:
            return hand
        strength = deck.strength(trump, led)
        to_beat = max(strength[card] for card in position.trick) - self.later_wins
        wild = deck.suited(None)

        def beating(cards: Sequence[Card]) -> list[Card]:
            return [card for card in cards if strength[card] > to_beat and card not in wild]

        duty: Sequence[Card] = [card for card in hand if card in deck.suited(led)]
        if not duty and trump and self.must_trump:
            trumps = [card for card in hand if card in deck.suited(trump)]
            if self.must_undertrump or beating(trumps):
                duty = trumps
        duty = duty or hand
        if self.must_beat:
            duty = beating(duty) or duty
        return [card for card in hand if card in duty or card in wild]
