"""The scoring of climbing games, by finishing order."""

from collections.abc import Sequence
from dataclasses import dataclass

from cardcore import State
from cardcore_rules.common.places import places_in, side_numbers


@dataclass(frozen=True)
class PlacePoints:
    """Scores a deal by its finishing order. Each partner receives the side's score."""

    points: tuple[int, ...]
    not_last: int

    def __call__(self, state: State) -> Sequence[int]:
        places, side_of = places_in(state.details), side_numbers(state.sides)
        scores = [self.not_last] * len(state.sides)
        scores[side_of[places[-1]]] = 0
        for seat, points in zip(places, self.points, strict=False):
            scores[side_of[seat]] += points
        return [scores[side] for side in side_of]
