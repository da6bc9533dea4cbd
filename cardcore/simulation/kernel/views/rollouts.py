"""Plays deals out at random, or by a rule of thumb."""

import random
from typing import Annotated, Any

import numpy as np

from cardcore.engine.view import View
from cardcore.simulation.kernel import layout
from cardcore.simulation.kernel.bits import Rng, below, count, lowest, new_rng, nth
from cardcore.simulation.kernel.deal import bids, table_scores, tricks
from cardcore.simulation.kernel.deal.scoring import score
from cardcore.simulation.kernel.deal.turns import answer, apply, legal_moves
from cardcore.simulation.kernel.jit import Ints, Record, compiled, copy, inlined, linked
from cardcore.simulation.kernel.layout import CALL, MOST_MOVES, TOP, RulesRecord, StateRecord
from cardcore.simulation.kernel.views.encoding import encode_view
from cardcore.simulation.kernel.views.hidden import HiddenCards, deal, shuffle


class Scratch(Record):
    """Provides scratch memory for `rollouts`, because compiled code cannot allocate."""

    sample: StateRecord
    trial: StateRecord
    moves: Annotated[Ints, MOST_MOVES]


@inlined
def play_at_random(rules: RulesRecord, state: StateRecord, rng: Rng, moves: Ints) -> None:
    while state.tricks_left and state.question != layout.PLAY:
        hand = state.hand[state.actor]
        if state.question == layout.BID:
            legal = bids.legal_bids(rules, state)
            move = nth(legal, below(rng, count(legal)))
        else:
            move = moves[below(rng, legal_moves(rules, state, hand, moves))]
        answer(rules, state, move)
    while state.tricks_left:
        cards = tricks.legal_cards(rules, state, state.hand[state.actor])
        move = nth(cards, below(rng, count(cards)))
        calls = tricks.calls_for(rules, state, move)
        if calls:
            move += CALL * nth(calls, below(rng, count(calls)))
        tricks.play(rules, state, move)


@inlined
def _strength(rules: RulesRecord, state: StateRecord, move: int) -> int:
    card, call = tricks.split(move)
    above, kind = tricks.beaters_of(rules, state, move), rules.kind_under[state.trump, card]
    if call:
        return -100 if above & ~state.trumps & ~state.wild else 200
    is_strong = kind == state.trump or kind == TOP
    return int(64 * is_strong - count(above & state.out & (-1 if is_strong else ~state.trumps)))


@linked
def _rule_of_thumb(rules: RulesRecord, state: StateRecord, moves: Ints) -> int:
    """Bid the high cards. Then take tricks while one more would pay, and otherwise duck."""
    hand, side = state.hand[state.actor], rules.side[state.actor]
    found = legal_moves(rules, state, hand, moves)
    winners = 0
    while hand and state.bids_left:
        card = lowest(hand)
        strength = _strength(rules, state, card) + count(rules.wild & rules.above[card])
        winners += strength >= 58 or strength == 0
        hand &= hand - 1
    wants_trick = rules.sign > 0 and rules.scores_cards != 0
    contract, won = state.contract[side], state.won[side]
    for more in range(0 if rules.scores_cards else state.tricks_left + 1):
        gain = rules.scores[contract, won + more] - rules.scores[contract, won]
        wants_trick |= rules.sign * gain > 0
    wants_trick &= not table_scores.keeps_nil(state, state.actor)
    wants_trick &= table_scores.helps_bid(rules, state, state.actor)
    best, most = moves[0], -(1 << 30)
    for place in range(found):
        move = moves[place]
        if state.bids_left:
            merit = -abs(move - winners)
        else:
            strength = _strength(rules, state, move)
            merit = 1000 + strength if tricks.takes_lead(state, move) == wants_trick else -strength
        if merit > most:
            best, most = move, merit
    return int(best)


@compiled
def rollouts(
    rules: RulesRecord, hidden: HiddenCards, moves: Ints, samples: int, at_random: bool, rng: Rng,
    scratch: Scratch, totals: Ints,
) -> None:  # fmt: skip
    """Try every move on the same samples, adding each seat's scores to `totals[move]`."""
    state = scratch.trial
    for _ in range(samples):
        shuffle(hidden, rng)
        deal(rules, hidden, scratch.sample)
        for place in range(len(moves)):
            copy(scratch.sample, state)
            apply(rules, state, moves[place])
            if at_random:
                play_at_random(rules, state, rng, scratch.moves)
            while state.tricks_left:
                apply(rules, state, _rule_of_thumb(rules, state, scratch.moves))
            for seat in range(rules.players):
                totals[place, seat] += score(rules, state, seat)


def mean_scores(
    view: View, samples: int, rng: random.Random, at_random: bool
) -> dict[Any, tuple[float, ...]] | None:
    """Compute the result of `View.rollouts`, or return None if the kernel cannot do so."""
    if (encoded := encode_view(view, rng)) is None:
        return None
    # The kernel's rule of thumb handles only bids and trick play, scored by a table or by cards.
    is_known = view.question in ("bid", "play", "call") and encoded.only_bids_and_play_follow
    if not (at_random or (is_known and encoded.rules.tables.is_basic)):
        return None
    answers, moves = encoded.options()
    rules, hidden, luck = encoded.rules.record, encoded.hidden, new_rng(rng.getrandbits(64))
    totals = np.zeros((len(moves), view.players), np.int64)
    rollouts(rules, hidden, moves, samples, at_random, luck, Scratch.new(), totals)
    # Sort so that a card's best call comes last and wins in the dict. The totals are integers, so
    # they are the same on every Python version.
    pairs = zip(answers, totals.tolist(), strict=True)
    best = dict(sorted(pairs, key=lambda pair: view.margin(pair[1])))
    return {answer: tuple(total / samples for total in best[answer]) for answer in view.legal}
