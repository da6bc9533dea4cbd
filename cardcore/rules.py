"""Compiled rules: frozen tables and plain callables, with no plugin manager behind them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from cardcore.cards import Card, Suit
from cardcore.deck import Deck
from cardcore.tricks import Trick

if TYPE_CHECKING:
    from cardcore.play import TrickPlay
    from cardcore.state import State

Move = Hashable
"""A card, a bid, a suit or a word: anything immutable whose `str()` tells it from the others."""


class Phase(ABC):
    """One part of a deal. It keeps nothing itself: all that changes belongs in the state.

    Both methods end by calling either `state.ask` or `state.end_phase`.
    """

    order = 50
    """Phases before play run from low to high. Trump is turned at 20, and bids are made at 40."""

    @abstractmethod
    def start(self, state: State) -> None: ...

    def apply(self, state: State, move: Any) -> None:
        """Carry out a legal answer to the question that this phase asked."""
        raise NotImplementedError(f"{type(self).__name__} asks a question but has no apply()")


class DealResult(NamedTuple):
    """How a deal ended, as everybody at the table saw it."""

    number: int
    hand_size: int
    dealer: int
    turned: Card | None
    trump: Suit | None
    bids: tuple[int | None, ...]
    announcement: str | None
    tricks: tuple[Trick, ...]
    won: tuple[int, ...]
    scores: tuple[int, ...]
    """What the deal added to each total, `adjustments` included."""
    adjustments: tuple[int, ...]
    totals: tuple[int, ...]


Scoring = Callable[["State"], Sequence[int]]
Adjustment = Callable[[Sequence[DealResult]], Sequence[int]]
GameOver = Callable[[Sequence[DealResult]], bool]
FirstDealer = Callable[[Iterator[Sequence[Card]]], int]
NextDealer = Callable[[DealResult], int]
Sides = tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class ScoreTable:
    """A deal's scores as `points[bid][tricks]`. With no bids there is only row 0.

    Partners add up their bids and their tricks, and each scores what the side does.
    """

    points: tuple[tuple[int, ...], ...]
    sides: Sides

    def __call__(self, state: State) -> Sequence[int]:
        points, bids, won = self.points, state.bids, state.won
        if len(self.sides) == len(won):
            return [points[bids[seat] or 0][tricks] for seat, tricks in enumerate(won)]
        scores = [0] * len(won)
        for side in self.sides:
            score = points[sum(bids[seat] or 0 for seat in side)][sum(won[seat] for seat in side)]
            for seat in side:
                scores[seat] = score
        return scores


@dataclass(frozen=True)
class CardPoints:
    """A deal scored by the cards in the tricks that each side takes."""

    points: Mapping[Card, int]
    sides: Sides

    def taken(self, tricks: Sequence[Trick]) -> list[int]:
        """By seat, the points on the cards in these tricks."""
        taken = [0] * sum(map(len, self.sides))
        for trick in tricks:
            taken[trick.winner] += sum(self.points.get(card, 0) for card in trick.cards)
        return taken

    def __call__(self, state: State) -> Sequence[int]:
        taken = self.taken(state.tricks)
        by_seat = {seat: sum(taken[s] for s in side) for side in self.sides for seat in side}
        return [by_seat[seat] for seat in range(len(taken))]


@dataclass(frozen=True)
class Segment:
    """A run of deals. `overrides` holds YAML sections that apply to these deals alone."""

    hand_sizes: tuple[int, ...]
    name: str = ""
    overrides: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Table:
    """What hooks are told about the game being set up."""

    players: int
    deck: Deck
    sides: Sides
    clockwise: bool


@dataclass(frozen=True)
class Deal:
    """What hooks are told about the deal being set up."""

    hand_size: int
    segment: Segment
    numbers: range
    """The places in the schedule that this deal's segment takes up."""


class _Compiled:
    """Holds callables, so it is equal only to itself, and a copy would be of no use."""

    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __deepcopy__(self, memo: object) -> Self:
        return self


@dataclass(frozen=True, eq=False)
class DealRules(_Compiled, Deal):
    phases: tuple[Phase, ...]
    play: TrickPlay | None
    """None if a plugin has replaced trick play."""
    scoring: Scoring


@dataclass(frozen=True, eq=False)
class Rules(_Compiled, Table):
    """One game at one table size. `sides` groups the seats; with no partners, each is alone."""

    name: str
    deals: tuple[DealRules, ...]
    """The schedule. It starts again if the game outlasts it."""
    first_dealer: FirstDealer
    next_dealer: NextDealer
    adjustments: tuple[Adjustment, ...]
    game_over: GameOver
    lowest_wins: bool

    def __repr__(self) -> str:
        return f"<Rules of {self.name} for {self.players}>"
