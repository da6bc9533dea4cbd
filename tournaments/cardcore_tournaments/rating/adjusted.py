"""Adjusts each bot's margin for its opponents, to estimate its margin against the whole field."""

import math
from typing import NamedTuple

import numpy as np
from scipy.linalg import pinvh

from cardcore_tournaments.rating.least_squares import Floats
from cardcore_tournaments.rating.stats import LEAST_FOR_NO_SPREAD, t95
from cardcore_tournaments.rating.tally import Tally

# Two estimates of one interval differ by chance, and always taking the wider would inflate it.
_CLEARLY_WIDER = 1.1


class Estimate(NamedTuple):
    """Holds an adjusted margin and its standard error."""

    margin: float
    error: float


class AdjustedMargins:
    """Fits a tally's blocks, and estimates the margin of each bot that has had an opponent."""

    def __init__(self, tally: Tally) -> None:
        self._design = design = tally.meetings.design(len(tally.totals))
        self._field = field = design.degrees > 0
        self.estimates: dict[int, Estimate] = {}
        if (size := field.sum()) < 2:
            return
        bots = field.nonzero()[0].tolist()
        totals = [tally.totals[bot] for bot in bots]
        self._blocks = np.array([own.margins.count for own in totals])
        self._independent = [own.independent.count for own in tally.totals]
        strengths = design.solver(field).solve(design.totals)
        influence = np.array([own.influence for own in totals]) / self._blocks
        margins = (strengths[field] - strengths[field].mean()) * influence * size / (size - 1)
        # A bot's latest blocks show how much of its variance comes from whom it met.
        self._sample = design.latest(tally.meetings.sample or tally.blocks)
        self._sampled = design.by_bot(self._sample)
        self._residuals = design.residuals(strengths) / design.scales
        raw, unexplained = self._squares(design.margins), self._squares(self._residuals)
        shares = np.divide(unexplained, raw, out=np.ones(size), where=raw > 1e-12)
        # Most of what the fit explains in a pair is the change of opponent, which its mean cancels.
        shares[[own.pairs.count > 0 for own in totals]] = 1
        variances = np.array([own.independent.error for own in totals]) ** 2 * shares
        errors = np.sqrt(variances + self._inherited(np.nan_to_num(variances, posinf=0.0)))
        self.estimates = dict(
            zip(bots, map(Estimate, margins.tolist(), errors.tolist()), strict=True)
        )

    def _squares(self, values: Floats) -> Floats:
        """Sum each bot's squared deviations from its mean, over its sample."""
        design = self._design
        means = design.by_bot(values * self._sample) / np.maximum(self._sampled, 1)
        return design.by_bot((values - means[design.bots]) ** 2 * self._sample)[self._field]

    def _inherited(self, variances: Floats) -> Floats:
        """Return the variance that each bot inherits from opponents that it met unevenly."""
        design, field, even = self._design, self._field, 1 / (len(variances) - 1)
        shares = design.matrix[field][:, field] / design.degrees[field, None]
        # The sum of (share + even)² × variance over the other bots, expanded to stay sparse.
        summed = (shares * shares + 2 * even * shares) @ variances + even**2 * variances.sum()
        return np.asarray(np.maximum(summed - (1 + even) ** 2 * variances, 0))

    def radii(self) -> dict[int, float]:
        """Return the half-width of each 95% interval, widened if the fit has few blocks."""
        if not self.estimates:
            return {}
        design, radii = self._design, {}
        # A block makes one comparison fewer than it has sides.
        comparisons = float(design.degrees.sum())
        freedom = round(comparisons) - len(self.estimates) + 1
        squares = design.by_bot(self._residuals**2 * self._sample).tolist()
        for (bot, own), factor in zip(self.estimates.items(), self._factors(), strict=True):
            sampled = int(self._sampled[bot])
            count = min(sampled, self._independent[bot])
            radius = t95(count - 1) * own.error if count > 1 else math.inf
            is_chance = radius < 1e-6 and count < LEAST_FOR_NO_SPREAD
            if freedom < 1 or is_chance or math.isinf(factor):
                radii[bot] = math.inf
            else:
                error = math.sqrt(squares[bot] / sampled * comparisons / freedom * factor)
                exact = t95(min(freedom, sampled)) * error
                radii[bot] = exact if exact > _CLEARLY_WIDER * radius else radius
        return radii

    def _factors(self) -> Floats:
        """Return each adjusted margin's variance as a multiple of one block's variance.

        The factor is zero if no bot had a partner, and infinite for a bot whose strength the blocks
        cannot separate from its partners' strengths.
        """
        design, field, size = self._design, self._field, len(self.estimates)
        if design.side_sizes.max() == 1:
            return np.zeros(size)
        matrix = design.matrix[field][:, field].toarray()
        inverse = pinvh(matrix, rtol=1e-9)
        is_known = (inverse * matrix).sum(1) > 1 - 1 / size - 1e-6
        factors = inverse.diagonal() * matrix.diagonal() / self._blocks * (size / (size - 1)) ** 2
        return np.where(is_known, factors, math.inf)
