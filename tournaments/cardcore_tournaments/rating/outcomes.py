"""Computes the scores, wins, margins and places of the bots in one block."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple

from cardcore.engine.rules import Sides


class Summary(NamedTuple):
    """Holds all that the standings need of a block. Lists are by place in `table`, not by seat."""

    table: Sequence[int]
    """The entrant in each seat of the block's first game."""
    totals: Sequence[Sequence[int]]
    """The final totals of each game."""
    faults: Sequence[Sequence[int]]
    """The numbers of faults in each game."""
    bids: Sequence[int]
    made: Sequence[int]
    """The number of bids that the side made."""
    moves: Sequence[int]
    microseconds: Sequence[int]


@dataclass(slots=True)
class Counts:
    """Sums one entrant's figures over some games, its copies taken together."""

    score: float = 0.0
    wins: float = 0.0
    faults: int = 0
    faulty_games: int = 0
    bids: int = 0
    made: int = 0
    moves: int = 0
    microseconds: int = 0


@dataclass(slots=True)
class Share(Counts):
    """Holds one entrant's part in a block."""

    margins: list[float] = field(default_factory=list)
    """The margin in each game. The list is empty if the entrant had no opponent."""


class Placing(NamedTuple):
    """Ranks one side in a block. Placings sort with the best first."""

    place: float
    """The side's mean place over the games, where 0 is first."""
    cost: float
    """The mean score, signed so that lower is better. It breaks ties of place."""
    side: tuple[int, ...]


class BlockOutcome(NamedTuple):
    """Says what a block adds to each entrant's totals, and how its sides ranked."""

    shares: dict[int, Share]
    ranking: list[Placing]


class _SideResult(NamedTuple):
    """Orders the sides of one game. A side with a fault places last, whatever its total."""

    faulty: bool
    cost: int


def side_totals(sides: Sides, by_seat: Sequence[Any]) -> Sequence[Any]:
    """Return, for each seat, the sum of the bids or tricks of that seat's whole side."""
    if len(sides) == len(by_seat):
        return by_seat
    totals = {seat: sum([by_seat[s] for s in side]) for side in sides for seat in side}
    return [totals[seat] for seat in range(len(by_seat))]


def _wins(
    members: Sequence[tuple[int, ...]], results: Sequence[_SideResult]
) -> Iterator[tuple[tuple[int, ...], float]]:
    """Yield the entrants of each side that won a game, with that side's share of the win.

    More copies must not mean more wins. Where the numbers of copies differ, the game is judged
    again for each choice of one copy of every side.
    """
    copies: dict[tuple[int, ...], list[int]] = {}
    for side, names in enumerate(members):
        copies.setdefault(names, []).append(side)
    is_even = len({*map(len, copies.values())}) == 1
    contests = [tuple(range(len(members)))] if is_even else [*product(*copies.values())]
    for sides in filter(None, contests):
        best = min(results[side] for side in sides)
        winners = [side for side in sides if results[side] == best and not best.faulty]
        yield from ((members[side], 1 / len(winners) / len(contests)) for side in winners)


def outcome(
    summary: Summary, sides: Sides, lowest_wins: bool, absent: Collection[int] = ()
) -> BlockOutcome:
    """Compute a block's outcome, leaving out every side that holds an `absent` entrant."""
    table, sign = summary.table, -1 if lowest_wins else 1
    size = len(table)
    if len(sides) == size == len({*table}) and not absent and not any(map(any, summary.faults)):
        return _usual_outcome(summary, sign)
    places: dict[int, list[int]] = {}
    for place, entrant in enumerate(table):
        places.setdefault(entrant, []).append(place)
    shares = {entrant: Share() for entrant in places}
    place_sum, cost_sum, seatings = (dict.fromkeys(places, 0.0) for _ in range(3))
    lineups = set()
    for rotation, (totals, faults) in enumerate(zip(summary.totals, summary.faults, strict=True)):
        teams = [[(seat + rotation) % size for seat in side] for side in sides]
        if absent:
            teams = [team for team in teams if not any(table[place] in absent for place in team)]
        members = [tuple(sorted({table[place] for place in team})) for team in teams]
        lineups.add(frozenset(members))
        results = [
            _SideResult(any(faults[p] for p in team), -sign * sum([totals[p] for p in team]))
            for team in teams
        ]
        order = sorted(results)
        scores = {e: sum([totals[place] for place in own]) / len(own) for e, own in places.items()}
        for team, names, result in zip(teams, members, results, strict=True):
            tied = order.count(result)
            for entrant in names:
                place_sum[entrant] += order.index(result) + (tied - 1) / 2
                cost_sum[entrant] += result.cost / len(team)
                seatings[entrant] += 1
        for names, wins in _wins(members, results):
            for entrant in names:
                shares[entrant].wins += wins
        present = {entrant for names in members for entrant in names}
        for entrant, share in shares.items():
            share.score += scores[entrant]
            if any(faults) and (count := sum(faults[place] for place in places[entrant])):
                share.faults += count
                share.faulty_games += 1
            if entrant in present:
                side = {e for names in members if entrant in names for e in names}
                if others := [scores[other] for other in sorted(present - side)]:
                    share.margins.append(sign * (scores[entrant] - sum(others) / len(others)))
    for place, entrant in enumerate(table):
        share = shares[entrant]
        share.bids += summary.bids[place]
        share.made += summary.made[place]
        share.moves += summary.moves[place]
        share.microseconds += summary.microseconds[place]
    groups = sorted(lineups.pop())
    if lineups or sum(map(len, groups)) > len({e for group in groups for e in group}):
        # Partners changed within the block, so each entrant is rated alone.
        groups = [(entrant,) for entrant in places if seatings[entrant]]
    means = {e: (place_sum[e] / n, cost_sum[e] / n) for e, n in seatings.items() if n}
    return BlockOutcome(shares, sorted(Placing(*means[group[0]], group) for group in groups))


def _usual_outcome(summary: Summary, sign: int) -> BlockOutcome:
    """Compute `outcome` quickly, for a table of different bots with no partners or faults."""
    table, totals, _, bids, made, moves, micro = summary
    size = len(table)
    games = [(game, sum(game), sorted(game, reverse=sign > 0)) for game in totals]
    shares, ranking = {}, []
    for place, entrant in enumerate(table):
        share = shares[entrant] = Share(bids=bids[place], made=made[place], moves=moves[place])
        share.microseconds = micro[place]
        places = 0.0
        for game, whole, order in games:
            own = game[place]
            ahead, tied = order.index(own), order.count(own)
            places += ahead + (tied - 1) / 2
            share.score += own
            share.wins += 0 if ahead else 1 / tied
            share.margins.append(sign * (own - (whole - own) / (size - 1)))
        ranking.append(Placing(places / size, -sign * share.score / size, (entrant,)))
    return BlockOutcome(shares, sorted(ranking))
