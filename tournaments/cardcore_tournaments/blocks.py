"""What one block says about the bots that played it."""

from __future__ import annotations

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from operator import add, eq, itemgetter
from typing import NamedTuple

from cardcore import GameRecord, Rules
from cardcore.rules import Sides
from cardcore_tournaments import codec


class Summary(NamedTuple):
    """All that the standings need. Each list is by place in `table`, not by seat."""

    table: Sequence[int]
    totals: Sequence[Sequence[int]]
    """By rotation."""
    faults: Sequence[Sequence[int]]
    """By rotation."""
    bids: Sequence[int]
    made: Sequence[int]
    moves: Sequence[int]
    microseconds: Sequence[int]


@dataclass(slots=True)
class Share:
    """One entrant's part in a block, its copies taken together. Sums are over the games."""

    score: float = 0.0
    wins: float = 0.0
    faults: int = 0
    faulty_games: int = 0
    bids: int = 0
    made: int = 0
    moves: int = 0
    microseconds: int = 0
    margins: list[float] = field(default_factory=list)
    """By game; empty if it had no opponent."""
    side: tuple[int, ...] = ()
    """The entrants on its side, itself among them."""
    opponents: tuple[int, ...] = ()


Ranking = list[tuple[tuple[int, ...], tuple[float, float]]]
"""Each side's entrants, and a key that is lower for a better block."""


class Outcome(NamedTuple):
    shares: dict[int, Share]
    ranking: Ranking


class Played(NamedTuple):
    """A block as a worker returns it, with as much as possible done for the runner."""

    number: int
    summary: str
    games: bytes
    outcome: Outcome


def summarise(
    number: int,
    table: tuple[int, ...],
    rules: Rules,
    games: Sequence[tuple[GameRecord, Sequence[float], Sequence[int]]],
) -> Played:
    """`games` holds each rotation's record, and the seconds and timed decisions of each seat."""
    size = len(table)
    totals, faults = [], []
    bids, made, moves, micro = ([0] * size for _ in range(4))
    for rotation, (record, seconds, decisions) in enumerate(games):
        # The seat of each place in the table.
        seats = itemgetter(*range(-rotation, size - rotation))
        totals.append(seats(record.totals))
        faulty = [fault.seat for fault in record.faults]
        faults.append(seats([*map(faulty.count, range(size))]))
        results = [deal.result for deal in record.deals if None not in deal.result.bids]
        hits = [*map(sum, zip(*[map(eq, r.bids, r.won) for r in results], strict=True))]
        bids = [count + len(results) for count in bids]
        made = [*map(add, made, seats(hits or [0] * size))]
        moves = [*map(add, moves, seats(decisions))]
        micro = [*map(add, micro, seats([round(time * 1e6) for time in seconds]))]
    summary = Summary(table, totals, faults, bids, made, moves, micro)
    text = json.dumps(summary, separators=(",", ":"))
    blob = codec.encode([record for record, _, _ in games])
    return Played(number, text, blob, outcome(summary, rules.sides, rules.lowest_wins))


def outcome(
    summary: Summary, sides: Sides, lowest_wins: bool, absent: Collection[int] = ()
) -> Outcome:
    """Sides that hold an `absent` entrant are left out, as if they had not been at the table."""
    table, sign = summary.table, -1 if lowest_wins else 1
    size = len(table)
    if len(sides) == size == len({*table}) and not absent and not any(map(any, summary.faults)):
        return _usual_outcome(summary, sign)
    places: dict[int, list[int]] = {}
    for place, entrant in enumerate(table):
        places.setdefault(entrant, []).append(place)
    shares = {entrant: Share() for entrant in places}
    keys: dict[int, list[float]] = {entrant: [0.0, 0.0, 0] for entrant in places}
    lineups = set()
    for rotation, (totals, faults) in enumerate(zip(summary.totals, summary.faults, strict=True)):
        teams = [[(seat + rotation) % size for seat in side] for side in sides]
        if absent:
            teams = [team for team in teams if not any(table[place] in absent for place in team)]
        members = [tuple(sorted({table[place] for place in team})) for team in teams]
        lineups.add(frozenset(members))
        # A side with a fault places last, whatever its total.
        results = [
            (any(faults[place] for place in team), -sign * sum([totals[place] for place in team]))
            for team in teams
        ]
        order = sorted(results)
        scores = {e: sum([totals[place] for place in own]) / len(own) for e, own in places.items()}
        for team, names, result in zip(teams, members, results, strict=True):
            tied = order.count(result)
            for entrant in names:
                key = keys[entrant]
                key[0] += order.index(result) + (tied - 1) / 2
                key[1] += result[1] / len(team)
                key[2] += 1
                if result == order[0] and not result[0]:
                    shares[entrant].wins += 1 / tied
        present = {entrant for names in members for entrant in names}
        for entrant, share in shares.items():
            share.score += scores[entrant]
            if any(faults) and (count := sum(faults[place] for place in places[entrant])):
                share.faults += count
                share.faulty_games += 1
            if entrant in present:
                side = {e for names in members if entrant in names for e in names}
                share.side, share.opponents = tuple(sorted(side)), tuple(sorted(present - side))
                if others := [scores[other] for other in share.opponents]:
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
        groups = [(entrant,) for entrant in sorted(keys) if keys[entrant][2]]
    ranking = [(g, (keys[g[0]][0] / keys[g[0]][2], keys[g[0]][1] / keys[g[0]][2])) for g in groups]
    return Outcome(shares, ranking)


def _usual_outcome(summary: Summary, sign: int) -> Outcome:
    """`outcome` for a table of different bots, each alone and faultless, in a third of the time."""
    table, totals, _, bids, made, moves, micro = summary
    size, everyone = len(table), sorted(table)
    games = [(game, sum(game), sorted(game, reverse=sign > 0)) for game in totals]
    shares, ranking = {}, []
    for place, entrant in enumerate(table):
        share = shares[entrant] = Share(
            0.0, 0.0, 0, 0, bids[place], made[place], moves[place], micro[place]
        )
        share.side, share.opponents = (entrant,), tuple([e for e in everyone if e != entrant])
        places = 0.0
        for game, whole, order in games:
            own = game[place]
            ahead, tied = order.index(own), order.count(own)
            places += ahead + (tied - 1) / 2
            share.score += own
            share.wins += 0 if ahead else 1 / tied
            share.margins.append(sign * (own - (whole - own) / (size - 1)))
        ranking.append((share.side, (places / size, -sign * share.score / size)))
    return Outcome(shares, sorted(ranking))
