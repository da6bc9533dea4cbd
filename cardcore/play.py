"""The phase in which tricks are played."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from cardcore.errors import RuleError
from cardcore.rules import Phase, Table
from cardcore.tricks import Calls, Follow, LegalPlays, Strongest, Trick, TrickWinner

if TYPE_CHECKING:
    from cardcore.state import State

FirstLead = Callable[["State"], int]


@dataclass(frozen=True)
class TrickPlay(Phase):
    """Tricks are played until the hands are empty, or `until` holds between two tricks."""

    table: Table
    legal_plays: LegalPlays
    winner: TrickWinner
    first_lead: FirstLead
    calls: Calls | None = None
    until: Callable[[State], bool] | None = None

    @cached_property
    def _plain(self) -> bool:
        """Whether following suit is all that these rules ask, with every card different."""
        deck = self.table.deck
        return (
            (self.legal_plays, self.winner) == (Follow(deck), Strongest(deck))
            and not (self.calls or self.until or deck.suited(None))
            and len(deck.ranking) == len(deck.cards)
        )

    def start(self, state: State) -> None:
        if not state.tricks:
            state.leader = self.first_lead(state)
        self._lead(state)

    def apply(self, state: State, move: Any) -> None:
        seat = state.actor
        if state.question == "call":
            state.calls += ((len(state.trick) - 1, move),)
        else:
            calls = self.calls(move, state.position) if self.calls else ()
            state.hands[seat].remove(move)
            state.trick += (move,)
            if calls:
                state.ask(seat, "call", calls)
                return
        players = self.table.players
        if len(state.trick) < players:
            self._ask(state, (seat + 1) % players)
            return
        winner = (state.leader + self.winner(state.position)) % players
        state.tricks += (Trick(state.leader, state.trick, winner, state.calls),)
        state.won = tuple(won + (seat == winner) for seat, won in enumerate(state.won))
        state.leader, state.trick, state.calls = winner, (), ()
        self._lead(state)

    def _lead(self, state: State) -> None:
        if not state.hands[state.leader] or (self.until and self.until(state)):
            state.end_phase()
        else:
            self._ask(state, state.leader)

    def _ask(self, state: State, seat: int) -> None:
        if self._plain and not state.trick:
            state.ask(seat, "play", state.hands[seat])
            return
        legal = self.legal_plays(tuple(state.hands[seat]), state.position)
        if not legal:
            raise RuleError(f"The rules allow no card from {state.hands[seat]} on {state.trick}.")
        state.ask(seat, "play", dict.fromkeys(legal))
