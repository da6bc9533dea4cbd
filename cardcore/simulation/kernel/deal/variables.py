"""Works out the variables of a formula, for one seat."""

from cardcore.model.tables import VARIABLES
from cardcore.simulation.kernel import layout
from cardcore.simulation.kernel.bits import count, lowest
from cardcore.simulation.kernel.deal.bids import first_bidder
from cardcore.simulation.kernel.deal.cards import cards_at
from cardcore.simulation.kernel.deal.honours import honours_of
from cardcore.simulation.kernel.deal.seats import everybody, next_seat, team_of
from cardcore.simulation.kernel.deal.table_scores import card_score, table_score
from cardcore.simulation.kernel.jit import compiled, inlined, linked
from cardcore.simulation.kernel.layout import RulesRecord, StateRecord

(
    _BID, _TRICKS, _OFF, _CARDS, _PLAYERS, _ROUND, _DEALER, _PARTNERS, _SITS_OUT,
    _POINTS, _THEIR_POINTS, _MOST_POINTS, _THEIR_TRICKS, _MATADORS,
    _TOTAL_BID, _HIGHEST_BID, _EXACT_COUNT, _LAST_BIDDER, _TOTAL, _BEHIND,
    _DECLARER, _BIDDER, _DEFENDING, _CONTRACT, _VALUE, _STAKE, MADE, _ALONE,
    _DECLARER_TRICKS, _KITTY_LEFT, _TABLE_SCORE, _CARD_SCORE,
    _HONOURS, _THEIR_HONOURS, _CARRIED, _TRICKS_PLAYED, _GIVEN,
) = range(len(VARIABLES) + 1)  # fmt: skip
LARGEST = 10**9


@inlined
def tricks_of(state: StateRecord, seats: int) -> int:
    total = 0
    while seats:
        total += state.tricks[lowest(seats)]
        seats &= seats - 1
    return total


@inlined
def bids_of(rules: RulesRecord, state: StateRecord, seats: int) -> int:
    """Return the sum of these seats' bids.

    Without bids, the declarer's contract counts as a bid.
    """
    if rules.first_bidder < 0:
        return state.level if state.declarer >= 0 and seats >> state.declarer & 1 else 0
    total = 0
    while seats:
        total += max(state.bid[lowest(seats)], 0)
        seats &= seats - 1
    return total


@inlined
def _gets_kitty(rules: RulesRecord, state: StateRecord, seats: int) -> bool:
    if rules.kitty_for == layout.FOR_LAST_TRICK:
        return bool(seats >> state.winner & 1 and not state.unwon)
    if rules.kitty_for == layout.FOR_NOBODY or state.declarer < 0:
        return False
    if rules.kitty_for == layout.FOR_DECLARER:
        return bool(seats >> state.declarer & 1)
    return bool(seats >> lowest(~team_of(rules, state, state.declarer)) & 1)


@compiled
def points_of(rules: RulesRecord, state: StateRecord, seats: int) -> int:
    """Return these seats' card points. Points for the last trick and the kitty count at the end."""
    total = 0
    if state.tricks_done and not state.tricks_left:
        total += rules.last_trick * (seats >> state.winner & 1) * (not state.unwon)
        size = rules.kitty_size * _gets_kitty(rules, state, seats)
        for place in range(state.kitty_at, state.kitty_at + size):
            total += rules.points_under[state.trump, state.cards[place]]
    while seats:
        total += state.points[lowest(seats)]
        seats &= seats - 1
    return total


@inlined
def _matadors(rules: RulesRecord, state: StateRecord) -> int:
    if state.declarer < 0:
        return 0
    own = state.hand[state.declarer] | state.played_by[state.declarer]
    own |= cards_at(state, state.kitty_at, rules.kitty_size)
    trumps, longest = state.trumps, 0
    while trumps:
        card = lowest(trumps)
        trumps &= trumps - 1
        run = rules.beaters[state.trump, card, 0] & state.trumps | 1 << card
        if run & own == run or not run & own:
            longest = max(longest, count(run))
    return longest


@inlined
def _last_bidder(rules: RulesRecord, state: StateRecord) -> int:
    last, seat = layout.NOBODY, first_bidder(rules, state)
    for _ in range(rules.players):
        last = seat if state.bid[seat] >= 0 else last
        seat = next_seat(rules, seat)
    return last


