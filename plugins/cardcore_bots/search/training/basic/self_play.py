"""Generates training examples by playing out each shortlisted move in the true deal.

A network never sees another hand, so it learns an average over the deals that fit its view.
"""

from typing import Annotated, NamedTuple

import numpy as np

from cardcore.simulation.kernel import KernelRules
from cardcore.simulation.kernel import primitives as kernel
from cardcore.simulation.kernel.primitives import Floats, Ints, Records, Rng, below
from cardcore_bots.search.lookahead.exchange import Pass, hand_over, pick, pick_rest
from cardcore_bots.search.networks.basic.pass_ratings import networks_pass
from cardcore_bots.search.networks.basic.ratings import policy_for
from cardcore_bots.search.networks.basic.scorer import Scorer
from cardcore_bots.search.networks.basic.shortlist import LONGEST, Rating, Shortlist, draw_up
from cardcore_bots.search.networks.basic.targets import targets_of
from cardcore_bots.search.networks.playing import play_out
from cardcore_bots.search.networks.weights import BasicWeights
from cardcore_bots.search.networks.workspace import Workspace, draw_move

_MOST_MARGIN = 4
# Bids and passes need the longest rollouts, so only one in this many becomes an example.
_BIDS_TO_ONE, _PASSES_TO_ONE = 4, 2


class Kind(NamedTuple):
    """Describes one kind of deal to train on, and its share of the examples."""

    rules: KernelRules
    share: float


class TrainingExample(kernel.Record):
    """Records one decision, and how each of its listed moves turned out."""

    shortlist: Shortlist
    margins: Annotated[Floats, LONGEST]


@kernel.linked
def _pass(
    policy: Scorer, passing: Pass, rng: Rng, rating: Rating, spare: Workspace, examples: Records
) -> int:
    """Make the pass in `spare.sample`, and return the number of examples generated."""
    rules, state, trial, size = policy.rules, spare.sample, spare.trial, passing.cards.shape[1]
    shortlist, work, rows = rating.shortlist, rating.work, 0
    for seat in range(rules.players):
        pick_rest(policy, state, passing, seat, 0, rng, spare)
    for seat in range(rules.players):
        if below(rng, _PASSES_TO_ONE) or rows + size >= len(examples):
            continue
        # This seat picks again, now that the others' cards are settled.
        for card in passing.cards[seat]:
            kernel.give(state, seat, card)
        state.actor, work.pass_step = seat, passing.step
        for place in range(size):
            work.to_pass = size - place
            draw_up(policy, state, state.hand[seat], state.twice[seat], rating)
            if shortlist.size > 1:
                kernel.copy(shortlist, examples[rows].shortlist)
                for row in range(shortlist.size):
                    kernel.copy(state, trial)
                    pick(trial, passing, seat, place, shortlist.moves[row])
                    pick_rest(policy, trial, passing, seat, place + 1, rng, spare)
                    hand_over(rules, trial, passing)
                    play_out(policy, trial, spare)
                    examples[rows].margins[row] = kernel.margin(rules, trial, seat)
                rows += 1
            pick(state, passing, seat, place, draw_move(work, rating.found, 1.0, rng))
    work.to_pass = 0
    hand_over(rules, state, passing)
    return rows


@kernel.compiled
def _play(
    policy: Scorer, picks: Ints, rng: Rng, rating: Rating, spare: Workspace, examples: Records
) -> int:
    """Play deals until `examples` is full, and return the number of examples."""
    rules, state, trial = policy.rules, spare.sample, spare.trial
    shortlist, rows = rating.shortlist, 0
    # A game with nothing to decide must not keep this loop going for ever.
    for _ in range(4 * len(examples)):
        kernel.new_deal(rules, state, 0, below(rng, 1 << 20), rng)
        while state.tricks_left:
            seat = state.actor
            if state.question == kernel.PASS and picks.shape[1]:
                passing = Pass(state.pass_step, picks)
                rows += _pass(policy, passing, rng, rating, spare, examples[rows:])
                continue
            if state.question != kernel.PLAY and not state.bids_left:
                moves = spare.moves
                found = kernel.legal_moves(rules, state, state.hand[seat], moves)
                kernel.apply(rules, state, moves[below(rng, found)])
                continue
            draw_up(policy, state, state.hand[seat], state.twice[seat], rating)
            if shortlist.size > 1 and not (state.bids_left and below(rng, _BIDS_TO_ONE)):
                kernel.copy(shortlist, examples[rows].shortlist)
                for row in range(shortlist.size):
                    kernel.copy(state, trial)
                    kernel.apply(rules, trial, shortlist.moves[row])
                    play_out(policy, trial, spare)
                    examples[rows].margins[row] = kernel.margin(rules, trial, seat)
                rows += 1
                if rows == len(examples):
                    return rows
            move = draw_move(rating.work, rating.found, 1.0, rng)
            # A nil that is played badly is never bid, and so would never be played better.
            may_be_nil = rules.has_nil and state.bids_left and rating.work.moves[0] == 0
            kernel.apply(rules, state, 0 if may_be_nil and below(rng, 8) == 0 else move)
    return rows


def examples_of(kind: Kind, weights: BasicWeights, size: int, seed: int) -> Records:
    """Return examples from deals of one kind. The margins are in units of its scale."""
    rules = kind.rules
    picks = np.zeros(
        (rules.record.players, rules.record.pass_count * networks_pass(rules)), np.int64
    )
    examples = TrainingExample.zeros(size)
    policy, luck = policy_for(rules, weights), kernel.new_rng(seed)
    examples = examples[: _play(policy, picks, luck, Rating.new(), Workspace.new(), examples)]
    margins = examples["margins"] / targets_of(rules)[1]
    examples["margins"] = np.clip(margins - margins[:, :1], -_MOST_MARGIN, _MOST_MARGIN)
    return examples
