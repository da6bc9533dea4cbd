"""Generates training examples by playing out a few moves of each decision in the true deal.

A network never sees another hand, so it learns an average over the deals that fit its view.
"""

import math
from typing import Annotated, NamedTuple

from cardcore.simulation.kernel import primitives as kernel
from cardcore.simulation.kernel.primitives import (
    Floats,
    Ints,
    Record,
    Records,
    Rng,
    RulesRecord,
    StateRecord,
    below,
    compiled,
    inlined,
)
from cardcore_bots.search.networks.general.records import MOVE, SITUATION, Valuer
from cardcore_bots.search.networks.general.valuing import describe_move, network_for, value_moves
from cardcore_bots.search.networks.playing import play_out
from cardcore_bots.search.networks.workspace import Workspace, draw_move, uniform

TRIED = 4
# A move is tried if noise of `_NOISE` temperatures brings it within `_REACH` of the best.
_NOISE, _REACH = 1.5, 3.0
# The share of the moves that are made at random, so that odd contracts and leads are met too.
_STRAY = 0.02


class TriedDecision(Record):
    """Records one decision, and how each of the moves that were tried turned out."""

    network: int
    size: int
    situation: Annotated[Floats, SITUATION]
    moves: Annotated[Floats, TRIED, MOVE]
    margins: Annotated[Floats, TRIED]


class Practice(NamedTuple):
    """Describes how self-play starts its deals, and how much it explores."""

    starts: Records
    """The states after the phases that the kernel does not play. Empty if it plays them all."""
    temperature: float


@inlined
def _deal_again(rules: RulesRecord, state: StateRecord, rng: Rng, cards: Ints) -> None:
    """Shuffle the hands of all but the declarer, so that a few starts make many deals."""
    size, seats = 0, kernel.everybody(rules) & ~state.sitting_out
    seats &= ~(1 << state.declarer) if state.declarer >= 0 else -1
    for seat in range(rules.players):
        while seats >> seat & 1 and state.hand[seat]:
            other = below(rng, size + 1)
            cards[size] = cards[other]
            cards[other] = kernel.lowest(state.hand[seat])
            kernel.take(state, seat, cards[other])
            size += 1
    for place in range(size):
        kernel.give(state, kernel.nth(seats, place % kernel.count(seats)), cards[place])


@inlined
def _choose_moves(work: Workspace, found: int, temperature: float, rng: Rng, tried: Ints) -> int:
    """Fill `tried` with the best moves after adding noise, and return their count."""
    values, size, first = work.values, 0, 0.0
    for place in range(found):
        noise = -math.log(1e-9 - math.log(uniform(rng) + 1e-12))
        values[place] += _NOISE * temperature * noise
        if work.stand_ins[place] != place:
            values[place] = -math.inf
    # Now and then a move that seems bad is tried too, or else a mistaken rating would stay.
    reach = math.inf if below(rng, 16) == 0 else _REACH * temperature
    while size < TRIED:
        best = 0
        for place in range(found):
            best = place if values[place] > values[best] else best
        first = first if size else values[best]
        if values[best] == -math.inf or values[best] < first - reach:
            break
        tried[size], values[best] = work.moves[best], -math.inf
        size += 1
    return size


@inlined
def _record(
    valuer: Valuer, state: StateRecord, work: Workspace, spare: Workspace, decision: TriedDecision
) -> None:
    """Play out the moves in `work.stand_ins`, and record them with the features in `work`."""
    inputs, decision.network = work.general.inputs, network_for(state)
    for column in range(SITUATION):
        decision.situation[column] = inputs[column]
    for row in range(decision.size):
        describe_move(valuer, state, work.insight, work.stand_ins[row], inputs)
        for column in range(MOVE):
            decision.moves[row, column] = inputs[SITUATION + column]
        kernel.copy(state, spare.trial)
        kernel.apply(valuer.rules, spare.trial, work.stand_ins[row])
        play_out(valuer, spare.trial, spare)
        decision.margins[row] = kernel.margin(valuer.rules, spare.trial, state.actor)


@compiled
def practise(
    valuer: Valuer, practice: Practice, rng: Rng, work: Workspace, spare: Workspace,
    decisions: Records,
) -> int:  # fmt: skip
    """Play deals until `decisions` is full, and return the number of decisions."""
    rules, state, rows, heat = valuer.rules, work.sample, 0, practice.temperature
    # A game with nothing to decide must not keep this loop going for ever.
    for _ in range(4 * len(decisions)):
        if len(practice.starts):
            kernel.copy(practice.starts[below(rng, len(practice.starts))], state)
            _deal_again(rules, state, rng, work.moves)
        else:
            kernel.new_deal(rules, state, 0, below(rng, rules.deals * 64), rng)
        while state.tricks_left:
            found = value_moves(
                valuer, state, state.hand[state.actor], state.twice[state.actor], work
            )
            for place in range(found):
                spare.moves[place], spare.values[place] = work.moves[place], work.values[place]
            move = draw_move(spare, found, heat / 2, rng)
            if uniform(rng) < _STRAY / (1 if found <= TRIED else 2):
                move = work.moves[below(rng, found)]
            size = _choose_moves(work, found, heat, rng, spare.stand_ins) if found > 1 else 1
            if size > 1:
                for row in range(size):
                    work.stand_ins[row] = spare.stand_ins[row]
                decisions[rows].size = size
                _record(valuer, state, work, spare, decisions[rows])
                rows += 1
                if rows == len(decisions):
                    return rows
            kernel.apply(rules, state, move)
    return rows
