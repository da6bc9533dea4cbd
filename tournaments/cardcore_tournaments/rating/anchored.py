"""Fits strengths on a scale from 0 at one anchor to 100 at another, with 95% intervals."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from cardcore_tournaments.rating.stats import t95

if TYPE_CHECKING:
    from cardcore_tournaments.rating.least_squares import Design, Floats, Mask

# A bot's own noise is estimated as if it had played this many more blocks of the usual noise.
_PRIOR_BLOCKS = 2


class Strength(NamedTuple):
    """Holds an estimated strength and the ends of its 95% confidence interval."""

    value: float
    low: float
    high: float


class Fit(NamedTuple):
    """Holds the strengths in one event. There are none if the anchors do not set a scale."""

    strengths: dict[int, Strength]
    anchors: tuple[int, int] | None = None
    """The versions at 0 and at 100, or None until games connect the two anchors."""
    is_reversed: bool = False
    """Whether the last anchor is clearly weaker than the first."""


def fit(design: Design, anchors: Sequence[Sequence[int]]) -> Fit:
    """Fit the strengths to a design whose log has every block.

    `anchors` lists each anchor's versions, oldest first. The oldest version that has played sets
    the scale.
    """
    anchors = [[v for v in own if v < design.size and design.degrees[v]] for own in anchors]
    if not anchors[0]:
        return Fit({})
    known = design.connected_to(anchors[0][-1])
    first, last = ([version for version in anchors[end] if known[version]] for end in (0, -1))
    if not last:
        return Fit({})
    zero, hundred = first[0], last[0]
    points = design.solver(known & (np.arange(design.size) != zero)).solve(design.totals)
    noise = _noise(design, known, design.residuals(points))
    if noise is None:
        return Fit({}, (zero, hundred))
    others = {version for own in anchors for version in own if known[version]} - {zero, hundred}
    errors = _errors(design, noise, known, zero, [hundred, *sorted(others)])
    gap = float(points[hundred])
    if gap <= 0 or gap**2 <= errors.gap:
        return Fit({}, (zero, hundred), gap**2 > errors.gap)
    # Fieller's interval for a ratio, of the part of a strength that does not move with the gap.
    ratio, doubt = points / gap - errors.slope, errors.gap / gap**2
    radius = np.sqrt(errors.own * (1 - doubt) + ratio**2 * errors.gap) / gap
    low, high = (errors.slope + (ratio + side * radius) / (1 - doubt) for side in (-1, 1))
    rows = (100 * np.stack([points / gap, low, high], 1)[known]).tolist()
    strengths = dict(zip(np.flatnonzero(known).tolist(), map(Strength._make, rows), strict=True))
    strengths |= {zero: Strength(0.0, 0.0, 0.0), hundred: Strength(100.0, 100.0, 100.0)}
    return Fit(strengths, (zero, hundred))


def _noise(design: Design, known: Mask, residuals: Floats) -> Floats | None:
    """Return each bot's variance for one block, times the square of its Student's t value."""
    squares, fitted = design.by_bot(residuals**2) * known, int(known.sum())
    in_all = round(design.degrees[known].sum()) - fitted + 1
    if in_all < 1 or squares.sum() < 1e-9:
        return None
    # Each fitted strength takes up one degree of freedom, mostly from its own bot's residuals.
    taken_up = design.by_bot(design.rows**2 @ (known / np.maximum(design.degrees, 1e-9)))
    freedoms = np.maximum(design.degrees - taken_up * (fitted - 1) / fitted, 0)
    usual = squares.sum() / in_all
    variances = (squares + _PRIOR_BLOCKS * usual) / (freedoms + _PRIOR_BLOCKS)
    blocks = np.bincount(design.bots, minlength=design.size).tolist()
    t = [t95(min(count - 1 + _PRIOR_BLOCKS, in_all)) for count in blocks]
    return np.asarray(variances * np.square(t), np.float64)


class _Errors(NamedTuple):
    """Holds the squared half-widths of confidence intervals, in points."""

    gap: float
    """The squared half-width for the gap between the two anchors."""
    slope: Floats
    """For each bot, how far an error in that gap moves its strength."""
    own: Floats
    """For each bot, the squared half-width of the rest of its error."""


def _errors(design: Design, noise: Floats, known: Mask, zero: int, anchors: list[int]) -> _Errors:
    """Split each bot's error into its error against fixed anchors and its share of theirs.

    `anchors` begins with the anchor at 100, and leaves out the anchor `zero`.
    """
    inner = known.copy()
    inner[[zero, *anchors]] = False
    solver, units = design.solver(inner), np.equal.outer(anchors, range(design.size)) * 1.0
    shares = units - [solver.solve(design.matrix @ unit) for unit in units]
    covariance = np.linalg.inv((design.matrix @ shares.T)[anchors])
    slope = covariance[0] @ shares / covariance[0, 0]
    inherited = (covariance @ shares * shares).sum(0) - slope**2 * covariance[0, 0]
    direct = inner / np.maximum(design.degrees, 1e-9)
    # The error that reaches a bot through other bots may have their noise rather than its own.
    indirect = np.maximum(solver.variances() - direct + inherited, 0)
    shared = max(noise[zero], noise[anchors[0]])
    own = direct * noise + indirect * np.maximum(noise, shared)
    return _Errors(float(covariance[0, 0] * shared), slope, own)


def average(strengths: Sequence[Strength], weights: Sequence[float]) -> Strength:
    """Return the weighted mean over independent events, whose errors add in quadrature."""
    shares = [weight / math.fsum(weights) for weight in weights]
    pairs = [*zip(shares, strengths, strict=True)]
    value = math.fsum(share * own.value for share, own in pairs)
    below = math.hypot(*(share * (own.value - own.low) for share, own in pairs))
    above = math.hypot(*(share * (own.high - own.value) for share, own in pairs))
    return Strength(value, value - below, value + above)
