"""A table-driven fast path for plain trick play, where a tournament spends most of its time."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, Final

from cardcore.engine.facts import Facts
from cardcore.engine.state import BY_PHASE, Handler, State
from cardcore.model.cards import Card, Suit
from cardcore.model.deck import Deck
from cardcore.model.events import CardPlayed, TrickEnded
from cardcore.model.piles import TAKEN
from cardcore.model.tricks import Trick, trick_order

LONGEST_SUIT: Final = 16
"""The tables have an entry for each subset of a suit, so longer suits use `TrickTaking`."""


def take_trick(state: State, event: TrickEnded) -> None:
    """Finish the current trick: record it, and credit it to its winner."""
    layout, trick, winner = state._layout, state.trick, event.winner
    layout.piles[TAKEN] = trick + layout.piles.get(TAKEN, ())
    for events in layout.log.lists:
        events.append(event)
    state.tricks += (Trick(state.leader, trick, winner, state.calls, state._order),)
    state.trick, state.calls = (), ()
    if winner is not None:
        won = list(state.won)
        won[winner] += 1
        state.leader, state.won = winner, tuple(won)


class _CardFacts:
    """Holds precomputed data for a card. A mask is a bit set of the cards of one suit."""

    def __init__(self, card: Card, deck: Deck, players: int) -> None:
        suit = deck.ranking[card].suit
        self.suit: int = [*deck.suits, None].index(suit)
        self.mask: int = 1 << sorted(deck.suited(suit)).index(card)
        self.events = [CardPlayed(None, seat, "play", card, seat) for seat in range(players)]


class PlainTricks(Handler):
    """Plays tricks in games where all cards are distinct and the only duty is to follow suit.

    No other code runs between two cards, so the state need not be checked for changes. A
    differential test compares this class with `TrickTaking`.
    """

    def __init__(self, deck: Deck, players: int) -> None:
        self.deck, self.players = deck, players
        self._cards = {card: _CardFacts(card, deck, players) for card in deck.cards}
        self._orders = [trick_order(seat, players) for seat in range(players)]
        self._trick_events = [TrickEnded(None, seat) for seat in range(players)]
        self._strengths: dict[Suit | None, dict[Card, dict[Card, int]]] = {}
        """Each card's strength, indexed by trump and by the card led."""
        self._suits = len(deck.suits)
        self._holdings: list[list[tuple[Card, ...] | None]] = [
            [None] * (1 << len(deck.suited(suit))) for suit in deck.suits
        ]
        """A cache of the cards in each mask, indexed by suit and by mask."""

    def take_over(self, state: State, seat: int) -> None:
        """Ask this seat for a card, and handle the answers from now on."""
        state._masks = masks = [0] * (self.players * self._suits)
        for holder, hand in enumerate(state._layout.hands):
            for card in hand:
                facts = self._cards[card]
                place = holder * self._suits + facts.suit
                masks[place] = masks[place] | facts.mask
        state.question, state._openly, state._handler = "play", True, self
        self._ask(state, seat)

    def carry_out(self, state: State, move: Any) -> None:
        layout, seat, card = state._layout, state.actor, self._cards[move]
        layout.hands[seat].remove(move)
        place = seat * self._suits + card.suit
        state._masks[place] = state._masks[place] ^ card.mask
        for events in layout.log.lists:
            events.append(card.events[seat])
        state.trick = trick = state.trick + (move,)  # noqa: RUF005
        if len(trick) < self.players:
            return self._ask(state, (seat + 1) % self.players)
        seat = state._order[self._winning_place(state.trump, trick)]
        take_trick(state, self._trick_events[seat])
        if [] in layout.hands:
            state._handler = BY_PHASE
            state.end_phase()
            state._publish()
        else:
            state._order, state._snapshot = self._orders[seat], Facts(state)
            self._ask(state, seat)

    def _ask(self, state: State, seat: int) -> None:
        state.actor, hand = seat, state._layout.hands[seat]
        suit = self._cards[state.trick[0]].suit if state.trick else -1
        if suit < 0 or not (mask := state._masks[seat * self._suits + suit]):
            state.legal = tuple(hand)
            return
        if (cards := self._holdings[suit][mask]) is None:
            cards = tuple([card for card in hand if self._cards[card].suit == suit])
            self._holdings[suit][mask] = cards
        state.legal = cards

    def _winning_place(self, trump: Suit | None, trick: tuple[Card, ...]) -> int:
        if (by_lead := self._strengths.get(trump)) is None:
            by_suit = {suit: {**self.deck.strength(trump, suit)} for suit in self.deck.suits}
            by_lead = {card: by_suit[r.suit] for card, r in self.deck.ranking.items() if r.suit}
            self._strengths[trump] = by_lead
        strengths, winner, best = by_lead[trick[0]], 0, 0
        for place, card in enumerate(trick):
            if (strength := strengths[card]) > best:
                winner, best = place, strength
        return winner


plain_tricks: Final = lru_cache(maxsize=16)(PlainTricks)