@inlined
def _over_sides(rules: RulesRecord, state: StateRecord, variable: int, own: int) -> int:
    """Return the value of a variable that compares all the sides."""
    left, found, bidders = everybody(rules), int(variable == _MOST_POINTS), 0
    for seat in range(rules.players):
        has_bid = state.bid[seat] >= 0 if rules.first_bidder >= 0 else seat == state.declarer
        bidders |= has_bid << seat
    while left:
        team = team_of(rules, state, lowest(left))
        left &= ~team
        if variable == _HIGHEST_BID:
            found = max(found, bids_of(rules, state, team))
        elif variable == _EXACT_COUNT:
            found += team & bidders != 0 and bids_of(rules, state, team) == tricks_of(state, team)
        elif team != own:
            found &= points_of(rules, state, own) > points_of(rules, state, team)
    return found


@inlined
def _behind(rules: RulesRecord, state: StateRecord, seat: int) -> int:
    most = 0
    for other in range(rules.players):
        most = max(most, rules.sign * (state.totals[other] - state.totals[seat]))
    return min(most, LARGEST)


@inlined
def _of_contract(
    rules: RulesRecord, state: StateRecord, variable: int, seat: int, team: int
) -> int:
    declarer = state.declarer
    if variable == _DECLARER:
        return int(declarer >= 0 and team >> declarer & 1 == 1)
    if variable == _DEFENDING:
        return int(declarer >= 0 and team >> declarer & 1 == 0)
    if variable == _BIDDER:
        return int(seat == declarer)
    if variable == _CONTRACT:
        return state.level
    if variable == _VALUE:
        return state.value
    if variable == _STAKE:
        return state.stake
    if variable == _ALONE:
        return int(state.sitting_out != 0)
    if variable == _DECLARER_TRICKS:
        return tricks_of(state, team_of(rules, state, declarer)) if declarer >= 0 else 0
    return int(state.kitty_left)


@inlined
def _of_own_side(rules: RulesRecord, state: StateRecord, variable: int, team: int) -> int:
    if variable == _BID:
        return bids_of(rules, state, team)
    if variable == _TRICKS:
        return tricks_of(state, team)
    if variable == _OFF:
        return abs(bids_of(rules, state, team) - tricks_of(state, team))
    if variable == _CARDS:
        return rules.hand_size
    if variable == _PLAYERS:
        return rules.players
    if variable == _ROUND:
        return state.number + 1
    if variable == _DEALER:
        return team >> state.dealer & 1
    if variable == _PARTNERS:
        return count(team) - 1
    if variable == _SITS_OUT:
        return int(team & ~state.sitting_out == 0)
    return points_of(rules, state, team)


@linked
def value_of(rules: RulesRecord, state: StateRecord, variable: int, seat: int) -> int:
    """Return a variable other than `made`, by its index in `VARIABLES` followed by `given`."""
    team = team_of(rules, state, seat)
    if variable <= _POINTS:
        return _of_own_side(rules, state, variable, team)
    if variable >= _GIVEN:
        return int(state.given[variable - _GIVEN])
    if _DECLARER <= variable <= _KITTY_LEFT:
        return _of_contract(rules, state, variable, seat, team)
    if variable == _THEIR_POINTS:
        return points_of(rules, state, everybody(rules) ^ team)
    if variable == _THEIR_TRICKS:
        return tricks_of(state, everybody(rules) ^ team)
    if variable == _MATADORS:
        return _matadors(rules, state)
    if variable == _TOTAL_BID:
        return bids_of(rules, state, everybody(rules))
    if variable == _LAST_BIDDER:
        last = _last_bidder(rules, state)
        return int(last >= 0 and team >> last & 1 != 0)
    if variable == _TOTAL:
        return int(max(min(state.totals[seat], LARGEST), -LARGEST))
    if variable == _BEHIND:
        return _behind(rules, state, seat)
    if variable == _TABLE_SCORE:
        return table_score(rules, state, rules.side[seat])
    if variable == _CARD_SCORE:
        return card_score(rules, state, rules.side[seat])
    if variable >= _CARRIED:
        return state.carried if variable == _CARRIED else state.tricks_done
    if variable >= _HONOURS:
        return honours_of(rules, state, team if variable == _HONOURS else everybody(rules) ^ team)
    return _over_sides(rules, state, variable, team)
