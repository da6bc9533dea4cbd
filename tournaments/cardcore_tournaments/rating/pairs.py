"""Computes each bot's lead over each other bot, with a 95% confidence interval."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, groupby, product

from cardcore_tournaments.planning.run_spec import RunSpec
from cardcore_tournaments.rating.outcomes import Summary
from cardcore_tournaments.rating.run_state import RunState
from cardcore_tournaments.rating.standings import Standing
from cardcore_tournaments.rating.stats import Moments, bounds

_Pair = tuple[int, int]


@dataclass(frozen=True)
class PairLead:
    """Holds one bot's lead over one other bot, in the games in which they were opponents."""

    bot: str
    opponent: str
    games: int
    """The number of games in which the two were on different sides."""
    blocks: int
    """The number of blocks that hold those games. Blocks with the same cards count as one."""
    lead: float
    """The points a game by which `bot` beat `opponent`. Positive is good in every game."""
    lead_low: float | None
    """The lower end of the 95% confidence interval, or None if there are too few blocks."""
    lead_high: float | None
    """The upper end of the 95% confidence interval, or None if there are too few blocks."""
    separated: bool
    """Whether there is an interval and it excludes zero."""


def pair_leads(
    state: RunState, ranking: Sequence[Standing], summaries: Iterable[Summary]
) -> list[PairLead]:
    """Return both directions of every pair that has met, in the order of the `ranking`.

    `summaries` are those of all the run's blocks, in order.
    """
    spec, benched = state.spec, {*state.benched}
    leads: dict[_Pair, Moments] = defaultdict(Moments)
    games: Counter[_Pair] = Counter()
    # Games with the same cards are not independent, so together they make one observation.
    for _, blocks in groupby(enumerate(summaries), lambda block: spec.block_seed(block[0])):
        gaps: dict[_Pair, list[int]] = defaultdict(list)
        for _, summary in blocks:
            for game in _gaps_by_game(summary, spec, benched):
                games.update({pair for pair, _ in game})
                for pair, gap in game:
                    gaps[pair].append(gap)
        for pair, own in gaps.items():
            leads[pair].add(sum(own) / len(own))

    rows, sign = [], -1 if spec.lowest_wins else 1
    for pair, own_leads in leads.items():
        names, lead = [spec.bots[bot].name for bot in pair], sign * own_leads.mean
        counts, radius = (games[pair], own_leads.count), own_leads.trusted_radius
        for (bot, opponent), value in ((names, lead + 0.0), (names[::-1], 0.0 - lead)):
            low, high = bounds(value, radius)
            rows.append(PairLead(bot, opponent, *counts, value, low, high, abs(value) > radius))
    ranks = {row.name: row.rank for row in ranking}
    return sorted(rows, key=lambda row: (ranks[row.bot], ranks[row.opponent]))


def _gaps_by_game(
    summary: Summary, spec: RunSpec, benched: Collection[int]
) -> Iterator[list[tuple[_Pair, int]]]:
    """Yield, for each game, the difference in totals between every two opposing seats.

    Each difference comes with its pair of bots, and is the first bot's total minus the second's.
    """
    table, has_benched = summary.table, any(bot in benched for bot in summary.table)
    for rotation, totals in enumerate(summary.totals):
        sides = [[(seat + rotation) % len(table) for seat in side] for side in spec.sides]
        if has_benched:
            # As in the standings, a bot is not judged on games with a benched partner.
            sides = [
                [p for p in side if not any(table[p] != table[q] in benched for q in side)]
                for side in sides
            ]
        yield [
            ((table[a], table[b]), totals[a] - totals[b])
            if table[a] < table[b]
            else ((table[b], table[a]), totals[b] - totals[a])
            for one, other in combinations(sides, 2)
            for a, b in product(one, other)
            if table[a] != table[b]
        ]
