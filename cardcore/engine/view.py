"""The view: what one seat may know about a game in progress."""

from __future__ import annotations

import random
from collections.abc import Mapping, Sequence
from math import fsum
from typing import TYPE_CHECKING, Any, Protocol

from mypy_extensions import mypyc_attr

from cardcore.engine import inference
from cardcore.engine.facts import Context, Facts
from cardcore.engine.knowledge import Knowledge
from cardcore.engine.log import Memory
from cardcore.engine.outcome import OutcomeScores
from cardcore.engine.rules import DealResult, DealRules, Rules, ScoreTable, Sides, VaryingScores
from cardcore.model.cards import Card, Suit
from cardcore.model.deck import Deck
from cardcore.model.events import Event
from cardcore.model.moves import Play
from cardcore.model.piles import (
    ASIDE,
    DISCARDS,
    STOCK,
    TURNED,
    UNDER_STOCK,
    audiences,
    hand_of,
    holder_of,
    pile_named,
)
from cardcore.model.tricks import Position, Trick

if TYPE_CHECKING:
    from cardcore.engine.state import State


class Simulator(Protocol):
    """Samples the hidden cards of a view.

    This is a protocol because the engine may not import `simulation`.
    """

    def sample(self, view: View, rng: random.Random) -> State: ...

    def rollouts(
        self, view: View, samples: int, rng: random.Random, at_random: bool
    ) -> dict[Any, tuple[float, ...]]: ...


_simulators: list[Simulator] = []


def use_simulator(simulator: Simulator) -> None:
    _simulators[:] = [simulator]


