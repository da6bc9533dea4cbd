"""Shortlists the best moves by the small network, and rates them with the large network."""

from typing import Annotated

from cardcore.simulation.kernel import primitives as kernel
from cardcore.simulation.kernel.primitives import (
    Floats,
    Ints,
    Record,
    Records,
    RulesRecord,
    StateRecord,
    compiled,
    inlined,
    linked,
)
from cardcore_bots.search.networks import network
from cardcore_bots.search.networks.basic import large_features, large_network, slots
from cardcore_bots.search.networks.basic.features import still_out
from cardcore_bots.search.networks.basic.large_network import LargeActivations
from cardcore_bots.search.networks.basic.scorer import (
    NIL_PLAY,
    Scorer,
    describe_move,
    network_for,
    score_moves,
)
from cardcore_bots.search.networks.inputs import clear
from cardcore_bots.search.networks.workspace import Workspace

LONGEST = 6
# The training temperatures, which convert a small network's logits to units of a deal's scale. Bids
# matter more than plays, so their policy is softer for the same cost.
PLAY_TEMPERATURE, BID_TEMPERATURE = 0.012, 0.024
FURTHEST_BEHIND = 14.0
# The least rated gain, in the same units, for overtaking a partner's trick. A long search showed
# that such moves lose on average when rated lower, because the rating is then only noise.
_TO_OVERTAKE = 0.1


class Shortlist(Record):
    """Lists the best moves of one decision by the small network, with the large one's inputs."""

    size: int
    network: int
    moves: Annotated[Ints, LONGEST]
    values: Annotated[Floats, LONGEST]
    """The moves' values, in units of the deal's scale. Only their differences are meaningful."""
    situation: Annotated[Floats, large_network.SITUATION]
    inputs: Annotated[Floats, LONGEST, large_network.MOVE]


class Rating(Record):
    """Provides scratch memory for `rate`, and holds its results."""

    work: Workspace
    """The workspace, which holds every legal move and its logit."""
    found: int
    shortlist: Shortlist
    activations: LargeActivations


@inlined
def _wants_every_trick(rules: RulesRecord, state: StateRecord) -> bool:
    side = rules.side[state.actor]
    contract, won = state.contract[side], state.won[side]
    wants = not (rules.scores_cards or rules.per_bag or state.nil_bidders)
    for tricks in range(won, won + state.tricks_left):
        wants &= (
            rules.sign * (rules.scores[contract, tricks + 1] - rules.scores[contract, tricks]) >= 0
        )
    return bool(wants and rules.score_rows == 1)


@linked
def _find_stand_ins(
    rules: RulesRecord, state: StateRecord, hand: int, twice: int, rating: Rating
) -> None:
    """Find each card's stand-in: a lower card of the suit that is certainly as good.

    A lower card stands in if no card of another hand ranks between the two. It also does for the
    last seat to play, if both cards would win or both lose, and tricks never hurt.
    """
    moves, stand_ins = rating.work.moves, rating.work.stand_ins
    plain = 0 if state.bids_left or rating.work.to_pass else ~(rules.wild | rules.called)
    is_settled = state.place == rules.players - 1 and _wants_every_trick(rules, state)
    out = 0 if is_settled else still_out(state, hand, twice)
    for place in range(rating.found):
        stand_ins[place] = place
        low, high = kernel.split(moves[max(place - 1, 0)])[0], kernel.split(moves[place])[0]
        if (
            place
            and plain >> low & plain >> high & 1
            and rules.kind[low] == rules.kind[high]
            and rules.points[low] == rules.points[high]
            and not out & (2 << high) - (1 << low)
            and kernel.takes_lead(state, low) == kernel.takes_lead(state, high)
        ):
            stand_ins[place] = stand_ins[place - 1]


