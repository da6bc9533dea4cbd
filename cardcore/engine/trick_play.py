"""The phase in which tricks are played."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from mypy_extensions import mypyc_attr

from cardcore.engine.rules import Phase, Table
from cardcore.engine.state import State
from cardcore.model.cards import Card
from cardcore.model.errors import RuleError
from cardcore.model.piles import hand_of
from cardcore.model.tricks import Calls, Follow, LegalPlays, TrickWinner

FirstLead = Callable[[State], int]


@mypyc_attr(native_class=False)
@dataclass(frozen=True)
class TrickPlay(Phase):
    """Plays tricks until the hands are empty, or `until` holds between two tricks."""

    table: Table
    legal_plays: LegalPlays
    winner: TrickWinner
    first_lead: FirstLead
    calls: Calls | None = None
    until: Callable[[State], bool] | None = None

    @cached_property
    def _followers(self) -> dict[Card, frozenset[Card]] | None:
        """By card led, those that follow it, if following suit is all that these rules ask."""
        deck = self.table.deck
        is_plain = (
            self.legal_plays == Follow(deck)
            and not deck.suited(None)
            and deck.ranks_alike
            and len(deck.ranking) == len(deck.cards)
        )
        return {c: deck.suited(r.suit) for c, r in deck.ranking.items()} if is_plain else None

    def start(self, state: State) -> None:
        if not state.tricks:
            state.leader = self.first_lead(state)
        for owner, chooser in enumerate(state.choosers):
            audience = state._layout.audiences[hand_of(owner)]
            if audience is not None and chooser not in audience:
                state.expose(owner, [*audience, chooser])
        self._lead(state)

    def apply(self, state: State, move: Any) -> None:
        order, deal = state.trick_order, state.deal
        if state.question == "call":
            state.calls += ((len(state.trick) - 1, move),)
        else:
            calls = self.calls(move, state.position) if self.calls else ()
            state._play_to_trick(order[len(state.trick)], move)
            if calls:
                state.ask(state.actor, "call", calls, openly=True)
                return
        for act in deal.after_card:
            act(state)
        if len(state.trick) < len(order):
            self._ask(state, order[len(state.trick)])
            return
        place = self.winner(state.position)
        state._end_trick(order, None if place is None else order[place])
        for act in deal.after_trick:
            act(state)
        self._lead(state)

    def _lead(self, state: State) -> None:
        order = state.trick_order
        if order:
            state.leader = order[0]
        can_play = bool(order) and all([state._hand(seat) for seat in order])
        if can_play and not (self.until and self.until(state)):
            self._ask(state, state.leader)
        else:
            state.end_phase()

    def _ask(self, state: State, seat: int) -> None:
        """Ask for a card of this seat's hand."""
        hand, followers = state._hand(seat), self._followers
        legal: Iterable[Card] = hand
        if followers is None:
            legal = dict.fromkeys(self.legal_plays(tuple(hand), state.position))
        elif state.trick:
            suit = followers[state.trick[0]]
            legal = [card for card in hand if card in suit] or hand
        if not legal:
            raise RuleError(f"The rules allow no card from {hand} on {state.trick}.")
        state.ask(state.choosers[seat] if state.choosers else seat, "play", legal, openly=True)
