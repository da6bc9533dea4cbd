"""Carries out trick play. Most of a tournament is spent here, so it is made to be compiled."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any, Final

from cardcore.engine.facts import Facts
from cardcore.engine.state import Handler, State
from cardcore.model.cards import Card, Suit
from cardcore.model.deck import Deck
from cardcore.model.errors import RuleError
from cardcore.model.events import CardPlayed, Moved, TrickEnded
from cardcore.model.limits import MAX_PLAYERS
from cardcore.model.piles import TAKEN, TRICK, hand_of
from cardcore.model.tricks import Calls, LegalPlays, Trick, TrickWinner

# Nearly all events are these, by seat. They never change, so each is made only once.
_CARDS_PLAYED: Final[list[dict[Card, CardPlayed]]] = [{} for _ in range(MAX_PLAYERS)]
_TRICKS_WON: Final = [TrickEnded(None, seat) for seat in range(MAX_PLAYERS)]


class PlainTricks:
    """Holds the rules of a trick as tables, where the rules ask only that suit is followed."""

    def __init__(self, deck: Deck) -> None:
        self.deck = deck
        self.followers = {card: {*deck.suited(ranks.suit)} for card, ranks in deck.ranking.items()}
        """By card led."""
        self._strengths: dict[Suit | None, dict[Card, dict[Card, int]]] = {}

    def winner(self, trump: Suit | None, trick: tuple[Card, ...]) -> int:
        """The place of the winning card."""
        if (by_lead := self._strengths.get(trump)) is None:
            by_suit = {suit: {**self.deck.strength(trump, suit)} for suit in self.deck.suits}
            by_lead = {card: by_suit[r.suit] for card, r in self.deck.ranking.items() if r.suit}
            self._strengths[trump] = by_lead
        strengths, winner, best = by_lead[trick[0]], 0, 0
        for place, card in enumerate(trick):
            if (strength := strengths[card]) > best:
                winner, best = place, strength
        return winner


_plain_tricks: Final = lru_cache(maxsize=16)(PlainTricks)


class TrickTaking(Handler):
    """Asks for cards and takes tricks, by the rules of a `TrickPlay`."""

    def __init__(
        self,
        legal_plays: LegalPlays,
        winner: TrickWinner,
        calls: Calls | None,
        until: Callable[[State], bool] | None,
        plain_deck: Deck | None,
        is_whole_phase: bool,
    ) -> None:
        """With a `plain_deck`, its tables stand in for the first two rules. `is_whole_phase` is
        false for a subclass of `TrickPlay`, which must be given each move."""
        self.legal_plays, self.winner, self.calls, self.until = legal_plays, winner, calls, until
        self.plain: PlainTricks | None = None if plain_deck is None else _plain_tricks(plain_deck)
        self.is_whole_phase = is_whole_phase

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
        if state._has_hooks:
            for act in state.deal.after_card:
                act(state)
            state._publish()
        if place < len(order):
            self._ask(state, order[place])
        else:
            self._end_trick(state)
            if not self._lead(state):
                return
        # Where no other code has run, the facts need not be searched for changes.
        if self.is_whole_phase and not state._has_hooks and self.calls is None:
            state._is_published = self.until is None
            if place == len(order) and state._is_published:
                state._snapshot = Facts(state)

    def _end_trick(self, state: State) -> None:
        layout, trick, plain = state._settled(), state.trick, self.plain
        place = self.winner(state.position) if plain is None else plain.winner(state.trump, trick)
        winner = None if place is None else state._order[place]
        layout.piles[TAKEN] = trick + layout.piles.get(TAKEN, ())
        layout.log.record(TrickEnded(None, None) if winner is None else _TRICKS_WON[winner])
        state.tricks += (Trick(state.leader, trick, winner, state.calls, state._order),)
        state.trick, state.calls = (), ()
        if winner is not None:
            won = list(state.won)
            won[winner] += 1
            state.leader, state.won = winner, tuple(won)
        if state._has_hooks:
            for act in state.deal.after_trick:
                act(state)

    def _lead(self, state: State) -> bool:
        """Begin a trick, or else end the phase. Say whether a trick was begun."""
        hands = state._settled().hands
        if state.sitting_out:
            order = state.trick_order
            hands = [hands[seat] for seat in order] or [[]]
            state.leader = order[0] if order else state.leader
        if all(len(hand) > 0 for hand in hands) and not (
            self.until is not None and self.until(state)
        ):
            self._ask(state, state.leader)
            return True
        state.end_phase()
        return False

    def _ask(self, state: State, seat: int) -> None:
        """Ask for a card of this seat's hand."""
        is_settled = state._draft is None and state._answerer < 0
        hand, plain = (state._layout if is_settled else state._settled()).hands[seat], self.plain
        if plain is None:
            hand = [*dict.fromkeys(self.legal_plays(tuple(hand), state.position))]
            if not hand:
                raise RuleError(f"The rules allow no card of {state.pile(seat)} on {state.trick}.")
        elif len(state.trick) > 0:
            suit = plain.followers[state.trick[0]]
            hand = [card for card in hand if card in suit] or hand
        state.actor = state.choosers[seat] if state.choosers else seat
        state.question, state.legal = "play", tuple(hand)
        state._openly = True
        state._handler = self if self.is_whole_phase else None


def _play_card(state: State, owner: int, card: Card) -> None:
    """Move a card to the trick, and record that in one event with the answer."""
    seat, state._answerer = state._answerer, -1
    if state._draft is not None:
        state._settled()
        state._draft.hands[owner].remove(card)
    layout = state._layout
    layout.hands[owner].remove(card)
    state.trick += (card,)
    if seat == owner:
        if (event := _CARDS_PLAYED[seat].get(card)) is None:
            event = _CARDS_PLAYED[seat][card] = CardPlayed(None, seat, "play", card, owner)
        layout.log.record(event)
    elif seat >= 0:
        layout.log.record(CardPlayed(None, seat, "play", card, owner))
    else:
        layout.log.record(Moved(None, hand_of(owner), TRICK, 1, (card,), True, True))
