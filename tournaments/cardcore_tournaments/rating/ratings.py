"""Rates bots with TrueSkill, one block at a time, on the assumption that they do not change."""

import math
import warnings
from collections.abc import Collection, Sequence
from functools import cache
from itertools import groupby
from operator import attrgetter
from statistics import NormalDist
from typing import Any

from cardcore_tournaments.rating.outcomes import Placing

with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
    import trueskill


def _cdf(x: float) -> float:
    return math.erfc(-x / math.sqrt(2)) / 2


def _pdf(x: float) -> float:
    return math.exp(-x * x / 2) / math.sqrt(2 * math.pi)


# A positive tau would put a floor under sigma. With no chance of a draw, a tie could raise sigma.
_ENV = trueskill.TrueSkill(
    tau=0, draw_probability=0.05, backend=(_cdf, _pdf, cache(NormalDist().inv_cdf))
)

# This is looser than the default. It saves a quarter of the time, and moves mu by under 0.001.
_MIN_DELTA = 0.1


def _rating(pi: float, tau: float) -> Any:
    # A rating that is rebuilt from mu and sigma can differ in its last digits.
    rating = _ENV.create_rating()
    rating.pi, rating.tau = pi, tau
    return rating


class Ratings:
    """Keeps each entrant's TrueSkill rating."""

    def __init__(self, entrants: int, saved: Sequence[dict[str, float]] = ()) -> None:
        self._ratings = [_rating(**one) for one in saved] or [_ENV.create_rating()] * entrants

    def make_room(self, entrants: int) -> None:
        self._ratings += (_ENV.create_rating() for _ in range(len(self._ratings), entrants))

    def save(self) -> list[dict[str, float]]:
        return [{"pi": rating.pi, "tau": rating.tau} for rating in self._ratings]

    def of(self, entrant: int) -> tuple[float, float]:
        """Return an entrant's mu and sigma."""
        return self._ratings[entrant].mu, self._ratings[entrant].sigma

    def rate(self, ranking: Sequence[Placing], only: Collection[int] | None = None) -> None:
        """Update the ratings of a block's entrants, or only of those in `only`."""
        if len(ranking) < 2:
            return
        tied = groupby(sorted(ranking), attrgetter("place", "cost"))
        tiers = [[placing.side for placing in tier] for _, tier in tied]
        ranks = [rank for rank, tier in enumerate(tiers) for _ in tier]
        # TrueSkill treats tied sides a little differently by their order, so each takes each place.
        turns = math.lcm(*map(len, tiers))
        updates: dict[int, list[Any]] = {}
        for turn in range(turns):
            sides = [tier[(n + turn) % len(tier)] for tier in tiers for n in range(len(tier))]
            try:
                rated = _ENV.rate(
                    [[self._ratings[entrant] for entrant in side] for side in sides],
                    ranks,
                    [[1 / len(side)] * len(side) for side in sides],
                    _MIN_DELTA,
                )
            except (ArithmeticError, ValueError):
                # The upset is too unlikely for floating point. Skip the block and go on.
                return
            for side, ratings in zip(sides, rated, strict=True):
                for entrant, rating in zip(side, ratings, strict=True):
                    updates.setdefault(entrant, []).append(rating)
        for entrant, ratings in updates.items():
            if only is None or entrant in only:
                pi = math.fsum([rating.pi for rating in ratings]) / turns
                tau = math.fsum([rating.tau for rating in ratings]) / turns
                self._ratings[entrant] = ratings[0] if turns == 1 else _rating(pi, tau)
