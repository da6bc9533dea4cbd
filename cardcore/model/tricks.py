"""Tricks, and the rules of trick play that tables can express."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Final, NamedTuple

from mypy_extensions import mypyc_attr

from cardcore.model.cards import Card, Suit
from cardcore.model.deck import Deck
from cardcore.model.limits import MAX_PLAYERS
from cardcore.model.moves import CALLS
from cardcore.model.tables import Tables

_ORDERS: Final[list[list[tuple[int, ...]]]] = [
    [(*range(leader, players), *range(leader)) for leader in range(players)]
    for players in range(MAX_PLAYERS + 1)
]


@mypyc_attr(acyclic=True)
class Trick:
    """Records a finished trick."""

    # This is not a frozen dataclass, whose constructor would take a tenth of a game's time.
    __slots__ = ("_calls", "_cards", "_leader", "_seats", "_winner")

    def __init__(
        self,
        leader: int,
        cards: tuple[Card, ...],
        winner: int | None,
        calls: tuple[tuple[int, str], ...] = (),
        seats: tuple[int, ...] = (),
    ) -> None:
        self._leader, self._cards, self._winner = leader, cards, winner
        self._calls, self._seats = calls, seats or trick_order(leader, len(cards))

    @property
    def leader(self) -> int:
        """The seat that led the trick."""
        return self._leader

    @property
    def cards(self) -> tuple[Card, ...]:
        """The cards, in the order in which they were played."""
        return self._cards

    @property
    def winner(self) -> int | None:
        """The seat that won the trick, or None if nobody did."""
        return self._winner

    @property
    def calls(self) -> tuple[tuple[int, str], ...]:
        """The calls made with the cards, as pairs of an index in `cards` and a call."""
        return self._calls

    @property
    def seats(self) -> tuple[int, ...]:
        """The seat whose hand each card came from."""
        return self._seats

    def _values(self) -> tuple[Any, ...]:
        return self._leader, self._cards, self._winner, self._calls, self._seats

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Trick) and self._values() == other._values()

    def __hash__(self) -> int:
        return hash(self._cards)

    def __reduce__(self) -> tuple[Any, ...]:
        return Trick, self._values()

    def __repr__(self) -> str:
        return "Trick(leader={}, cards={}, winner={}, calls={}, seats={})".format(*self._values())


def trick_order(leader: int, players: int) -> tuple[int, ...]:
    """Return the seats in order of play, starting from the leader."""
    return _ORDERS[players][leader % players] if players else ()


class Position(NamedTuple):
    """Holds the public situation in trick play, which is all that the rules of a trick may use."""

    trump: Suit | None
    trick: tuple[Card, ...]
    calls: tuple[tuple[int, str], ...] = ()
    tricks: tuple[Trick, ...] = ()


LegalPlays = Callable[[Sequence[Card], Position], Sequence[Card]]
TrickWinner = Callable[[Position], int | None]
Calls = Callable[[Card, Position], Sequence[str]]


# In these two classes `self` is `Any`, or their compiled methods would refuse a subclass.
@mypyc_attr(native_class=False)
@dataclass(frozen=True)
class Strongest:
    """Implements the standard trick winner: a call returns the index of the strongest card."""

    deck: Deck
    later_wins: bool = False
    cancels: bool = False
    """Whether identical cards cancel out. If no card that could win is left, the result is None."""

    def __call__(self: Any, position: Position) -> int | None:
        deck, trump, trick = self.deck.under(position.trump), position.trump, position.trick
        led = deck.led(trick)
        places: list[int] = [*range(len(trick))]
        if self.cancels:
            suits = [deck.ranking[card].suit for card in trick]
            # A card that lets any other follow may be cancelled too.
            led = led or next(filter(None, suits), None)
            places = [p for p in places if suits[p] in (led, trump, None)]
            places = [p for p in places if trick.count(trick[p]) == 1]
        table = deck.strength(trump, led)
        best: int | None = None
        to_beat: int = 0
        for place in places:
            strength: int = table[trick[place]]
            if best is None or strength > to_beat or (strength == to_beat and self.later_wins):
                best, to_beat = place, strength
        return best

    def tabulate(self: Any, tables: Tables) -> bool:
        """Write this rule into the kernel's tables. See `Tabulated`."""
        tables.later_wins, tables.equals_cancel = self.later_wins, self.cancels
        return True


@mypyc_attr(native_class=False)
@dataclass(frozen=True)
class Follow:
    """Implements following suit: a call returns the legal cards of a hand in a position."""

    deck: Deck
    must_trump: bool = False
    must_undertrump: bool = True
    must_beat: bool = False
    later_wins: bool = False
    must_follow: bool = True
    must_overtrump: bool = False
    """Whether a seat that can beat the trick with a trump is barred from playing a lower trump."""
    cancels: bool = False

    def __call__(self: Any, hand: Sequence[Card], position: Position) -> Sequence[Card]:
        deck, trump = self.deck.under(position.trump), position.trump
        led = deck.led(position.trick)
        if led is None:
            return hand
        strength = deck.strength(trump, led)
        counting: Sequence[Card] = position.trick
        if self.cancels:
            counting = [card for card in counting if counting.count(card) == 1]
        to_beat = max([strength[card] for card in counting], default=0) - self.later_wins
        wild = deck.suited(None)

        def beating(cards: Sequence[Card]) -> list[Card]:
            higher = [card for card in cards if strength[card] > to_beat and card not in wild]
            return [c for c in higher if c not in position.trick] if self.cancels else higher

        followers = deck.suited(led)
        duty: Sequence[Card] = [c for c in hand if c in followers] if self.must_follow else hand
        if not duty and trump and self.must_trump:
            trumps = [card for card in hand if card in deck.suited(trump)]
            if self.must_undertrump or beating(trumps):
                duty = trumps
        duty = duty or hand
        # There is no duty to beat a card that was called high.
        calls = (CALLS[call] for _, call in position.calls if wild and call in CALLS)
        if (self.must_beat or self.must_overtrump) and not any(call.high for call in calls):
            higher = beating(duty)
            if self.must_beat:
                duty = higher or duty
            elif not deck.suited(trump).isdisjoint(higher):
                duty = [c for c in duty if c in higher or c not in deck.suited(trump)]
        allowed = wild.union(duty)
        return [card for card in hand if card in allowed]

    def tabulate(self: Any, tables: Tables) -> bool:
        """Write this rule into the kernel's tables. See `Tabulated`."""
        tables.must_trump, tables.must_undertrump = self.must_trump, self.must_undertrump
        tables.must_beat, tables.must_overtrump = self.must_beat, self.must_overtrump
        tables.must_follow = self.must_follow
        return (tables.later_wins, tables.equals_cancel) == (self.later_wins, self.cancels)
