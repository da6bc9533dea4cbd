"""Decides whether one bot is better than another, with a sequential test."""

from dataclasses import dataclass
from statistics import fmean

from cardcore_tournaments.rating.outcomes import BlockOutcome
from cardcore_tournaments.rating.stats import Moments

# The test assumes normally distributed margins, which is unsafe for a few blocks. Bots that seldom
# differ look identical at first, so the verdict `equal` needs more blocks.
_LEAST_FOR_A_WINNER, _LEAST_FOR_EQUAL = 10, 50


@dataclass(frozen=True)
class Comparison:
    """Says whether the new bot is better than the old one, and by how much."""

    verdict: str
    """How the new bot compares with the old: `better`, `worse`, `equal` or `undecided`."""
    games: int
    """The number of games that were played."""
    margin: float
    """The points a game by which the new bot did better than the old bot."""
    margin_low: float | None
    """The lower end of the margin's 95% confidence interval, or None after too few games."""
    margin_high: float | None
    """The upper end of the margin's 95% confidence interval, or None after too few games."""
    tolerance: float
    """The largest margin, in points a game, that still counts as equal."""
    new: str
    """The name of the new bot."""
    old: str
    """The name of the old bot."""
    game: str
    """The name of the game."""
    players: int
    """The number of seats at the table."""
    seed: int
    """The seed that repeats the comparison."""
    faults: dict[str, int]
    """The number of faults of each bot, by name."""
    benched: list[str]
    """The names of the bots that were taken out for having too many faults."""

    @property
    def broke(self) -> bool:
        """Whether the new bot had faults while the old bot had none, whatever the margin."""
        return self.faults[self.new] > 0 == self.faults[self.old]


def verdict(margins: Moments, tolerance: float) -> str:
    """Return the verdict that the margins of the blocks so far support."""
    radius = margins.sequential_radius()
    if margins.count >= _LEAST_FOR_A_WINNER and abs(margins.mean) > radius + 1e-9:
        return "better" if margins.mean > 0 else "worse"
    if margins.count >= _LEAST_FOR_EQUAL and abs(margins.mean) + radius <= tolerance + 1e-9:
        return "equal"
    return "undecided"


class SequentialTest:
    """Takes the blocks of a comparison in order, and keeps the verdict so far."""

    def __init__(self, new: int, old: int, paired: bool, tolerance: float) -> None:
        self.new, self.old, self.paired, self.tolerance = new, old, paired, tolerance
        self.margins, self.verdict = Moments(), "undecided"
        self._first_half = 0.0

    def add(self, result: BlockOutcome) -> None:
        if self.new not in result.shares:
            self.margins.add(self._first_half - fmean(result.shares[self.old].margins))
        elif self.paired:
            self._first_half = fmean(result.shares[self.new].margins)
        else:
            self.margins.add(fmean(result.shares[self.new].margins))
        self.verdict = verdict(self.margins, self.tolerance)
