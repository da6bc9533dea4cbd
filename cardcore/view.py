"""What one seat may know."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from cardcore import inference
from cardcore.cards import Card, Suit
from cardcore.rules import DealResult, DealRules, Rules, ScoreTable
from cardcore.tricks import Position, Trick

if TYPE_CHECKING:
    from cardcore.state import State


class Context(NamedTuple):
    """The part of a view that seldom changes, shared between views to keep them cheap."""

    rules: Rules
    deal: DealRules
    dealer: int
    totals: tuple[int, ...]
    history: tuple[DealResult, ...]
    revealed: tuple[tuple[Card, ...], ...]
    notes: tuple[tuple[str, Any, bool], ...]
    """Key, value, and whether everybody was told."""

    def without_rules(self) -> tuple[Any, ...]:
        """For another process, which compiles the rules for itself."""
        return self[2:]

    @staticmethod
    def with_rules(rules: Rules, rest: tuple[Any, ...]) -> Context:
        _, _, history, _, _ = rest
        return Context(rules, rules.deals[len(history) % len(rules.deals)], *rest)


# What everybody knows, and stays the same through a trick: the question, turned card, trump, bids,
# announcement, tricks won, leader, calls, cards set aside, finished tricks and the running phase.
Common = tuple[
    str,
    Card | None,
    Suit | None,
    tuple[int | None, ...],
    str | None,
    tuple[int, ...],
    int,
    tuple[tuple[int, str], ...],
    tuple[Card, ...],
    tuple[Trick, ...],
    int,
]


class View:
    """One seat's knowledge at one moment. It never changes, so it is safe to keep."""

    # One is made for every move, so it has few slots and no constructor.
    __slots__ = ("_common", "_context", "_hand", "_legal", "_seat", "_trick")
    _seat: int
    _legal: tuple[Any, ...]
    _hand: tuple[Card, ...]
    _trick: tuple[Card, ...]
    _common: Common
    _context: Context

    if TYPE_CHECKING:

        @property
        def seat(self) -> int: ...
        @property
        def legal(self) -> tuple[Any, ...]: ...
        @property
        def hand(self) -> tuple[Card, ...]: ...
        @property
        def trick(self) -> tuple[Card, ...]: ...

    else:
        # The ones read most, at half the cost of a property written in Python.
        seat, legal, hand, trick = map(
            property, map(attrgetter, ["_seat", "_legal", "_hand", "_trick"])
        )

    @property
    def question(self) -> str:
        return self._common[0]

    @property
    def turned(self) -> Card | None:
        return self._common[1]

    @property
    def trump(self) -> Suit | None:
        return self._common[2]

    @property
    def bids(self) -> tuple[int | None, ...]:
        return self._common[3]

    @property
    def announcement(self) -> str | None:
        return self._common[4]

    @property
    def won(self) -> tuple[int, ...]:
        return self._common[5]

    @property
    def leader(self) -> int:
        return self._common[6]

    @property
    def calls(self) -> tuple[tuple[int, str], ...]:
        return self._common[7]

    @property
    def aside(self) -> tuple[Card, ...]:
        """The cards known to be out of play, such as one turned up from the stock."""
        return self._common[8]

    @property
    def tricks(self) -> tuple[Trick, ...]:
        return self._common[9]

    @property
    def _phase(self) -> int:
        return self._common[10]

    @property
    def rules(self) -> Rules:
        return self._context.rules

    @property
    def deal(self) -> DealRules:
        return self._context.deal

    @property
    def players(self) -> int:
        return len(self.won)

    @property
    def dealer(self) -> int:
        return self._context.dealer

    @property
    def hand_size(self) -> int:
        return self._context.deal.hand_size

    @property
    def totals(self) -> tuple[int, ...]:
        return self._context.totals

    @property
    def history(self) -> tuple[DealResult, ...]:
        """The deals before this one."""
        return self._context.history

    @property
    def notes(self) -> Mapping[str, Any]:
        """What the phases of this deal have told this seat."""
        return {key: value for key, value, _ in self._context.notes}

    @property
    def partners(self) -> tuple[int, ...]:
        side = next(side for side in self.rules.sides if self.seat in side)
        return tuple(seat for seat in side if seat != self.seat)

    @property
    def position(self) -> Position:
        return Position(self.trump, self.trick, self.calls, self.tricks)

    @property
    def played(self) -> tuple[tuple[Card, ...], ...]:
        """By seat, the cards played in this deal, the current trick included."""
        played: list[list[Card]] = [[] for _ in self.won]
        for leader, cards, _, _ in (*self.tricks, inference.open_trick(self)):
            for seat, card in enumerate(cards, leader):
                played[seat % len(played)].append(card)
        return tuple(map(tuple, played))

    @property
    def shown(self) -> tuple[tuple[Card, ...], ...]:
        """By seat, the cards that were shown to this seat and are still in that hand."""
        revealed = self._context.revealed
        if not any(revealed):
            return revealed
        return tuple(
            tuple((Counter(cards) - Counter(played)).elements())
            for cards, played in zip(revealed, self.played, strict=True)
        )

    @property
    def unseen(self) -> tuple[Card, ...]:
        """The cards whose place this seat does not know: in hidden hands, or not dealt."""
        return inference.unseen(self)

    @property
    def voids(self) -> tuple[frozenset[Suit], ...]:
        """By seat, the suits that its plays prove it has none of."""
        return inference.voids(self)

    def would_win(self, card: Card, call: str | None = None) -> bool:
        """Whether `card`, played now with `call`, would be winning the trick so far."""
        if self.deal.play is None:
            raise ValueError(f"{self.rules.name} is not played in tricks")
        place = len(self.trick)
        calls = (*self.calls, (place, call)) if call else self.calls
        position = Position(self.trump, (*self.trick, card), calls, self.tricks)
        return self.deal.play.winner(position) == place

    def score(self, bid: int | None, tricks: int) -> int | None:
        """What this deal pays for a bid and tricks; None if it is scored in some other way."""
        scoring = self.deal.scoring
        if not isinstance(scoring, ScoreTable):
            return None
        if not (0 <= (bid or 0) < len(scoring.points) and 0 <= tricks <= self.hand_size):
            raise ValueError(f"this deal has no score for a bid of {bid} and {tricks} tricks")
        return scoring.points[bid or 0][tricks]

    def margin(self, scores: Sequence[float]) -> float:
        """By how much this seat's score, of `scores` by seat, beats the mean of its opponents'."""
        side = {self.seat, *self.partners}
        others = [score for seat, score in enumerate(scores) if seat not in side]
        lead = scores[self.seat] - sum(others) / len(others)
        return -lead if self.rules.lowest_wins else lead

    def sample(self, rng: random.Random) -> State:
        """A state to play on, with the unseen cards dealt at random as the play so far allows."""
        from cardcore.sampling import Sampler

        return Sampler(self).sample(rng)

    def rollouts(
        self, rng: random.Random, samples: int = 100, at_random: bool = False
    ) -> dict[Any, tuple[float, ...]]:
        """For each legal move, the deal's mean scores by seat, over the same sampled deals.

        They are played out by a rule of thumb, or `at_random`, and by the kernel where it can.
        """
        from cardcore.sampling import rollouts

        return rollouts(self, samples, rng, at_random)

    def _parts(self) -> tuple[Any, ...]:
        return self._seat, self._legal, self._hand, self._trick, self._common, self._context

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and self._parts() == other._parts()

    def __hash__(self) -> int:
        return hash(self._parts()[:-1])

    def __repr__(self) -> str:
        names = ("seat", "question", "legal", "hand", "trump", "bids", "won", "leader", "trick")
        return f"View({', '.join(f'{name}={getattr(self, name)}' for name in names)})"


def new_view(
    seat: int,
    legal: tuple[Any, ...],
    hand: tuple[Card, ...],
    trick: tuple[Card, ...],
    common: Common,
    context: Context,
) -> View:
    view = View()
    view._seat, view._legal, view._hand = seat, legal, hand
    view._trick, view._common, view._context = trick, common, context
    return view
