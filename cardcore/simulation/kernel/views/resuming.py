"""Rebuilds the kernel's state for a view, by replaying the moves that its seat has seen."""

from typing import NamedTuple

from cardcore.simulation.kernel import layout
from cardcore.simulation.kernel.deal.bids import enter_bid
from cardcore.simulation.kernel.deal.cards import give, set_trump, take_out
from cardcore.simulation.kernel.deal.turns import apply, next_step
from cardcore.simulation.kernel.jit import Ints, compiled, copy, inlined
from cardcore.simulation.kernel.layout import BITS, NO_CARD, RulesRecord, StateRecord
from cardcore.simulation.kernel.views.hidden import empty_hands

_NOT_YET = -2


class Script(NamedTuple):
    """Holds what a seat has seen of a deal."""

    seat: int
    is_passing: bool
    """Whether the pass is still going on."""
    bids: Ints
    """Each seat's bid, or a negative number if it has not been seen."""
    said: Ints
    """The other moves that the seat has seen, in order, including its picks for an
    unfinished pass.
    """
    held: Ints
    """The cards that are known to be in hands, each as its seat times `BITS` plus its bit."""


@compiled
def settle(rules: RulesRecord, state: StateRecord, trump: int, aside: Ints, bids: Ints) -> None:
    """Record the effects of the phases that the kernel does not play."""
    set_trump(rules, state, trump)
    for card in aside:
        take_out(state, card)
    for seat in range(len(bids)):
        if bids[seat] >= 0:
            enter_bid(rules, state, seat, bids[seat])


@inlined
def _unsaid(state: StateRecord, script: Script) -> int:
    """Return the next move if it is a bid or is hidden, and otherwise `_NOT_YET`."""
    if state.question == layout.BID and script.bids[state.actor] >= 0:
        return int(script.bids[state.actor])
    is_hidden = state.question == layout.PASS and not script.is_passing
    is_hidden |= state.question == layout.DISCARD and state.actor != script.seat
    return NO_CARD if is_hidden else _NOT_YET


@compiled
def resume(
    rules: RulesRecord, start: StateRecord, script: Script, moves: Ints, now: StateRecord
) -> int:
    """Advance `start` to its first question, and set `now` to the state after all the moves.

    Write those moves to `moves`, and return their count.
    """
    next_step(rules, start)
    copy(start, now)
    made = said = 0
    while now.question != layout.OVER:
        move = _unsaid(now, script)
        if move == _NOT_YET:
            if said == len(script.said):
                break
            move, said = script.said[said], said + 1
        apply(rules, now, move)
        moves[made], made = move, made + 1
    empty_hands(now)
    for card in script.held:
        give(now, card // BITS, card % BITS)
    return made
