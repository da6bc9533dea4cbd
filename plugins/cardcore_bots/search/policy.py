"""The learned policy: how good each legal move looks to a player who sees one hand."""

import math

from cardcore.kernel import layout as at
from cardcore.kernel.bits import Floats, Ints, compiled, inlined
from cardcore.kernel.referee import apply, legal_moves
from cardcore_bots.search.features import (
    describe_auction,
    describe_bid,
    describe_card,
    describe_play,
)
from cardcore_bots.search.network import SIZE, WORK, judge, take_in

# One network bids, and the others play: to a bid, for tricks, and for the points on the cards.
BIDDING, CONTRACT, TRICKS, POINTS, NETWORKS = range(5)
# The work array ends with the merits of the moves.
MERITS = WORK
WORK_SIZE = MERITS + at.MOST_MOVES


@inlined
def network_for(r: Ints, s: Ints) -> int:
    if s[at.WAITING]:
        return BIDDING
    if r[at.BY_CARDS]:
        return POINTS
    return CONTRACT if r[at.ROWS] > 1 and r[at.SIDES] == r[at.PLAYERS] else TRICKS


@inlined
def describe_situation(r: Ints, s: Ints, aims: Floats, hand: int, twice: int, x: Floats) -> None:
    if s[at.WAITING]:
        describe_auction(r, s, hand, twice, x)
    else:
        describe_play(r, s, aims, hand, twice, x)


@inlined
def describe_move(
    r: Ints, s: Ints, aims: Floats, hand: int, twice: int, move: int, x: Floats
) -> None:
    if s[at.WAITING]:
        describe_bid(r, s, aims, move, x)
    else:
        describe_card(r, s, aims, hand, twice, move, x)


@compiled
def weigh(
    r: Ints, s: Ints, aims: Floats, weights: Floats, hand: int, twice: int, moves: Ints, x: Floats
) -> int:
    """Fill in the legal moves and their merits, and give their number."""
    found = legal_moves(r, s, hand, moves)
    x[MERITS] = 0
    if found > 1:
        offset = network_for(r, s) * SIZE
        describe_situation(r, s, aims, hand, twice, x)
        take_in(x, weights, offset)
        for place in range(found):
            describe_move(r, s, aims, hand, twice, moves[place], x)
            x[MERITS + place] = judge(x, weights, offset)
    return found


@inlined
def best_of(x: Floats, found: int) -> int:
    best = 0
    for place in range(1, found):
        if x[MERITS + place] > x[MERITS + best]:
            best = place
    return best


@compiled
def to_odds(x: Floats, found: int, temperature: float) -> None:
    """Turn the merits into the probabilities of the moves."""
    most, total = x[MERITS + best_of(x, found)], 0.0
    for place in range(MERITS, MERITS + found):
        x[place] = math.exp((x[place] - most) / temperature)
        total += x[place]
    for place in range(MERITS, MERITS + found):
        x[place] /= total


@compiled
def play_out(r: Ints, s: Ints, aims: Floats, weights: Floats, moves: Ints, x: Floats) -> None:
    while s[at.LEFT]:
        seat = s[at.ACTOR]
        found = weigh(r, s, aims, weights, s[at.HAND + seat], s[at.TWICE + seat], moves, x)
        apply(r, s, moves[best_of(x, found)])
