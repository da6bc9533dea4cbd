"""Plays a pass of cards in a sampled deal: each seat picks its cards, and then all change hands."""

from typing import NamedTuple

from cardcore.simulation.kernel import primitives as kernel
from cardcore.simulation.kernel.primitives import Ints, Rng, RulesRecord, StateRecord
from cardcore_bots.search.networks.basic.scorer import Scorer
from cardcore_bots.search.networks.playing import best_move
from cardcore_bots.search.networks.workspace import Workspace


class Pass(NamedTuple):
    """Holds a pass in progress."""

    step: int
    """How many seats ahead the cards are passed."""
    cards: Ints
    """By seat, the cards that it has picked."""


@kernel.inlined
def pick(state: StateRecord, passing: Pass, seat: int, place: int, card: int) -> None:
    passing.cards[seat, place] = card
    kernel.take(state, seat, card)


@kernel.inlined
def _plain_pick(rules: RulesRecord, hand: int, rng: Rng) -> int:
    """Pick as a simple player would: a high card if the lowest total wins, or else a low card."""
    best, most = 0, -(1 << 30)
    while hand:
        card = kernel.lowest(hand)
        hand &= hand - 1
        urge = kernel.below(rng, 4) + rules.sign * kernel.count(rules.above[card] & ~rules.wild)
        if urge > most:
            best, most = card, urge
    return best


@kernel.linked
def pick_rest(
    policy: Scorer, state: StateRecord, passing: Pass, seat: int, picked: int, rng: Rng,
    work: Workspace,
) -> None:  # fmt: skip
    """Pick the rest of a seat's cards to pass.

    The small network picks only in games where cards score, since it was trained only on those.
    """
    size, actor = passing.cards.shape[1], state.actor
    state.actor, work.pass_step = seat, passing.step
    for place in range(picked, size):
        if policy.rules.scores_cards and policy.rules.first_bidder < 0:
            work.to_pass = size - place
            card = best_move(policy, state, work)
        else:
            card = _plain_pick(policy.rules, state.hand[seat], rng)
        pick(state, passing, seat, place, card)
    state.actor, work.to_pass = actor, 0


@kernel.linked
def hand_over(rules: RulesRecord, state: StateRecord, passing: Pass) -> None:
    for seat in range(rules.players):
        for card in passing.cards[seat]:
            kernel.give(state, (seat + passing.step) % rules.players, card)
    kernel.next_step(rules, state)
