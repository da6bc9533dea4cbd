"""Plays a deal to its end through `State`, without the kernel."""

import random
from typing import Any

from cardcore.engine.state import State
from cardcore.engine.view import View
from cardcore.model.cards import Card
from cardcore.model.errors import InputError
from cardcore.model.tricks import Trick
from cardcore.simulation.aims import aims_at, reads_outcome
from cardcore.simulation.quick_tricks import STEPS_TO_A_MOVE, QuickTable, is_quick, quick_tricks

# Rules of thumb may loop, as when everybody passes for ever. Random moves then end the loop.
_MOST_ADVISED_MOVES, _MOST_MOVES = 1_000, 20_000
_CARDS_TO_A_MOVE = 6
# Costs, in moves, of setting up and scoring quick tricks, and of advice that evaluates outcomes.
_WORK_TO_FINISH, _WORK_TO_COUNT_CARDS = 12, 3


def play_out(state: State, rng: random.Random, at_random: bool = False) -> int:
    """Finish the deal by rules of thumb, or `at_random`. Return the work done, in moves."""
    work, phase, deal = 0, -1, state.deal
    advice_work = _WORK_TO_COUNT_CARDS * bool(reads_outcome(deal) and deal.rules_of_thumb)
    while legal := state.legal:
        work += 1
        if state.phase != phase and not at_random:
            phase, cards = state.phase, sum(map(len, state.hands))
            if state.deal.phases[phase].play_out(state):
                work += cards // _CARDS_TO_A_MOVE
                continue
        if not at_random and (spent := _finish_tricks(state)):
            work += spent
            continue
        if work > _MOST_MOVES:
            raise InputError(f"A sampled deal of {state.rules.name} did not end.")
        move = None
        if not at_random and work <= _MOST_ADVISED_MOVES:
            move = legal[0] if len(legal) == 1 else _advice(state.view(state.actor))
            work += advice_work * (len(legal) > 1)
        state.apply(rng.choice(legal) if move is None else move)
    return work


def _finish_tricks(state: State) -> int:
    """Play all the remaining tricks at once. Return the work done, or 0 if that is impossible."""
    deal = state.deal
    if state.question != "play" or state.choosers or not (reads_outcome(deal) and is_quick(state)):
        return 0
    quick, tricks = quick_tricks(deal, state.trump), list[Trick]()
    hands = [quick.mask(state.pile(seat)) for seat in range(state.rules.players)]
    table = QuickTable.of(aims_at(state))
    won, _, steps = quick.play(table, hands, state.leader, state.position, state.won, tricks)
    # A secret partner is identified from the hands, which are about to be out of date.
    if state.called:
        state.own_sides, state.called = state.sides, None
    state.tricks, state.won = (*state.tricks, *tricks), tuple(won)
    state.trick, state.calls = (), ()
    state.end_phase()
    return steps // STEPS_TO_A_MOVE + _WORK_TO_FINISH


def _advice(view: View) -> Any:
    """Return the game's rule of thumb, or a generic one for bids and tricks, or else None."""
    if (move := view.rule_of_thumb()) is not None or not view.deal.play:
        return move
    deck, trump = view.deck, view.trump

    def strength(card: Card) -> int:
        return deck.strength(trump, deck.ranking[card].suit)[card]

    if view.question == "bid" and all(type(bid) is int for bid in view.legal):
        trumps = deck.suited(trump)
        winners = sum(deck.heights[card] >= (8 if card in trumps else 14) for card in view.hand)
        return min(view.legal, key=lambda bid: abs(bid - winners))
    if view.question != "play" or not all(type(card) is Card for card in view.legal):
        return None
    bid = view.bids[view.seat]
    wants_trick = view.won[view.seat] < bid if type(bid) is int else not view.rules.lowest_wins
    cards = sorted(view.legal, key=strength, reverse=True)
    return next((card for card in cards if view.would_win(card) == wants_trick), cards[-1])