@linked
def draw_up(policy: Scorer, state: StateRecord, hand: int, twice: int, rating: Rating) -> None:
    """Fill in the shortlist, with the values of the small network."""
    rules, work, shortlist = policy.rules, rating.work, rating.shortlist
    rating.found = found = score_moves(policy, state, hand, twice, work)
    _find_stand_ins(rules, state, hand, twice, rating)
    logits, stand_ins, inputs = work.values, work.stand_ins, work.activations.inputs
    for place in range(found):
        logits[stand_ins[place]] = max(logits[stand_ins[place]], logits[place])
    shortlist.size, shortlist.network, listed = 0, network_for(rules, state, work), 0
    while shortlist.size < LONGEST:
        best = -1
        for place in range(found):
            is_free = stand_ins[place] == place
            for row in range(shortlist.size):
                is_free &= shortlist.moves[row] != work.moves[place]
            if is_free and (best < 0 or logits[place] > logits[best]):
                best = place
        if best < 0 or (listed and logits[best] < shortlist.values[0] - FURTHEST_BEHIND):
            break
        shortlist.moves[listed], shortlist.values[listed] = work.moves[best], logits[best]
        shortlist.size = listed = listed + 1
    first = shortlist.values[0]
    for row in range(listed):
        below, own = shortlist.values[row] - first, shortlist.inputs[row]
        shortlist.values[row] = below * (BID_TEMPERATURE if state.bids_left else PLAY_TEMPERATURE)
        if listed > 1:
            describe_move(policy, state, hand, twice, shortlist.moves[row], inputs)
            for column in range(network.MOVE):
                own[column] = inputs[network.SITUATION + column]
            clear(own, network.MOVE, len(own))
            detail = slots.of_detail(own)
            detail.below_best, detail.chance = below / 4, 2 / (1 - below)
            if not state.bids_left:
                large_features.describe_detail(rules, state, hand, shortlist.moves[row], own)
    if listed > 1:
        for column in range(network.SITUATION):
            shortlist.situation[column] = inputs[column]
        large_features.describe_table(
            rules, state, policy.targets, hand, twice, shortlist.situation
        )


@inlined
def _partner_has_the_trick(rules: RulesRecord, state: StateRecord) -> bool:
    """Whether a partner is all but sure of a trick that the side needs, with no nil at stake."""
    seat, side = state.actor, rules.side[state.actor]
    if not state.place or rules.side[state.winner] != side or state.bid[state.winner] == 0:
        return False
    if state.nil_bidders & ~state.takers or state.won[side] >= state.contract[side]:
        return False
    led, later = rules.suit_cards[state.led], seat
    threats = state.beaters & still_out(state, state.hand[seat], state.twice[seat])
    for _ in range(rules.players - 1 - state.place):
        later = kernel.next_seat(rules, later)
        lacked = state.not_followed[later]
        if rules.side[later] != side and threats & (~lacked if lacked & led else led):
            return False
    return True


@compiled
def rate(policy: Scorer, large: Records, state: StateRecord, rating: Rating) -> int:
    """Fill in the shortlist with the large network's values, and return the best move."""
    shortlist, best = rating.shortlist, 0
    draw_up(policy, state, state.hand[state.actor], state.twice[state.actor], rating)
    if shortlist.size > 1:
        weights, work = large[shortlist.network], rating.activations
        large_network.read_situation(weights, shortlist.situation, work)
        spares = shortlist.network == NIL_PLAY and _partner_has_the_trick(policy.rules, state)
        for row in range(shortlist.size):
            shortlist.values[row] += large_network.correction(weights, shortlist.inputs[row], work)
            if spares and kernel.takes_lead(state, shortlist.moves[row]):
                shortlist.values[row] -= _TO_OVERTAKE
            best = row if shortlist.values[row] > shortlist.values[best] else best
    return int(shortlist.moves[best])


@compiled
def choose_in_each(
    policy: Scorer, large: Records, states: Records, rows: Ints, rating: Rating, moves: Ints
) -> None:
    for row in rows:
        moves[row] = rate(policy, large, states[row], rating)
