"""The learned policy, which rates each legal move from the viewpoint of one hand."""

from typing import NamedTuple

from cardcore.simulation.kernel import primitives as kernel
from cardcore.simulation.kernel.primitives import (
    Floats,
    Ints,
    Records,
    RulesRecord,
    StateRecord,
    inlined,
    linked,
)
from cardcore_bots.search.networks.basic import features, slots
from cardcore_bots.search.networks.basic.points_features import describe_points
from cardcore_bots.search.networks.network import read_situation, score_move
from cardcore_bots.search.networks.workspace import Workspace

# One network bids, and the others play: to a bid, for tricks, and for the points on the cards.
# Partnership games with a nil have two of their own, and games for points one that passes.
BIDDING, CONTRACT, TRICKS, POINTS, NIL_BIDDING, NIL_PLAY, PASSING, NETWORKS = range(8)


class Scorer(NamedTuple):
    """Holds all that is needed to score the moves of one kind of deal."""

    rules: RulesRecord
    targets: Records
    networks: Records


@inlined
def network_for(rules: RulesRecord, state: StateRecord, work: Workspace) -> int:
    if work.to_pass:
        return PASSING
    if rules.has_nil and rules.sides < rules.players:
        return NIL_BIDDING if state.bids_left else NIL_PLAY
    if state.bids_left:
        return BIDDING
    if rules.scores_cards:
        return POINTS
    return CONTRACT if rules.score_rows > 1 and rules.sides == rules.players else TRICKS


@inlined
def describe_move(
    policy: Scorer, state: StateRecord, hand: int, twice: int, move: int, inputs: Floats
) -> None:
    if state.bids_left:
        features.describe_bid(policy.rules, state, policy.targets, move, inputs)
    else:
        features.describe_card(policy.rules, state, policy.targets, hand, twice, move, inputs)


@inlined
def _list_cards(hand: int, moves: Ints) -> int:
    found = kernel.count(hand)
    for place in range(found):
        moves[place] = kernel.lowest(hand)
        hand &= hand - 1
    return found


@inlined
def _describe(policy: Scorer, state: StateRecord, hand: int, twice: int, work: Workspace) -> None:
    rules, inputs = policy.rules, work.activations.inputs
    if state.bids_left:
        features.describe_auction(rules, state, hand, twice, inputs)
    elif not rules.scores_cards:
        features.describe_play(rules, state, policy.targets, hand, twice, inputs)
    else:
        describe_points(rules, state, hand, twice, inputs)
        if work.to_pass:
            x, step = slots.of_points(inputs), work.pass_step % rules.players
            x.to_pass = min(work.to_pass, 4) - 2
            x.passes_to_next, x.passes_to_previous = step == 1, step == rules.players - 1


@linked
def score_moves(policy: Scorer, state: StateRecord, hand: int, twice: int, work: Workspace) -> int:
    """Fill in the legal moves and their logits, and return their count."""
    rules, inputs = policy.rules, work.activations.inputs
    if work.to_pass:
        found = _list_cards(hand, work.moves)
    else:
        found = kernel.legal_moves(rules, state, hand, work.moves)
    work.values[0] = 0
    if found > 1:
        _describe(policy, state, hand, twice, work)
        network = policy.networks[network_for(rules, state, work)]
        read_situation(network, work.activations)
        for place in range(found):
            describe_move(policy, state, hand, twice, work.moves[place], inputs)
            work.values[place] = score_move(network, work.activations)
    return found
