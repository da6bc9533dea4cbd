"""The memory in which any of the networks rates moves, and how a move is then chosen."""

import math
from typing import Annotated

from cardcore.simulation.kernel import primitives as kernel
from cardcore.simulation.kernel.primitives import (
    MOST_MOVES,
    Floats,
    Ints,
    Record,
    Rng,
    StateRecord,
    inlined,
    linked,
)
from cardcore_bots.search.networks.general.records import GeneralActivations, Insight
from cardcore_bots.search.networks.network import Activations


class Workspace(Record):
    """Provides scratch memory for the policy and its callers, as compiled code cannot allocate."""

    activations: Activations
    general: GeneralActivations
    insight: Insight
    moves: Annotated[Ints, MOST_MOVES]
    values: Annotated[Floats, MOST_MOVES]
    """For each of `moves`, its rating; or its probability, after `softmax`."""
    stand_ins: Annotated[Ints, MOST_MOVES]
    """For each of `moves`, the index of a move that is certainly at least as good."""
    to_pass: int
    """How many more cards the actor must pick for a pass. While positive, the moves are picks."""
    pass_step: int
    sample: StateRecord
    trial: StateRecord
    likelihoods: Annotated[Floats, kernel.STOCK + 1]
    """For each owner, the likelihood of its moves so far, given its cards in `sample`."""


@inlined
def best_place(work: Workspace, found: int) -> int:
    best = 0
    for place in range(1, found):
        if work.values[place] > work.values[best]:
            best = place
    return best


@linked
def softmax(work: Workspace, found: int, temperature: float) -> None:
    """Turn the ratings into the probabilities of the moves."""
    values = work.values
    most, total = values[best_place(work, found)], 0.0
    for place in range(found):
        values[place] = math.exp((values[place] - most) / temperature)
        total += values[place]
    for place in range(found):
        values[place] /= total


@inlined
def uniform(rng: Rng) -> float:
    return kernel.below(rng, 1 << 30) / (1 << 30)


@inlined
def draw_move(work: Workspace, found: int, temperature: float, rng: Rng) -> int:
    softmax(work, found, temperature)
    luck, place = uniform(rng), 0
    while place < found - 1 and luck >= work.values[place]:
        luck -= work.values[place]
        place += 1
    return int(work.moves[place])
