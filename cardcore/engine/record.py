"""The record of a game: enough to show it, score it and play it again."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from cardcore.engine.rules import DealResult, Rules
from cardcore.engine.state import State
from cardcore.model.cards import Card
from cardcore.model.errors import InputError
from cardcore.model.events import Answered, Changed, Event, Moved, listed
from cardcore.model.moves import Move, find_move
from cardcore.model.piles import WHOLE_STOCK, holder_of
from cardcore.model.tricks import Trick

_NAMED = ("bid", "play")


@dataclass(frozen=True)
class Fault:
    """Records one failure of a bot."""

    seat: int
    deal: int
    """The number of the deal, from 0."""
    move: int
    """The number of moves that all seats had made in the game before the fault."""
    kind: str
    """One of `error`, `illegal`, `timeout`, `crash` and `memory`."""
    message: str
    traceback: str = ""
    output: str = ""
    fatal: bool = False
    """Whether the bot was not asked again, so that a stand-in finished its game."""

    def to_json(self) -> dict[str, Any]:
        """Return the fault's keys of `cardcore export`."""
        return {key: value for key, value in asdict(self).items() if key != "fatal"}


class Choice(NamedTuple):
    """Records an answer to a question other than `bid` and `play`."""

    seat: int
    question: str
    answer: str


class Turn(NamedTuple):
    """Records who made a move, and what it was asked."""

    seat: int
    question: str


class Gain(NamedTuple):
    """Records cards that came to a hand after it was dealt."""

    move: int
    """The number of moves that had been made in the deal by then."""
    seat: int
    cards: tuple[Card, ...]
    drawn: bool
    """Whether they came from the stock."""


@dataclass(frozen=True)
class DealRecord:
    """Records one deal: its result, the hands as dealt, and all that happened after that."""

    result: DealResult
    dealt: tuple[tuple[Card, ...], ...]
    events: tuple[Event, ...]

    @property
    def answers(self) -> list[Answered]:
        """The `Answered` event of each move, in order."""
        return [event for event in self.events if isinstance(event, Answered)]

    @property
    def moves(self) -> tuple[Move, ...]:
        """Every move in order.

        Compare moves by `str`, because a results file stores only their text.
        """
        return tuple(a.move if a.question in _NAMED else str(a.move) for a in self.answers)

    @property
    def choices(self) -> tuple[Choice, ...]:
        """The answers to questions other than `bid` and `play`, in order."""
        others = (answer for answer in self.answers if answer.question not in _NAMED)
        return tuple(Choice(answer.seat, answer.question, str(answer.move)) for answer in others)

    @property
    def turns(self) -> tuple[Turn, ...]:
        """The seat and question of each move.

        Empty if the bids, choices and tricks already imply them.
        """
        answers, result = self.answers, self.result
        told = sum(len(trick.cards) for trick in result.tricks) + len(self.choices)
        told += sum(bid is not None for bid in result.bids)
        chosen = any(isinstance(e, Changed) and e.field == "choosers" for e in self.events)
        if len(answers) == told and not (chosen or self.gains):
            return ()
        return tuple(Turn(answer.seat, answer.question) for answer in answers)

    @property
    def gains(self) -> tuple[Gain, ...]:
        """The cards that hands received after the deal.

        In a deal with tricks, only drawn cards count.
        """
        gained: dict[tuple[int, int, bool], list[Card]] = {}
        moves = 0
        for event in self.events:
            moves += isinstance(event, Answered)
            if isinstance(event, Moved) and (seat := holder_of(event.target)) is not None:
                other = event.source not in WHOLE_STOCK
                if not (other and self.result.tricks):
                    gained.setdefault((moves, seat, other), []).extend(event.cards)
        return tuple(
            Gain(move, seat, tuple(sorted(cards)), not other)
            for (move, seat, other), cards in sorted(gained.items())
        )

    def to_json(self, events: bool = False) -> dict[str, Any]:
        """Return the deal as `cardcore export` writes it, optionally with its `events`."""
        result, choices, turns, gains = self.result, self.choices, self.turns, self.gains
        data = {
            "dealer": result.dealer,
            "hands": [[str(card) for card in sorted(hand)] for hand in self.dealt],
            "turned": result.turned and str(result.turned),
            "trump": result.trump and str(result.trump),
            "bids": list(result.bids),
            "tricks": [_trick_json(trick, len(self.dealt)) for trick in result.tricks],
            "scores": list(result.scores),
        }
        if result.announcement:
            data["announcement"] = result.announcement
        if any(result.adjustments):
            data["adjustments"] = list(result.adjustments)
        if result.sides:
            data["sides"] = listed(result.sides)
        if result.details:
            data["details"] = {key: listed(value) for key, value in result.details.items()}
        if choices:
            data["choices"] = [choice._asdict() for choice in choices]
        if turns or not result.tricks:
            data["moves"] = [str(move) for move in self.moves]
        if turns:
            data["turns"] = [turn._asdict() for turn in turns]
        if gains:
            data["gains"] = [g._asdict() | {"cards": [*map(str, g.cards)]} for g in gains]
        if any(len(hand) != result.hand_size for hand in self.dealt):
            data["hand_size"] = result.hand_size
        if events:
            data["events"] = [event.to_json() for event in self.events]
        return data


def _trick_json(trick: Trick, players: int) -> dict[str, Any]:
    data = {"leader": trick.leader, "cards": list(map(str, trick.cards)), "winner": trick.winner}
    if len(trick.seats) < players:
        data["seats"] = [*trick.seats]
    if trick.calls:
        data["calls"] = [dict(trick.calls).get(place) for place in range(len(trick.cards))]
    return data


@dataclass(frozen=True)
class GameRecord:
    """Records one game: its deals, and the faults of its bots."""

    deals: tuple[DealRecord, ...]
    faults: tuple[Fault, ...] = ()
    deck_size: int = 0
    """The number of cards in the deck, or 0 if that was not recorded."""

    @property
    def totals(self) -> tuple[int, ...]:
        """Each seat's final total."""
        return self.deals[-1].result.totals

    def to_json(self, events: bool = False) -> dict[str, Any]:
        """Return the game's own keys of `cardcore export`, optionally with each deal's `events`."""
        return {
            "deals": [deal.to_json(events) for deal in self.deals],
            "totals": list(self.totals),
            "faults": [fault.to_json() for fault in self.faults],
        }

    def replay(self, rules: Rules, seed: int) -> Iterator[tuple[State, Move]]:
        """Yield a copy of the state before each move, together with the move.

        Raise `InputError` if the record does not match these rules and this seed.
        """
        state = State(rules, seed)
        for number, deal in enumerate(self.deals, 1):
            differs = InputError(f"Deal {number} does not play out under these rules as recorded.")
            state.next_deal()
            if state.dealt != deal.dealt:
                raise differs
            for recorded in deal.moves:
                if (move := find_move(str(recorded), state.legal)) is None:
                    raise differs
                yield state.copy(), move
                state.apply(move)
            if state.legal:
                raise differs
