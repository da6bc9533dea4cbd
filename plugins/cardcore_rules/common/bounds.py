"""The most that rules can pay, which tells whether a target can be reached."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cardcore import DealResult, Deck, ScoreTable, State
from cardcore.rulekit import CardPoints
from cardcore_rules.common.answers import BatchForm, Scoring


@dataclass(frozen=True)
class Sum:
    """Adds up several ways of scoring a deal."""

    parts: tuple[Scoring, ...]

    def __call__(self, state: State) -> list[int]:
        return [*map(sum, zip(*(part(state) for part in self.parts), strict=True))]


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
    form: BatchForm
    name: str
    """What a replay calls it."""

    def __call__(self, results: Sequence[DealResult]) -> list[int]:
        return [self.points(results, seat) for seat in range(len(results[-1].totals))]

    def _batch_form_(self) -> BatchForm:
        return self.form


def best_score(scoring: Scoring, deck: Deck, sign: int = 1) -> float:
    """No seat can gain more in a deal, or with a `sign` of -1 lose more.

    Infinite for a scoring that is not built in.
    """
    if isinstance(scoring, ScoreTable):
        # Twice, for a nil that is bid blind.
        nils = 2 * max(sign * points for points in (*scoring.nil, 0)) * max(map(len, scoring.sides))
        return max(sign * points for row in scoring.points for points in row) + nils
    if isinstance(scoring, CardPoints):
        return sum(max(sign * scoring.points.get(card, 0), 0) for card in deck.cards)
    if isinstance(scoring, Sum):
        return sum(best_score(part, deck, sign) for part in scoring.parts)
    return float("inf")
