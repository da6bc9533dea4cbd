"""Bids of tricks, which each seat makes once."""

from cardcore.simulation.kernel.deal.seats import (
    ask,
    declarer_or_eldest,
    next_seat,
)
from cardcore.simulation.kernel.jit import inlined
from cardcore.simulation.kernel.layout import BID, RulesRecord, StateRecord


@inlined
def highest_bid(rules: RulesRecord, state: StateRecord) -> int:
    spare = rules.hand_size - state.contract[rules.side[state.actor]] * rules.cap_sides
    return int(max(min(state.max_bid, spare), state.min_bid))


@inlined
def barred_bid(rules: RulesRecord, state: StateRecord) -> int:
    """Return the bid that the hook bars, or a negative number if it bars none."""
    even = rules.hand_size - state.bid_total
    hooked = state.hook and state.bids_left == 1
    return even if hooked and state.min_bid <= even <= state.max_bid else -1


@inlined
def legal_bids(rules: RulesRecord, state: StateRecord) -> int:
    """Return a bit for each legal bid."""
    legal = (2 << highest_bid(rules, state)) - (1 << state.min_bid)
    barred = barred_bid(rules, state)
    return legal if barred < 0 else legal & ~(1 << barred)


@inlined
def first_bidder(rules: RulesRecord, state: StateRecord) -> int:
    """Return the seat that bids first, or the eldest hand in a deal without bids."""
    if rules.declarer_bids_first:
        return declarer_or_eldest(rules, state)
    return (state.dealer + abs(rules.first_bidder)) % rules.players


@inlined
def highest_bidder(rules: RulesRecord, state: StateRecord) -> int:
    """Return the earliest seat with the highest bid, or the declarer if there was only an
    auction.
    """
    best = seat = first_bidder(rules, state)
    most, has_bids = -1, False
    for _ in range(rules.players):
        has_bids |= state.bid[seat] >= 0
        if not state.sitting_out >> seat & 1 and max(state.bid[seat], 0) > most:
            best, most = seat, max(state.bid[seat], 0)
        seat = next_seat(rules, seat)
    return best if has_bids or not rules.contracts else declarer_or_eldest(rules, state)


@inlined
def enter_bid(rules: RulesRecord, state: StateRecord, seat: int, tricks: int) -> None:
    state.bid[seat] = tricks
    state.contract[rules.side[seat]] += tricks
    state.bid_total += tricks
    state.nil_bidders |= (rules.has_nil & (tricks == 0)) << seat


@inlined
def _ask_for_bid(rules: RulesRecord, state: StateRecord, seat: int) -> bool:
    """Ask the first seat from this one on that plays, and has not bid in advance."""
    while state.sitting_out >> seat & 1 or state.bid[seat] >= 0:
        seat = next_seat(rules, seat)
    return ask(state, seat, BID)


@inlined
def start_bids(rules: RulesRecord, state: StateRecord) -> bool:
    for seat in range(rules.players):
        state.bids_left += not state.sitting_out >> seat & 1 and state.bid[seat] < 0
    state.first_bidder = first = first_bidder(rules, state)
    first = state.opener if rules.sealed and state.opener >= 0 else first
    return state.bids_left > 0 and _ask_for_bid(rules, state, first)


@inlined
def bid(rules: RulesRecord, state: StateRecord, tricks: int) -> bool:
    if rules.sealed:
        state.sealed_bid[state.actor] = tricks
    else:
        enter_bid(rules, state, state.actor, tricks)
    state.bids_left -= 1
    if state.bids_left:
        return _ask_for_bid(rules, state, next_seat(rules, state.actor))
    for seat in range(rules.players * rules.sealed):
        if not state.sitting_out >> seat & 1 and state.bid[seat] < 0:
            enter_bid(rules, state, seat, state.sealed_bid[seat])
    state.visible = -1
    return False
