"""Computes the standings, which have a row for each bot with the best bot first."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from cardcore_tournaments.rating.run_state import RunState
from cardcore_tournaments.rating.stats import LEAST_FOR_NO_SPREAD, Span, bounds, rank_ranges


@dataclass(frozen=True)
class Standing:
    """Holds one bot's row of the standings.

    A figure is None if it has no games behind it, and an interval is None after too few blocks.
    """

    rank: int
    """The bot's place, from 1."""
    name: str
    """The bot's name."""
    mu: float | None
    """The TrueSkill rating, which starts at 25."""
    sigma: float | None
    """The standard deviation of the rating."""
    games: int
    """The number of games that the bot played."""
    mean_score: float | None
    """The bot's mean total at the end of a game."""
    margin: float | None
    """The points a game by which the bot beat its opponents' mean. Positive is always good."""
    margin_low: float | None
    """The lower end of the margin's 95% confidence interval."""
    margin_high: float | None
    """The upper end of the margin's 95% confidence interval."""
    win_rate: float | None
    """The share of games that the bot won, from 0 to 1. A shared win counts in part."""
    faults: int
    """The number of the bot's errors, illegal moves, timeouts, crashes and excesses of memory."""
    bids_made: float | None
    """The share of bids that the bot's side made, from 0 to 1."""
    adjusted_margin: float | None
    """The margin that the bot would have if it had met every other bot equally often."""
    adjusted_low: float | None
    """The lower end of the adjusted margin's 95% confidence interval."""
    adjusted_high: float | None
    """The upper end of the adjusted margin's 95% confidence interval."""
    rank_best: int
    """The best place that the adjusted intervals allow."""
    rank_worst: int
    """The worst place that the adjusted intervals allow."""
    separated: bool
    """Whether the adjusted interval does not overlap that of the next bot."""
    benched: bool
    """Whether the bot was taken out for having too many faults, or could not be loaded."""
    error: str | None
    """The reason why the bot could not be loaded, or None."""
    ms_per_move: float | None
    """The mean time for one move in milliseconds, from a sample of the games."""


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def played_equally(rows: Sequence[Standing]) -> bool:
    """Return whether all the bots that are not benched have played the same number of games."""
    return len({row.games for row in rows if not row.benched}) <= 1


def _in_order(rows: list[Standing]) -> list[Standing]:
    # Sigma falls with games, so subtracting it would favour the bots that play most.
    is_even = played_equally(rows)

    def key(row: Standing) -> tuple[object, ...]:
        rating = (row.mu or 0) - 3 * (row.sigma or 0) * (is_even or row.benched)
        return bool(row.error), row.benched, not row.games, -rating, row.name

    return sorted(rows, key=key)


def standings(state: RunState) -> list[Standing]:
    """Return a row for each bot, with the best bot first and benched bots last."""
    # The import is deferred, since it imports scipy, which is slow.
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
    margin = totals.margins.mean if totals.margins.count else None
    margins = totals.independent
    radius = (margins if margins.count > 1 else totals.first_games).radius
    if totals.games and len(state.spec.bots) == 1:
        # A bot is exactly as good as its own copies.
        margin = radius = 0.0
    elif not radius and margins.count < LEAST_FOR_NO_SPREAD:
        radius = math.inf
    # A bot with no margin has met only benched bots and its own copies.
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
