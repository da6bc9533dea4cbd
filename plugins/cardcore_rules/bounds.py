"""The most that rules can pay, which tells whether a target can be reached."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cardcore import DealResult, Deck, ScoreTable, State
from cardcore.rules import CardPoints, Scoring


@dataclass(frozen=True)
class Sum:
    parts: tuple[Scoring, ...]

    def __call__(self, state: State) -> list[int]:
        return [*map(sum, zip(*(part(state) for part in self.parts), strict=True))]


@dataclass(frozen=True)
class SeatBonus:
    """An adjustment that is worked out seat by seat."""

    points: Callable[[Sequence[DealResult], int], int]
    most: Callable[[int], int]
    """From the best score of any deal to the most that this can add after one."""

    def __call__(self, results: Sequence[DealResult]) -> list[int]:
        return [self.points(results, seat) for seat in range(len(results[-1].totals))]


def best_score(scoring: Scoring, deck: Deck) -> float:
    """No seat can score more in a deal. Infinite for a scoring that is not built in."""
    if isinstance(scoring, ScoreTable):
        return max(map(max, scoring.points))
    if isinstance(scoring, CardPoints):
        return sum(max(scoring.points.get(card, 0), 0) for card in deck.cards)
    if isinstance(scoring, Sum):
        return sum(best_score(part, deck) for part in scoring.parts)
    return float("inf")
