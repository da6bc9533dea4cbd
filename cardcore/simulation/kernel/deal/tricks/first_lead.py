"""Begins the play."""

from cardcore.simulation.kernel import layout
from cardcore.simulation.kernel.bits import count
from cardcore.simulation.kernel.deal.bids import first_bidder, highest_bidder
from cardcore.simulation.kernel.deal.cards import (
    stock_size,
)
from cardcore.simulation.kernel.deal.seats import (
    declarer_or_eldest,
    first_playing,
    next_seat,
)
from cardcore.simulation.kernel.jit import compiled, inlined
from cardcore.simulation.kernel.layout import (
    RulesRecord,
    StateRecord,
)


@inlined
def first_leader(rules: RulesRecord, state: StateRecord) -> int:
    """The seat whose turn it is to lead the first trick, even if it sits out."""
    rule = rules.first_lead
    if state.first_leader >= 0:
        return state.first_leader
    if rule == layout.DEALER:
        return state.dealer
    if rule == layout.FIRST_BIDDER:
        return first_bidder(rules, state)
    if rule == layout.HIGHEST_BIDDER:
        return highest_bidder(rules, state)
    if rule == layout.DECLARER:
        return declarer_or_eldest(rules, state)
    if rule == layout.AFTER_DECLARER and state.declarer >= 0:
        return next_seat(rules, state.declarer)
    for seat in range(rules.players * (rule == layout.HOLDER)):
        if state.hand[seat] & rules.opening:
            return seat
    return next_seat(rules, state.dealer)


@compiled
def start_play(rules: RulesRecord, state: StateRecord) -> None:
    """Give the turn to whoever leads the first trick, or end a deal in which all sit out."""
    state.playing = rules.players - count(state.sitting_out)
    if not state.playing:
        state.question, state.tricks_left = layout.OVER, 0
        return
    drawn = stock_size(rules, state) // state.playing if rules.first_to_draw >= 0 else 0
    state.question, state.tricks_left = layout.PLAY, rules.hand_size + drawn
    state.actor = state.leader = first_playing(rules, state, first_leader(rules, state))
