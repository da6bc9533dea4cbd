"""Values the result of a deal for the whole game: its points, later bonuses, and winning.

It only calls the rules with hypothetical results, so it works for a plugin's rules too.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np

from cardcore import DealResult, Rules, ScoreTable, View
from cardcore.engine.rules import deal_of
from cardcore.engine.state import adjusted
from cardcore.simulation.kernel.primitives import Floats
from cardcore_bots.search.lookahead.monte_carlo import Outcomes

_MAKES_BID, _FURTHEST_DEAL, _HIGHEST_TOTAL = 0.62, 10, 1 << 20
# The value of winning, in units of the scale. It is higher in a game played to a target, where the
# play also decides whether there is another deal, which points alone do not reflect.
_WIN, _WIN_AT_TARGET = 4.0, 25.0


def _made_up(
    rules: Rules, before: Sequence[DealResult], made: bool, bids: Any = None
) -> DealResult:
    """Return a hypothetical result of the next deal, in which all bids are made or all missed."""
    deal, none = deal_of(rules, len(before)), (0,) * rules.players
    usual = round(deal.hand_size / rules.players)
    bids = tuple(usual if bid is None else bid for bid in bids or [None] * rules.players)
    won = bids if made else tuple(bid - 1 if bid else 1 for bid in bids)
    scores = none
    if isinstance(table := deal.scoring, ScoreTable):
        scores = tuple(table.points[bid][tricks] for bid, tricks in zip(bids, won, strict=True))
    return DealResult(
        len(before), deal.hand_size, 0, None, None, bids, None, (), won, scores, none, none
    )


def _bonuses(view: View, made_now: bool, made_later: bool, deals: int) -> list[Sequence[int]]:
    """Return the adjustments of this deal and of the following deals, by seat."""
    results, rules = [*view.history], view.rules
    for later in range(deals + 1):
        made, bids = (made_later, None) if later else (made_now, view.bids)
        result = _made_up(rules, results, made, bids)
        for adjust in rules.adjustments:
            result = adjusted(result, adjust((*results, result)))
        results.append(result)
    return [result.adjustments for result in results[len(view.history) :]]


def _worth_of_making(view: View, deals_left: int) -> Floats:
    """Return, by side, how much more bonus to expect from making this bid than from missing it.

    The two cases differ only while a run of made bids, or of missed bids, stays unbroken.
    """
    worth = np.zeros(view.players)
    # A plugin's adjustment may need fields that the hypothetical results lack.
    with suppress(Exception):
        for made_later, chance in ((True, _MAKES_BID), (False, 1 - _MAKES_BID)):
            made, missed = (_bonuses(view, now, made_later, deals_left) for now in (True, False))
            chances = chance ** np.arange(deals_left + 1.0)
            # This deal's own bonuses are the same on both paths.
            chances[0] = 0.5
            worth += (chances[:, None] * np.subtract(made, missed)).sum(0)
    return worth[[side[0] for side in view.rules.sides]].astype(np.float32)


def _is_over(rules: Rules, deals: int, first_total: int) -> bool:
    """Return whether the game ends after `deals` deals, if only the first side has points."""
    totals = tuple(first_total if seat in rules.sides[0] else seat for seat in range(rules.players))
    result = DealResult(deals - 1, 1, 0, None, None, (), None, (), (), totals, totals, totals)
    with suppress(Exception):
        return rules.game_over([result] * deals)
    return False


@lru_cache(maxsize=1024)
def _ending(rules: Rules, played: int) -> tuple[int, float, float]:
    """Return the most deals after the next, and the high and low totals that end the game."""
    deals = range(_FURTHEST_DEAL)
    left = next((later for later in deals if _is_over(rules, played + 1 + later, -1)), len(deals))
    totals = range(rules.players, _HIGHEST_TOTAL)
    high, low = (
        bisect_left(totals, True, key=lambda total, s=sign: _is_over(rules, played + 1, s * total))  # type: ignore[misc]
        for sign in (1, -1)
    )
    target = totals[high] if left and high < len(totals) else math.inf
    return left, target, -totals[low] if left and low < len(totals) else -math.inf


def _margins_of(view: View, points: Floats) -> Floats:
    """Return the lead over the mean of the other sides, by sample and candidate."""
    own = points[..., _side_of(view)]
    leads: Floats = own - (points.sum(-1) - own) / (points.shape[-1] - 1)
    return -leads if view.rules.lowest_wins else leads


def _side_of(view: View) -> int:
    return next(number for number, side in enumerate(view.rules.sides) if view.seat in side)


class Stakes:
    """Values the outcomes of one deal for one seat, beyond their points.

    `scale` is roughly the number of points at stake in a typical deal.
    """

    def __init__(self, view: View, scale: float) -> None:
        self._view, rules = view, view.rules
        self._bonuses, self._win = np.zeros(len(rules.sides), np.float32), 0.0
        self._left, self._target, self._floor = _ending(rules, len(view.history))
        self._totals = np.array([view.totals[side[0]] for side in rules.sides], np.float32)
        self._scale = scale
        table = view.deal.scoring
        if rules.adjustments and isinstance(table, ScoreTable) and not table.per_bag:
            self._bonuses = _worth_of_making(view, self._left)
        near = min(self._target - self._totals.max(), self._totals.min() - self._floor)
        if (may_end := near <= 3 * self._scale) or not self._left:
            self._win = self._scale * (_WIN_AT_TARGET if may_end else _WIN)

    @property
    def goes_beyond_points(self) -> bool:
        return bool(self._win or self._bonuses.any())

    def beyond_points(self, outcomes: Outcomes) -> Floats:
        """Return what later bonuses and the chance of winning add to the margins."""
        bonuses = outcomes.made * self._bonuses
        if not self._win:
            return _margins_of(self._view, bonuses)
        totals = self._totals + outcomes.points + bonuses
        near = np.minimum(self._target - totals.max(-1), totals.min(-1) - self._floor)
        left = np.minimum(np.where(near > 0, 1 + near / self._scale, 0), self._left)
        # Measure a lead against the luck in the deals that remain.
        sign = -1 if self._view.rules.lowest_wins else 1
        leads = sign * totals / (self._scale * np.sqrt(0.6 * left + 1e-4))[..., None]
        odds = np.exp(leads - leads.max(-1, keepdims=True))
        chances = odds[..., _side_of(self._view)] / odds.sum(-1)
        return np.asarray(_margins_of(self._view, bonuses) + self._win * chances, np.float32)
