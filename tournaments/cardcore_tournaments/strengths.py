"""Margins adjusted for the company: what each bot would score against the whole field.

A block's margin is modelled as the mean strength of the bot's side minus that of its opponents.
The strengths are those for which each bot's predicted margins add up to its real ones.
"""

from __future__ import annotations

import base64
import math
import sys
import zlib
from array import array
from collections import deque
from collections.abc import Sequence
from operator import mul
from statistics import fmean
from typing import Any, NamedTuple

from cardcore_tournaments.stats import Moments, t95

_MOST_SWEEPS = 200


class Estimate(NamedTuple):
    margin: float
    error: float
    radius: float


class Meetings:
    def __init__(self, entrants: int) -> None:
        self.weights = [array("d", bytes(8 * entrants)) for _ in range(entrants)]
        """For each bot, the sum of the model's weights on every bot."""
        keep = max(40, 4000 // entrants)
        self.recent: list[deque[tuple[float, Sequence[int], Sequence[int]]]] = [
            deque(maxlen=keep) for _ in range(entrants)
        ]
        """A sample of blocks, which shows how much of a bot's variance is only its company."""

    def add(
        self, entrant: int, margin: float, side: Sequence[int], opponents: Sequence[int]
    ) -> None:
        row = self.weights[entrant]
        for partner in side:
            row[partner] += 1 / len(side)
        for opponent in opponents:
            row[opponent] -= 1 / len(opponents)
        self.recent[entrant].append((margin, side, opponents))

    def estimates(self, margins: Sequence[Moments]) -> dict[int, Estimate]:
        field = [bot for bot, row in enumerate(self.weights) if row[bot]]
        if len(field) < 2:
            return {}
        strength = self._solve(field, margins)
        mean = fmean(strength[bot] for bot in field)
        errors = {bot: margins[bot].error * self._unexplained(bot, strength) for bot in field}
        known = [error if math.isfinite(error) else 0.0 for error in errors.values()]
        estimates = {}
        for bot in field:
            row, blocks = self.weights[bot], margins[bot].count
            own = row[bot] / blocks
            # Having met some bots more than its share, it inherits the doubt about them.
            even = own / (len(field) - 1)
            lean = [(row[other] / blocks + even) * (other != bot) for other in field]
            error = math.hypot(errors[bot], *(x / own for x in map(mul, lean, known)))
            margin = (strength[bot] - mean) * even * len(field)
            freedom = min(blocks, len(self.recent[bot])) - 1
            estimates[bot] = Estimate(margin, error, t95(freedom) * error if freedom else math.inf)
        return estimates

    def _solve(self, field: Sequence[int], margins: Sequence[Moments]) -> list[float]:
        """By Gauss–Seidel, which needs few sweeps when the bots are well mixed."""
        strength = [0.0] * len(self.weights)
        close = 1e-6 * max(abs(margins[bot].mean) for bot in field)
        for _ in range(_MOST_SWEEPS):
            steps = []
            for bot in field:
                row, total = self.weights[bot], margins[bot].mean * margins[bot].count
                steps.append((total - sum(map(mul, row, strength))) / row[bot])
                strength[bot] += steps[-1]
            if max(steps) - min(steps) <= close:
                break
        return strength

    def _unexplained(self, bot: int, strength: Sequence[float]) -> float:
        raw, residual = Moments(), Moments()
        for margin, side, opponents in self.recent[bot]:
            raw.add(margin)
            own, others = (
                sum([strength[b] for b in bots]) / len(bots) for bots in (side, opponents)
            )
            residual.add(margin - own + others)
        return math.sqrt(residual.squares / raw.squares) if raw.squares > 1e-12 else 1.0

    def save(self) -> dict[str, Any]:
        rows = (zlib.compress(_little_endian(row).tobytes(), 1) for row in self.weights)
        return {
            "weights": [base64.b64encode(row).decode() for row in rows],
            "recent": [list(blocks) for blocks in self.recent],
        }

    def restore(self, saved: dict[str, Any]) -> None:
        rows = (zlib.decompress(base64.b64decode(row)) for row in saved["weights"])
        self.weights = [_little_endian(array("d", row)) for row in rows]
        for blocks, stored in zip(self.recent, saved["recent"], strict=True):
            blocks.extend(stored)


def _little_endian(row: array[float]) -> array[float]:
    if sys.byteorder == "big":
        row = row[:]
        row.byteswap()
    return row