@mypyc_attr(acyclic=True, free_list_len=1)
class View:
    """Holds what one seat may know at one moment. It is immutable, so a bot may keep it.

    Seats are numbered from 0 in the order of play.
    """

    __slots__ = (
        "_count", "_facts", "_hand", "_legal", "_memory", "_openly", "_question", "_seat", "_trick"
    )  # fmt: skip

    def __init__(
        self,
        seat: int,
        question: str,
        legal: tuple[Any, ...],
        openly: bool,
        hand: tuple[Card, ...],
        trick: tuple[Card, ...],
        facts: Facts,
        memory: Memory,
    ) -> None:
        self._seat = seat
        self._question = question
        self._legal = legal
        self._openly = openly
        self._hand = hand
        self._trick = trick
        self._facts = facts
        self._memory = memory
        self._count = len(memory.events)

    @property
    def seat(self) -> int:
        """The seat that this view belongs to."""
        return self._seat

    @property
    def question(self) -> str:
        """What this seat is asked, such as `bid` or `play`. Empty if it is not to move."""
        return self._question

    @property
    def legal(self) -> tuple[Any, ...]:
        """The moves that this seat may make. Empty if it is not to move."""
        return self._legal

    @property
    def hand(self) -> tuple[Card, ...]:
        """The cards that this seat can see of its own hand, sorted by rank."""
        return self._hand

    @property
    def trick(self) -> tuple[Card, ...]:
        """The cards played to the current trick so far, in order."""
        return self._trick

    @property
    def rules(self) -> Rules:
        """The compiled rules of the game."""
        return self._memory.context.rules

    @property
    def deal(self) -> DealRules:
        """The rules of the current deal."""
        return self._memory.context.deal

    @property
    def dealer(self) -> int:
        """The seat that dealt."""
        return self._memory.context.dealer

    @property
    def hand_size(self) -> int:
        """The number of cards in a hand when it was dealt."""
        return self._memory.context.deal.hand_size

    @property
    def totals(self) -> tuple[int, ...]:
        """Each seat's total score before this deal."""
        return self._memory.context.totals

    @property
    def history(self) -> tuple[DealResult, ...]:
        """The results of the earlier deals in this game."""
        return self._memory.context.history

    @property
    def players(self) -> int:
        """The number of seats at the table."""
        return len(self._facts.won)

    @property
    def phase(self) -> int:
        """The index of the current phase in `deal.phases`."""
        return self._facts.phase

    @property
    def turned(self) -> Card | None:
        """The card that was turned up, usually to set trump, or None."""
        return self._facts.turned

    @property
    def trump(self) -> Suit | None:
        """The trump suit, or None."""
        return self._facts.trump

    @property
    def bids(self) -> tuple[int | None, ...]:
        """Each seat's bid. A bid that is sealed or not yet made is None."""
        return tuple(self._facts.bids)

    @property
    def announcement(self) -> str | None:
        """How the bids compare with the tricks: `over`, `under` or `even`.

        It is None until all have bid, and in games that make no announcement.
        """
        return self._facts.announcement

    @property
    def won(self) -> tuple[int, ...]:
        """The number of tricks that each seat has won in this deal."""
        return tuple(self._facts.won)

    @property
    def leader(self) -> int:
        """The seat that leads the current trick."""
        return self._facts.leader

    @property
    def calls(self) -> tuple[tuple[int, str], ...]:
        """The calls made in the current trick, as pairs of an index in `trick` and a call."""
        return self._facts.calls

    @property
    def tricks(self) -> tuple[Trick, ...]:
        """The finished tricks of this deal."""
        return self._facts.tricks

    @property
    def sitting_out(self) -> tuple[int, ...]:
        """The seats that neither bid nor play in this deal."""
        return tuple(self._facts.sitting_out)

    @property
    def plays(self) -> tuple[Play, ...]:
        """The public moves made outside trick play in this deal, each with its seat."""
        return self._facts.plays

    @property
    def to_beat(self) -> Any:
        """The `Play` that the next move must beat, or None."""
        return self._facts.to_beat

    @property
    def called(self) -> tuple[Card, ...]:
        """The cards whose holders are secret partners."""
        return self._facts.called[1] if self._facts.called else ()

    @property
    def details(self) -> Mapping[str, Any]:
        """The public facts that phases have stored for this deal, such as the `declarer`."""
        return dict(self._facts.kept)

    @property
    def deck(self) -> Deck:
        """The deck, ranked under the current trump."""
        return self.rules.deck.under(self.trump)

    @property
    def trick_order(self) -> tuple[int, ...]:
        """The seats that play to this trick, in order from its leader."""
        return self._facts.trick_order

    @property
    def position(self) -> Position:
        """The public situation in trick play, in the form that rule plugins receive."""
        return Position(self.trump, self.trick, self.calls, self.tricks)

    @property
    def played(self) -> tuple[tuple[Card, ...], ...]:
        """The cards that each seat has played in this deal, including the current trick."""
        return self._facts.played(self._trick)

    @property
    def acting_for(self) -> int:
        """The seat whose hand the requested card comes from.

        This is `seat`, unless one seat plays for another, as a declarer does for the dummy.
        """
        if self._facts.choosers and self.question in ("play", "call"):
            return self.trick_order[len(self.trick) - (self.question == "call")]
        return self.seat

    @property
    def sides(self) -> Sides:
        """The sides in this deal, as far as this seat knows them."""
        if self._facts.called:
            found = {*self.called}.isdisjoint(self.unseen)
            return self._facts.secret_sides(inference.known_hands(self), self._trick, found)
        return self._facts.own_sides or self.rules.sides

    @property
    def partners(self) -> tuple[int, ...]:
        """The other seats on this seat's side, as far as it knows them."""
        side = next(side for side in self.sides if self.seat in side)
        return tuple([seat for seat in side if seat != self.seat])

    # What follows from the events

    @property
    def events(self) -> tuple[Event, ...]:
        """The events of this deal, as this seat saw them."""
        return tuple(self._memory.events[: self._count])

    @property
    def knowledge(self) -> Knowledge:
        """What this seat's events prove about the location of the cards."""
        return self._memory.knowledge(self._count)

    @property
    def notes(self) -> Mapping[str, Any]:
        """The values that phases have told this seat in this deal, by key."""
        return self.knowledge.notes.copy()

    def pile(self, pile: str | int) -> tuple[Card | None, ...]:
        """Return the cards of a pile, top first, with None for each that this seat does not know.

        A seat number means that seat's hand, in which the known cards come first.
        """
        name = pile_named(pile, audiences(self.deal.piles, self.players))
        slots, seat = self.knowledge.slots(name), holder_of(name)
        if seat is None:
            return tuple([None if isinstance(slot, frozenset) else slot for slot in slots])
        known = sorted(inference.known_hand(self, seat))
        return (*known, *[None] * (len(slots) - len(known)))

    @property
    def piles(self) -> Mapping[str, tuple[Card | None, ...]]:
        """The result of `pile` for every pile that holds cards or that a plugin declares,
        by name.
        """
        own = [name for pile in self.deal.piles for name in pile.names(self.players)]
        filled = [name for name, slots in self.knowledge.piles.items() if slots]
        return {name: self.pile(name) for name in sorted({*own, *filled})}

    @property
    def shown(self) -> tuple[tuple[Card, ...], ...]:
        """The cards known to be in each seat's hand.

        For this seat, only those that all seats know.
        """
        shown = [self.knowledge.known(hand_of(seat)) for seat in range(self.players)]
        if shown[self.seat]:
            public = self._memory.public_knowledge(self._count)
            shown[self.seat] = public.known(hand_of(self.seat))
        return tuple(shown)

    @property
    def held(self) -> tuple[int, ...]:
        """The number of cards in each seat's hand."""
        return tuple([len(self.knowledge.slots(hand_of(seat))) for seat in range(self.players)])

    @property
    def aside(self) -> tuple[Card, ...]:
        """The cards known to be out of play, such as one turned up from the stock."""
        return self.knowledge.known(TURNED) + self.knowledge.known(ASIDE)

    @property
    def under_stock(self) -> tuple[Card, ...]:
        """The cards that lie face up under the stock, and are drawn last."""
        return self.knowledge.known(UNDER_STOCK)

    @property
    def discarded(self) -> tuple[Card, ...]:
        """The cards that this seat has discarded face down."""
        return self.knowledge.known(f"{DISCARDS} {self.seat}")

    @property
    def stock_size(self) -> int:
        """The number of cards left in the stock, not counting the cards in `aside`."""
        return len(self.knowledge.slots(STOCK)) + len(self.under_stock)

    @property
    def unseen(self) -> tuple[Card, ...]:
        """The cards whose location this seat does not know: held, discarded or undealt."""
        return inference.unseen(self)

    @property
    def voids(self) -> tuple[frozenset[Suit], ...]:
        """The suits that each seat is known to lack, as proved by its plays."""
        return inference.voids(self)

    # Judging moves

    def would_win(self, card: Card, call: str | None = None) -> bool:
        """Return whether `card`, played now with `call`, would be winning the trick so far."""
        if self.deal.play is None:
            raise ValueError(
                f"would_win does not apply: {self.rules.name} is not played in tricks."
            )
        place = len(self.trick)
        calls = (*self.calls, (place, call)) if call else self.calls
        winner: Any = self.deal.play.winner
        position = Position(self.trump, (*self.trick, card), calls, self.tricks)
        return bool(winner(position) == place)

    def score(self, bid: int | None, tricks: int) -> int | None:
        """Return the score that this bid and number of tricks would earn in this deal.

        Return None if the score depends on anything else, such as bids that have not been made.
        Bonus card points count at their current value. Raise ValueError if the bid or the number of
        tricks is impossible.
        """
        scoring = self.deal.scoring
        possible = (bid or 0) >= 0 and 0 <= tricks <= self.hand_size
        if isinstance(scoring, ScoreTable):
            if possible and (bid or 0) < len(scoring.points):
                return scoring.points[bid or 0][tricks]
        elif not isinstance(scoring, VaryingScores | OutcomeScores):
            return None
        elif possible and (bid or 0) <= self.hand_size * (1 + len(self.partners)):
            if isinstance(scoring, OutcomeScores):
                return scoring.pays(self, bid, tricks)
            points = {row[tricks] for row in scoring.rows(self, self.seat, bid or 0)}
            return points.pop() if len(points) == 1 else None
        raise ValueError(f"This deal has no score for a bid of {bid} with {tricks} tricks.")

    def margin(self, scores: Sequence[float]) -> float:
        """Return this seat's lead over the mean of its opponents, given `scores` by seat.

        A positive margin is good, even in games where the lowest total wins.
        """
        side = {self.seat, *self.partners}
        others = [score for seat, score in enumerate(scores) if seat not in side]
        lead = scores[self.seat] - fsum(others) / len(others)
        return -lead if self.rules.lowest_wins else lead

    def rule_of_thumb(self) -> Any:
        """Return the legal move that the game's plugins suggest, or None if they suggest none."""
        for rule in self.deal.rules_of_thumb:
            if (move := rule(self)) is not None and move in self.legal:
                return move
        return None

    def sample(self, rng: random.Random) -> State:
        """Return a `State` in which the hidden cards are dealt at random (a determinization).

        The sample is consistent with the play so far. This seat must be the one to move.
        """
        return _simulators[0].sample(self, rng)

    def rollouts(
        self, rng: random.Random, samples: int = 100, at_random: bool = False
    ) -> dict[Any, tuple[float, ...]]:
        """Return a dict from each legal move to the deal's mean scores by seat.

        Every move is played out in the same `samples` sampled deals. The seats follow a rule of
        thumb, or move randomly if `at_random` is true. The rollouts run on the compiled kernel
        where possible.
        """
        return _simulators[0].rollouts(self, samples, rng, at_random)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and self._compared() == other._compared()

    def _compared(self) -> tuple[Any, ...]:
        return self._own_parts(), self._facts.__getstate__(), self._memory.context, self.events

    def _own_parts(self) -> tuple[Any, ...]:
        return self._seat, self._question, self._legal, self._openly, self._hand, self._trick

    def __hash__(self) -> int:
        return hash((self._own_parts(), self.tricks, self.bids, self.plays))

    def __reduce__(self) -> tuple[Any, ...]:
        return View, (*self._own_parts(), self._facts, Memory(context_of(self), [*self.events]))

    def __repr__(self) -> str:
        names = ["seat", "question", "legal", "hand", "trump", "bids", "won", "leader", "trick"]
        names += [name for name in ("to_beat", "sitting_out") if getattr(self, name)]
        return f"View({', '.join([f'{name}={getattr(self, name)}' for name in names])})"


def context_of(view: View) -> Context:
    return view._memory.context


def news_of(view: View, since: int) -> tuple[tuple[Any, ...], list[Event]]:
    """Return a view's constructor arguments except its memory, and its events from `since` on."""
    return (*view._own_parts(), view._facts), view._memory.events[since : view._count]


def with_legal(view: View, legal: Sequence[Any]) -> View:
    """Return a copy of the view with different legal moves."""
    seat, question, _, openly, hand, trick = view._own_parts()
    twin = View(seat, question, tuple(legal), openly, hand, trick, view._facts, view._memory)
    twin._count = view._count
    return twin
