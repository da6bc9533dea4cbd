"""Computes running means and their confidence intervals."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

_SLACK = 1e-9
LEAST_FOR_NO_SPREAD = 10
"""Fewer blocks than this may all have the same margin by chance, so they then have no interval."""


class Span(NamedTuple):
    """Holds the bounds of an estimate. The default is unbounded."""

    low: float = -math.inf
    high: float = math.inf

    def overlaps(self, other: "Span") -> bool:
        return self.low <= other.high + _SLACK and other.low <= self.high + _SLACK


def bounds(centre: float | None, radius: float) -> tuple[float | None, float | None]:
    """Return the ends of an interval, or two Nones if the interval is unbounded."""
    if centre is None or math.isinf(radius):
        return None, None
    return centre - radius, centre + radius


def rank_ranges(spans: Sequence[Span]) -> list[tuple[int, int]]:
    """Return the best and the worst possible rank of each estimate. `spans` are in rank order."""
    lows, highs = sorted(span.low for span in spans), sorted(span.high for span in spans)
    return [
        (
            min(rank, 1 + len(spans) - bisect_right(lows, span.high + _SLACK)),
            max(rank, len(spans) - bisect_left(highs, span.low - _SLACK)),
        )
        for rank, span in enumerate(spans, 1)
    ]


@cache
def t95(freedom: int) -> float:
    """Return the 97.5th percentile of Student's t."""
    # The import is deferred, since scipy is slow to import and most commands need no interval.
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 0.975))


@dataclass(slots=True)
class Moments:
    """Keeps a running mean, and the sum of squared deviations from it (Welford's method)."""

    count: int = 0
    mean: float = 0.0
    squares: float = 0.0

    def add(self, value: float) -> None:
        self.count += 1
        change = value - self.mean
        self.mean += change / self.count
        self.squares += change * (value - self.mean)

    @property
    def error(self) -> float:
        """The standard error of the mean."""
        n = self.count
        return math.sqrt(self.squares / (n - 1) / n) if n > 1 else math.inf

    @property
    def radius(self) -> float:
        """The half-width of the 95% confidence interval, for a single look at the data."""
        return t95(self.count - 1) * self.error if self.count > 1 else math.inf

    @property
    def trusted_radius(self) -> float:
        """The `radius`, or infinity if a few values may all be equal by chance."""
        return self.radius if self.squares or self.count >= LEAST_FOR_NO_SPREAD else math.inf

    def sequential_radius(self, alpha: float = 0.05, prior: float = 10.0) -> float:
        """Return the half-width of an interval that holds at all looks, with probability 1 − alpha.

        This inverts the t-test's likelihood ratio, mixed over effect sizes drawn from a normal
        distribution of variance 1 / `prior`. That ratio is a martingale, so by Ville's inequality
        it passes 1 / alpha with probability at most alpha.
        """
        n = self.count
        if n < 2:
            return math.inf
        root = (alpha**2 * prior / (n + prior)) ** (1 / n)
        room = root * (n + prior) - prior
        spread = self.squares / n * (n + prior) * (1 - root)
        return math.sqrt(spread / room) if room > 0 else math.inf
