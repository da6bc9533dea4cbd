"""Makes examples to learn from: at a decision, each listed move is played out in the true deal.

As a network never sees another hand, what it learns is an average over the deals that fit its view.
"""

import random
from typing import Annotated, NamedTuple

import numpy as np

from cardcore import Suit
from cardcore.simulation.kernel import KernelRules
from cardcore.simulation.kernel import primitives as kernel
from cardcore.simulation.kernel.primitives import Floats, Ints, Records, Rng, StateRecord, below
from cardcore_bots.search.exchange import Pass, hand_over, pick, pick_rest
from cardcore_bots.search.policy import Scorer, Workspace, play_out, softmax
from cardcore_bots.search.ratings import policy_for
from cardcore_bots.search.shortlist import LONGEST, Rating, Shortlist, draw_up
from cardcore_bots.search.targets import targets_of
from cardcore_bots.search.weights import Weights

_MOST_MARGIN = 4
# Bids and passes take the longest rollouts, so only one in so many is an example.
_BIDS_TO_ONE, _PASSES_TO_ONE = 4, 2


class Kind(NamedTuple):
    """Names one kind of deal to learn from, and says how often."""

    rules: KernelRules
    has_trumps: bool
    cards_passed: int
    share: float


class TrainingExample(kernel.Record):
    """Records one decision, and how each of its listed moves turned out."""

    shortlist: Shortlist
    margins: Annotated[Floats, LONGEST]


class Dealing(NamedTuple):
    """Says how self-play makes its deals."""

    start: StateRecord
    deck: Ints
    turn_up: bool
    passing: Pass


@kernel.inlined
def _draw(work: Workspace, found: int, rng: Rng) -> int:
    softmax(work, found, 1.0)
    luck, place = below(rng, 1 << 30) / (1 << 30), 0
    while place < found - 1 and luck >= work.values[place]:
        luck -= work.values[place]
        place += 1
    return int(work.moves[place])


@kernel.compiled
def _pass(
    policy: Scorer, passing: Pass, rng: Rng, rating: Rating, spare: Workspace, examples: Records
) -> int:
    """Make the pass in `spare.sample`, and give the number of examples that it made."""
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
            pick(state, passing, seat, place, _draw(work, rating.found, rng))
    work.to_pass = 0
    hand_over(rules, state, passing)
    return rows


@kernel.compiled
def _play(
    policy: Scorer, dealing: Dealing, rng: Rng, rating: Rating, spare: Workspace, examples: Records
) -> int:
    """Play deals until `examples` is full, and give their number."""
    rules, state, trial = policy.rules, spare.sample, spare.trial
    shortlist, rows = rating.shortlist, 0
    # A game with nothing to decide must not keep this loop going for ever.
    for _ in range(4 * len(examples)):
        kernel.new_deal(rules, dealing.start, dealing.deck, dealing.turn_up, state, rng)
        if dealing.passing.step:
            rows += _pass(policy, dealing.passing, rng, rating, spare, examples[rows:])
        while state.tricks_left:
            seat = state.actor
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
            move = _draw(rating.work, rating.found, rng)
            # A nil that is played badly is never bid, and so would never be played better.
            may_be_nil = rules.has_nil and state.bids_left and rating.work.moves[0] == 0
            kernel.apply(rules, state, 0 if may_be_nil and below(rng, 8) == 0 else move)
    return rows


def examples_of(kind: Kind, weights: Weights, size: int, seed: int) -> Records:
    """From deals of one kind. The margins are in units of its scale."""
    rules, trumps, rng = kind.rules, kind.has_trumps, random.Random(seed)
    turn_up = trumps and rng.random() < 0.9
    start = rules.start(0, rng.choice([*Suit]) if trumps and rng.random() < 0.6 else None)
    players = int(rules.record.players)
    step = rng.randrange(players) if kind.cards_passed else 0
    passing = Pass(step, np.zeros((players, kind.cards_passed), np.int64))
    dealing = Dealing(start, rules.deck.copy(), turn_up, passing)
    examples = TrainingExample.zeros(size)
    policy, luck = policy_for(rules, weights), kernel.new_rng(seed)
    examples = examples[: _play(policy, dealing, luck, Rating.new(), Workspace.new(), examples)]
    margins = examples["margins"] / targets_of(rules)[1]
    examples["margins"] = np.clip(margins - margins[:, :1], -_MOST_MARGIN, _MOST_MARGIN)
    return examples
