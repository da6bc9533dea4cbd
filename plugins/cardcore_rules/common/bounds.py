"""Scorings and adjustments that are made of parts, so that other sections can read them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from cardcore import DealResult, State
from cardcore.rulekit import Tables
from cardcore_rules.common.answers import Scoring


@dataclass(frozen=True)
class Sum:
    """Adds up several ways of scoring a deal."""

    parts: tuple[Scoring, ...]

    def __call__(self, state: State) -> list[int]:
        return [*map(sum, zip(*(part(state) for part in self.parts), strict=True))]

    def tabulate(self, tables: Tables) -> bool:
        return tables.add_sum(parts_of(self))


class BoundedScoring:
    """Says, for a way of scoring that derives from it, what a seat can score in a deal."""

    lowest: int
    highest: int


def parts_of(scoring: Scoring) -> list[Scoring]:
    """The ways of scoring that it adds up."""
    if isinstance(scoring, Sum):
        return [part for whole in scoring.parts for part in parts_of(whole)]
    return [scoring]


@dataclass(frozen=True)
class SeatBonus:
    """Adjusts the scores seat by seat."""

    points: Callable[[Sequence[DealResult], int], int]
    most: Callable[[int], int]
    """From the best score of any deal to the most that this can add after one."""
    form: Mapping[str, object]
    """The fields of `Tables.game` that express it, if any do."""
    name: str
    """What a replay calls it."""

    def __call__(self, results: Sequence[DealResult]) -> list[int]:
        return [self.points(results, seat) for seat in range(len(results[-1].totals))]

    def tabulate(self, tables: Tables) -> bool:
        return bool(self.form) and tables.game.fill(**self.form)
