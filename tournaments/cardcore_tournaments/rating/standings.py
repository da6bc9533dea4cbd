"""The standings: a row for each bot, best first."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from cardcore_tournaments.rating.run_state import RunState
from cardcore_tournaments.rating.stats import LEAST_FOR_NO_SPREAD, Span, bounds, rank_ranges


@dataclass(frozen=True)
class Standing:
    """Gives one bot's row of the standings. A figure with no games behind it is None."""

    rank: int
    name: str
    mu: float | None
    sigma: float | None
    games: int
    mean_score: float | None
    margin: float | None
    margin_low: float | None
    margin_high: float | None
    win_rate: float | None
    faults: int
    bids_made: float | None
    adjusted_margin: float | None
    adjusted_low: float | None
    adjusted_high: float | None
    rank_best: int
    rank_worst: int
    separated: bool
    """Whether its adjusted interval is clear of that of the next bot."""
    benched: bool
    error: str | None
    """Why it could not be loaded."""
    ms_per_move: float | None


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def played_equally(rows: Sequence[Standing]) -> bool:
    return len({row.games for row in rows if not row.benched}) <= 1


def _in_order(rows: list[Standing]) -> list[Standing]:
    # Sigma falls with games, so taking it off would favour whoever the schedule seats most.
    is_even = played_equally(rows)

    def key(row: Standing) -> tuple[object, ...]:
        rating = (row.mu or 0) - 3 * (row.sigma or 0) * (is_even or row.benched)
        return bool(row.error), row.benched, not row.games, -rating, row.name

    return sorted(rows, key=key)


def standings(state: RunState) -> list[Standing]:
    # Only here, since it imports scipy, which is slow.
    from cardcore_tournaments.rating.adjusted import AdjustedMargins

    fit = AdjustedMargins(state.tally)
    adjusted = {bot: (fit.estimates[bot].margin, radius) for bot, radius in fit.radii().items()}
    bots = range(len(state.spec.bots))
    rows = _in_order([_row(state, bot, *adjusted.get(bot, (None, 0))) for bot in bots])
    active = [row for row in rows if not row.benched]
    spans = [
        Span() if row.adjusted_low is None else Span(row.adjusted_low, row.adjusted_high or 0)
        for row in active
    ]
    ranges = rank_ranges(spans)
    for n, row in enumerate(rows):
        best, worst = (n + 1, n + 1) if row.benched else ranges[n]
        separated = n + 1 >= len(active) or not spans[n].overlaps(spans[n + 1])
        rows[n] = replace(row, rank=n + 1, rank_best=best, rank_worst=worst, separated=separated)
    return rows


def _row(state: RunState, number: int, adjusted: float | None, adjusted_radius: float) -> Standing:
    bot, totals = state.spec.bots[number], state.tally.totals[number]
    margins = totals.margins
    margin = margins.mean if margins.count else None
    radius = (margins if margins.count > 1 else totals.first_games).radius
    if totals.games and len(state.spec.bots) == 1:
        # A bot is exactly as good as its own copies.
        margin = radius = 0.0
    elif not radius and margins.count < LEAST_FOR_NO_SPREAD:
        radius = math.inf
    # With no margin, it has met only benched bots and its own copies.
    fair_games = 0 if margin is None else totals.games - totals.games_with_benched
    fair_wins = totals.wins - totals.wins_with_benched
    mu, sigma = state.tally.ratings.of(number) if totals.games else (None, None)
    margin_low, margin_high = bounds(margin, radius)
    adjusted_low, adjusted_high = bounds(adjusted, adjusted_radius)
    return Standing(
        rank=0,
        name=bot.name,
        mu=mu,
        sigma=sigma,
        games=totals.games,
        mean_score=_ratio(totals.score, totals.games),
        margin=margin,
        margin_low=margin_low,
        margin_high=margin_high,
        win_rate=_ratio(fair_wins, fair_games),
        faults=totals.faults + bool(bot.error),
        bids_made=_ratio(totals.made, totals.bids),
        adjusted_margin=adjusted,
        adjusted_low=adjusted_low,
        adjusted_high=adjusted_high,
        rank_best=0,
        rank_worst=0,
        separated=True,
        benched=number in state.benched or bool(bot.error),
        error=bot.error or None,
        ms_per_move=_ratio(totals.microseconds / 1000, totals.moves),
    )
