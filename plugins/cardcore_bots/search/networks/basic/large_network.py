"""A larger network, which corrects the small one's rating of a move.

Its sums have a fixed order, so it gives the same bits on every processor.
"""

from typing import Annotated

from cardcore.simulation.kernel.primitives import Floats, Record, inlined, linked

SITUATION, MOVE, FIRST, SECOND = 128, 48, 128, 48


class LargeNetwork(Record):
    """Holds the weights of one large network, with the same field names as a small network."""

    first: Annotated[Floats, SITUATION + MOVE, FIRST]
    first_bias: Annotated[Floats, FIRST]
    second: Annotated[Floats, FIRST, SECOND]
    second_bias: Annotated[Floats, SECOND]
    output: Annotated[Floats, SECOND]


class LargeActivations(Record):
    """Holds the values that pass through a network."""

    shared: Annotated[Floats, FIRST]
    """The situation's part of the first layer, which is the same for all of its moves."""
    first: Annotated[Floats, FIRST]
    second: Annotated[Floats, SECOND]


@linked
def _layer(start: Floats, values: Floats, weights: Floats, row: int, out: Floats) -> None:
    """Compute `out = start + values @ weights[row:]`."""
    for unit in range(len(out)):
        out[unit] = start[unit]
    for place in range(len(values)):
        # Most inputs, and most units, are 0.
        value = values[place]
        if value:
            for unit in range(len(out)):
                out[unit] += value * weights[row + place, unit]


@inlined
def read_situation(network: LargeNetwork, situation: Floats, work: LargeActivations) -> None:
    _layer(network.first_bias, situation, network.first, 0, work.shared)


@linked
def correction(network: LargeNetwork, move: Floats, work: LargeActivations) -> float:
    """Return the correction for one move in the situation that was read last."""
    _layer(work.shared, move, network.first, SITUATION, work.first)
    for unit in range(FIRST):
        work.first[unit] *= work.first[unit] > 0
    _layer(network.second_bias, work.first, network.second, 0, work.second)
    total = 0.0
    for unit in range(SECOND):
        total += max(work.second[unit], 0) * network.output[unit]
    return total
