"""The general implementation of trick play, which supports any rules."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from cardcore.engine.plain_tricks import PlainTricks, take_trick
from cardcore.engine.state import Handler, State, integer_from
from cardcore.model.cards import Card
from cardcore.model.errors import RuleError
from cardcore.model.events import CardPlayed, Moved, TrickEnded, shared
from cardcore.model.piles import TRICK, hand_of
from cardcore.model.tricks import Calls, LegalPlays, TrickWinner


class TrickTaking(Handler):
    """Asks for cards and takes tricks, by the rules of a `TrickPlay`."""

    def __init__(
        self,
        legal_plays: LegalPlays,
        winner: TrickWinner,
        calls: Calls | None,
        until: Callable[[State], bool] | None,
        plain: PlainTricks | None,
        is_whole_phase: bool,
    ) -> None:
        """Store the rules of trick play.

        `plain` is given if its tables implement `legal_plays` and `winner`. `is_whole_phase` is
        false for a subclass of `TrickPlay`, whose `apply` must receive every move.
        """
        self.legal_plays, self.winner, self.calls, self.until = legal_plays, winner, calls, until
        self.plain, self.is_whole_phase = plain, is_whole_phase

    def start(self, state: State) -> None:
        for owner, chooser in enumerate(state.choosers):
            audience = state._layout.audiences[hand_of(owner)]
            if audience is not None and chooser not in audience:
                state.expose(owner, [*audience, chooser])
        self._lead(state)

    def apply(self, state: State, move: Any) -> None:
        place = len(state.trick)
        if not place:
            state._order = state.trick_order
        order = state._order
        if state.question == "call":
            state.calls += ((place - 1, move),)
        else:
            calls = None if self.calls is None else self.calls(move, state.position)
            _play_card(state, order[place], move)
            place += 1
            if calls:
                return state.ask(state.actor, "call", calls, openly=True)
        for act in state.deal.after_card:
            act(state)
            state._publish()
        if place < len(order):
            return self._ask(state, order[place])
        state._settled()
        best = integer_from(self.winner, state.position)
        winner = None if best is None else order[best]
        take_trick(state, shared(TrickEnded, None, winner))
        for act in state.deal.after_trick:
            act(state)
        self._lead(state)

    def _lead(self, state: State) -> None:
        """Begin a trick, or else end the phase."""
        hands, order = state._settled().hands, state.trick_order
        state.leader, state._order = order[0] if order else state.leader, order
        has_cards = bool(order) and all([hands[seat] for seat in order])
        if has_cards and not (self.until and self.until(state)):
            self._ask(state, state.leader)
        else:
            state.end_phase()

    def _ask(self, state: State, seat: int) -> None:
        """Ask for a card of this seat's hand."""
        hands = state._settled().hands
        if self.plain is not None and self.is_whole_phase and self._has_only_tricks(state):
            return self.plain.take_over(state, seat)
        legal = dict.fromkeys(self.legal_plays(tuple(hands[seat]), state.position))
        if not legal:
            raise RuleError(f"No card of the hand {state.pile(seat)} is legal on {state.trick}.")
        state.ask(state.choosers[seat] if state.choosers else seat, "play", legal, openly=True)
        if self.is_whole_phase:
            state._handler = self

    def _has_only_tricks(self, state: State) -> bool:
        """Return whether every seat plays its own hand, and only tricks are played from here on."""
        if self.calls or self.until or state.deal.after_card or state.deal.after_trick:
            return False
        return not (state.sitting_out or state.choosers) and state._draft is None


def _play_card(state: State, owner: int, card: Card) -> None:
    """Move a card to the trick. One event records both the answer and the movement."""
    seat, state._answerer = state._answerer, -1
    layout = state._settled()
    if state._draft is not None:
        state._draft.hands[owner].remove(card)
    layout.hands[owner].remove(card)
    state.trick += (card,)
    if seat >= 0:
        layout.log.record(shared(CardPlayed, None, seat, "play", card, owner))
    else:
        layout.log.record(Moved(None, hand_of(owner), TRICK, 1, (card,), True, True))
