"""The record of a game: enough to show it, score it and play it again."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from cardcore.cards import Card
from cardcore.errors import InputError
from cardcore.rules import DealResult, Move, Rules
from cardcore.state import State
from cardcore.tricks import Trick


@dataclass(frozen=True)
class Fault:
    seat: int
    deal: int
    move: int
    """How many moves the game had seen, from all seats, before this one."""
    kind: str
    """`error`, `illegal`, `timeout`, `crash` or `memory`."""
    message: str
    traceback: str = ""
    output: str = ""


class Choice(NamedTuple):
    """An answer to a question other than `bid` and `play`."""

    seat: int
    question: str
    answer: str


class DealRecord(NamedTuple):
    result: DealResult
    dealt: tuple[tuple[Card, ...], ...]
    moves: tuple[Move, ...]
    """Every move in order. Read them through `str`: a results file keeps only their text."""
    choices: tuple[Choice, ...]

    def to_json(self) -> dict[str, Any]:
        result = self.result
        data = {
            "dealer": result.dealer,
            "hands": [[str(card) for card in sorted(hand)] for hand in self.dealt],
            "turned": result.turned and str(result.turned),
            "trump": result.trump and str(result.trump),
            "bids": list(result.bids),
            "tricks": [_trick_json(trick) for trick in result.tricks],
            "scores": list(result.scores),
        }
        if result.announcement:
            data["announcement"] = result.announcement
        if any(result.adjustments):
            data["adjustments"] = list(result.adjustments)
        if self.choices:
            data["choices"] = [choice._asdict() for choice in self.choices]
        if not result.tricks:
            data["moves"] = [str(move) for move in self.moves]
        return data


def _trick_json(trick: Trick) -> dict[str, Any]:
    data = {"leader": trick.leader, "cards": list(map(str, trick.cards)), "winner": trick.winner}
    if trick.calls:
        data["calls"] = [dict(trick.calls).get(place) for place in range(len(trick.cards))]
    return data


@dataclass(frozen=True)
class GameRecord:
    deals: tuple[DealRecord, ...]
    faults: tuple[Fault, ...] = ()

    @property
    def totals(self) -> tuple[int, ...]:
        return self.deals[-1].result.totals

    def to_json(self) -> dict[str, Any]:
        return {
            "deals": [deal.to_json() for deal in self.deals],
            "totals": list(self.totals),
            "faults": [asdict(fault) for fault in self.faults],
        }

    def replay(self, rules: Rules, seed: int) -> Iterator[tuple[State, Move]]:
        """The state before each move, with the move made. One state serves throughout."""
        state = State(rules, seed)
        for number, deal in enumerate(self.deals, 1):
            differs = InputError(f"Deal {number} does not play out under these rules as recorded.")
            state.next_deal()
            if state.dealt != deal.dealt:
                raise differs
            for recorded in deal.moves:
                legal = {str(move): move for move in state.legal}
                if str(recorded) not in legal:
                    raise differs
                yield state, legal[str(recorded)]
                state.apply(legal[str(recorded)])
            if state.legal:
                raise differs
