"""Samples deals that explain what the others have done, and plays each move out in them."""

from typing import NamedTuple

import numpy as np

from cardcore.simulation.kernel import primitives as kernel
from cardcore.simulation.kernel.primitives import STOCK, Floats, HiddenCards, History, Ints, Rng
from cardcore_bots.search.lookahead.habits import Habits
from cardcore_bots.search.networks.playing import Player, play_out, rate_moves
from cardcore_bots.search.networks.workspace import Workspace, softmax, uniform


class Task(NamedTuple):
    """Describes what `simulate` must evaluate, and for which seat."""

    seat: int
    hidden: HiddenCards
    history: History
    habits: Habits
    candidates: Ints
    """The moves to try."""
    swaps: int
    """The number of Metropolis steps between samples. With 0, the samples are uniform."""
    reads_stock: bool
    """Whether the order of the cards outside the hands may still matter."""


class Outcomes(NamedTuple):
    """Holds the results of the rollouts, indexed by sample, candidate and side."""

    points: Floats
    """The scores, including the expected cost of bags."""
    made: Floats
    """1 where the side took exactly the tricks that it bid."""
    margins: Floats
    """The searching seat's margins, indexed by sample and candidate only."""

    @staticmethod
    def empty(samples: int, candidates: int, sides: int) -> "Outcomes":
        points, made = np.empty((2, samples, candidates, sides), np.float32)
        return Outcomes(points, made, np.empty((samples, candidates), np.float32))


@kernel.linked
def finish(
    policy: Player, seat: int, work: Workspace, outcomes: Outcomes, sample: int, place: int
) -> None:
    """Play `work.trial` out, and record how it ends."""
    rules, state = policy.rules, work.trial
    play_out(policy, state, work)
    outcomes.margins[sample, place] = kernel.margin(rules, state, seat)
    for side in range(rules.sides):
        outcomes.points[sample, place, side] = kernel.worth(rules, state, rules.first_seat[side])
        outcomes.made[sample, place, side] = kernel.is_exact(state, side)


@kernel.linked
def _likelihood(policy: Player, task: Task, seat: int, least: float, work: Workspace) -> float:
    """Return the likelihood of a seat's moves, given its hand in `work.sample`.

    The computation stops early once the likelihood falls below `least`.
    """
    total, history, habits = 1.0, task.history, task.habits
    for number in range(len(history.moves)):
        state = history.states[number]
        if state.actor != seat or not habits.telling >> state.question & 1:
            continue
        played, held = state.hand[seat], work.sample.hand[seat]
        twice = state.twice[seat] | work.sample.twice[seat] | played & held
        found = rate_moves(policy, state, played | held, twice, work)
        stage = int(state.question == kernel.PLAY)
        softmax(work, found, habits.temperatures[stage])
        chance, noise = 0.0, habits.noises[stage]
        for place in range(found):
            chance += work.values[place] * (work.moves[place] == history.moves[number])
        total *= (1 - noise) * chance + noise / found
        if total <= least:
            break
    return total


@kernel.inlined
def _try_swap(policy: Player, task: Task, held: int, rng: Rng, work: Workspace) -> None:
    """Take one Metropolis step over the hidden cards, of which the first `held` are in hands.

    A player's moves depend only on its own hand, so only the two hands that change are compared.
    """
    hidden, likelihoods = task.hidden, work.likelihoods
    one, other = kernel.below(rng, held), kernel.below(rng, len(hidden.cards))
    first, second = hidden.owners[one], hidden.owners[other]
    if first == second or not kernel.swap(hidden, one, other):
        return
    odds, gained, lost = task.habits.odds, hidden.cards[one], hidden.cards[other]
    least = likelihoods[first] * likelihoods[second] * uniform(rng)
    least *= odds[first, lost] * odds[second, gained] / (odds[first, gained] * odds[second, lost])
    kernel.deal(policy.rules, hidden, work.sample)
    fit = other_fit = 1.0
    if first != task.seat:
        fit = _likelihood(policy, task, first, least, work)
    if fit > least and second != task.seat and second != STOCK:
        other_fit = _likelihood(policy, task, second, least / fit, work)
    if fit * other_fit > least:
        likelihoods[first], likelihoods[second] = fit, other_fit
    else:
        kernel.swap(hidden, one, other)


@kernel.compiled
def simulate(policy: Player, task: Task, rng: Rng, work: Workspace, outcomes: Outcomes) -> None:
    rules, hidden, state, held = policy.rules, task.hidden, work.trial, 0
    for owner in hidden.owners:
        held += owner != STOCK
    swaps = task.swaps if held else 0
    kernel.shuffle(hidden, rng)
    kernel.deal(rules, hidden, work.sample)
    for seat in range(STOCK + 1):
        modelled = seat < rules.players and seat != task.seat
        work.likelihoods[seat] = _likelihood(policy, task, seat, 0.0, work) if modelled else 1
    for sample in range(len(outcomes.points)):
        if not swaps:
            kernel.shuffle(hidden, rng)
        for _ in range(swaps if sample else 5 * held * (swaps > 0)):
            _try_swap(policy, task, held, rng, work)
        if swaps and task.reads_stock:
            kernel.shuffle_stock(hidden, rng)
        kernel.deal(rules, hidden, work.sample)
        for place in range(len(task.candidates)):
            kernel.copy(work.sample, state)
            kernel.apply(rules, state, task.candidates[place])
            finish(policy, task.seat, work, outcomes, sample, place)
