"""The standings: a row for each bot, best first."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace

from cardcore_tournaments.course import Course
from cardcore_tournaments.strengths import Estimate


@dataclass(frozen=True)
class Standing:
    """A figure is None where there are no games to base it on."""

    rank: int
    name: str
    mu: float
    sigma: float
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
    """Whether the data put it clearly ahead of the next bot."""
    benched: bool
    error: str | None
    """Why it could not be loaded."""
    ms_per_move: float | None


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def _bounds(centre: float | None, radius: float) -> tuple[float | None, float | None]:
    if centre is None or math.isinf(radius):
        return None, None
    return centre - radius, centre + radius


def standings(course: Course) -> list[Standing]:
    tally, bots = course.tally, course.terms.bots
    adjusted = tally.meetings.estimates([totals.margins for totals in tally.totals])
    rows = [_row(course, number, adjusted.get(number)) for number in range(len(bots))]
    rows.sort(key=lambda row: (bool(row.error), row.benched, 3 * row.sigma - row.mu, row.name))
    active = [row for row in rows if not row.benched]
    spans = [
        (-math.inf, math.inf)
        if row.adjusted_low is None or row.adjusted_high is None
        else (row.adjusted_low - 1e-9, row.adjusted_high + 1e-9)
        for row in active
    ]
    lows, highs = (sorted(span[end] for span in spans) for end in (0, 1))
    ranked = []
    for rank, row in enumerate(rows, 1):
        best, worst, separated = rank, rank, True
        if rank <= len(active):
            low, high = spans[rank - 1]
            best = min(rank, 1 + len(active) - bisect_right(lows, high))
            worst = max(rank, len(active) - bisect_left(highs, low))
            separated = rank == len(active) or low > spans[rank][1]
        ranked.append(
            replace(row, rank=rank, rank_best=best, rank_worst=worst, separated=separated)
        )
    return ranked


def _row(course: Course, number: int, adjusted: Estimate | None) -> Standing:
    bot, totals = course.terms.bots[number], course.tally.totals[number]
    margins = totals.margins
    margin = margins.mean if totals.games else None
    radius = (margins if margins.count > 1 else totals.first_games).radius
    if totals.games and len(course.terms.bots) == 1:
        # A bot is exactly as good as its own copies.
        radius = 0.0
    fair_games = totals.games - totals.eased_games
    wins = (
        _ratio(totals.wins - totals.eased_wins, fair_games)
        if fair_games
        else _ratio(totals.wins, totals.games)
    )
    adjusted_margin = adjusted.margin if adjusted else None
    mu, sigma = course.tally.ratings.of(number)
    margin_low, margin_high = _bounds(margin, radius)
    adjusted_low, adjusted_high = _bounds(
        adjusted_margin, adjusted.radius if adjusted else math.inf
    )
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
        win_rate=wins,
        faults=totals.faults + bool(bot.error),
        bids_made=_ratio(totals.made, totals.bids),
        adjusted_margin=adjusted_margin,
        adjusted_low=adjusted_low,
        adjusted_high=adjusted_high,
        rank_best=0,
        rank_worst=0,
        separated=True,
        benched=number in course.benched or bool(bot.error),
        error=bot.error or None,
        ms_per_move=_ratio(totals.microseconds / 1000, totals.moves),
    )
