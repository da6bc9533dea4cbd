"""Scorings and adjustments whose structure other sections can inspect."""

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
    """Marks a scoring that knows the lowest and highest score that a seat can get in a deal."""

    lowest: int
    highest: int


def parts_of(scoring: Scoring) -> list[Scoring]:
    """Return the scorings that this one adds up, flattening any nested `Sum`."""
    if isinstance(scoring, Sum):
        return [part for whole in scoring.parts for part in parts_of(whole)]
    return [scoring]


@dataclass(frozen=True)
class SeatBonus:
    """Adjusts the scores seat by seat."""

    points: Callable[[Sequence[DealResult], int], int]
    most: Callable[[int], int]
    """Maps the best score of any deal to an upper bound on what this bonus adds after a deal."""
    form: Mapping[str, object]
    """The fields of `Tables.game` that express this bonus, or nothing if the kernel cannot."""
    name: str
    """The name shown for this bonus in replays."""

    def __call__(self, results: Sequence[DealResult]) -> list[int]:
        return [self.points(results, seat) for seat in range(len(results[-1].totals))]

    def tabulate(self, tables: Tables) -> bool:
        return bool(self.form) and tables.game.fill(**self.form)
