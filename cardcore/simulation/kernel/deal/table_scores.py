"""Scores the table's fixed sides, by their bids and tricks or by their card points."""

from cardcore.simulation.kernel.jit import inlined, linked
from cardcore.simulation.kernel.layout import RulesRecord, StateRecord


@inlined
def helps_bid(rules: RulesRecord, state: StateRecord, seat: int) -> bool:
    """Whether a seat's tricks help to make its side's contract."""
    return bool(rules.nil_tricks_count or state.bid[seat] != 0)


@inlined
def keeps_nil(state: StateRecord, seat: int) -> bool:
    """Whether a seat has bid nil, and has taken no trick so far."""
    return bool((state.nil_bidders & ~state.takers) >> seat & 1)


@inlined
def scored_tricks(state: StateRecord, side: int) -> int:
    """Return the tricks that count in a side's score. All count once it has made its contract."""
    return int(state.won[side] + state.nil_tricks[side] * (state.won[side] >= state.contract[side]))


@inlined
def bags(state: StateRecord, side: int) -> int:
    return int(max(scored_tricks(state, side) - state.contract[side], 0))


@inlined
def is_exact(state: StateRecord, side: int) -> bool:
    """Whether a side has taken as many tricks as it bid, whoever took them."""
    return bool(state.won[side] + state.nil_tricks[side] == state.contract[side])


@inlined
def _sat_the_bids_out(rules: RulesRecord, state: StateRecord, side: int) -> bool:
    """Return whether a whole side sat out while others bid, which is not a bid of zero."""
    others_bid, is_out = False, True
    for seat in range(rules.players):
        others_bid |= state.bid[seat] >= 0
        if rules.side[seat] == side:
            is_out &= state.bid[seat] < 0 and state.sitting_out >> seat & 1 != 0
    return others_bid and is_out


@linked
def table_score(rules: RulesRecord, state: StateRecord, side: int) -> int:
    if state.sitting_out and _sat_the_bids_out(rules, state, side):
        return 0
    points = rules.scores[state.contract[side], scored_tricks(state, side)]
    for seat in range(rules.players if state.nil_bidders else 0):
        if rules.side[seat] == side and state.nil_bidders >> seat & 1:
            points += rules.nil_made if keeps_nil(state, seat) else rules.nil_failed
    return int(points)


@linked
def card_score(rules: RulesRecord, state: StateRecord, side: int) -> int:
    total, most = state.lost_penalties, 0
    for other in range(rules.sides):
        total += state.penalties[other]
        most = max(most, state.penalties[other])
    factor = rules.sweep_own if state.penalties[side] else rules.sweep_others
    return int(state.card_points[side] + (factor * total if most == total else 0))
