"""Packs the games of a block for the results file."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from operator import add, eq, itemgetter, le
from typing import Any, NamedTuple

from cardcore import DealResult, GameRecord, Rules, ScoreTable
from cardcore.engine.rules import Sides, deal_of
from cardcore_tournaments.rating.outcomes import BlockOutcome, Summary, outcome, side_totals
from cardcore_tournaments.storage import codec


class FileUse(NamedTuple):
    """Records that a bot has opened a file."""

    bot: str
    path: str
    is_write: bool


class PlayedBlock(NamedTuple):
    """A block that a worker has played, already encoded and scored to spare the runner."""

    number: int
    summary: str
    games: bytes
    outcome: BlockOutcome
    file_uses: tuple[FileUse, ...] = ()
    """The file uses that the worker has not reported before. They are not stored with the block."""


class TimedGame(NamedTuple):
    """Holds a game's record and, for each seat, the number and total seconds of timed decisions."""

    record: GameRecord
    seconds: Sequence[float]
    decisions: Sequence[int]


def pack_block(
    number: int, table: Sequence[int], rules: Rules, games: list[TimedGame]
) -> PlayedBlock:
    size = len(table)
    totals, faults, with_bids = [], [], []
    moves, micro = [0] * size, [0] * size
    has_bags = _has_bags(rules)
    counts, makes = (_has_bids, le) if has_bags else (is_bid_exactly, eq)
    for rotation, (record, seconds, decisions) in enumerate(games):
        # This reorders a list by seat into a list by place in the table.
        seats = itemgetter(*range(-rotation, size - rotation))
        totals.append(seats(record.totals))
        faulty = [fault.seat for fault in record.faults]
        faults.append(seats([*map(faulty.count, range(size))]))
        results = [deal.result for deal in record.deals if counts(deal.result)]
        with_bids.append([_as_scored(rules, result) for result in results] if has_bags else results)
        moves = [*map(add, moves, seats(decisions))]
        micro = [*map(add, micro, seats([round(time * 1e6) for time in seconds]))]
    bids, made = [sum(map(len, with_bids))] * size, bids_made(rules.sides, with_bids, makes)
    summary = Summary(table, totals, faults, bids, made, moves, micro)
    text = json.dumps(summary, separators=(",", ":"))
    blob = codec.encode([game.record for game in games])
    return PlayedBlock(number, text, blob, outcome(summary, rules.sides, rules.lowest_wins))


def _has_bags(rules: Rules) -> bool:
    """Return whether overtricks are bags, so that taking at least the bid makes it."""
    return all(isinstance(d.scoring, ScoreTable) and d.scoring.per_bag for d in rules.deals)


def _as_scored(rules: Rules, result: DealResult) -> DealResult:
    """Return the result without the tricks of a failed nil that its side's score leaves out."""
    scoring = deal_of(rules, result.number).scoring
    assert isinstance(scoring, ScoreTable)
    return replace(result, won=(*scoring.scored_tricks(result.bids, result.won),))


def _has_bids(result: DealResult) -> bool:
    return {*map(type, result.bids)} == {int}


def is_bid_exactly(result: DealResult) -> bool:
    return codec.has_exact_bids(result.bids, result.tricks, result.kept, result.sides)


def bids_made(
    sides: Sides,
    games: Sequence[Sequence[DealResult | codec.Outline]],
    makes: Callable[[int, int], bool] = eq,
) -> list[int]:
    """Count the bids that each place's side made. `games` holds only the deals that have bids."""
    made = [0] * (players := sum(map(len, sides)))
    for rotation, deals in enumerate(games):
        pairs: list[tuple[Sequence[Any], Sequence[int]]] = [(d.bids, d.won) for d in deals]
        if len(sides) < players:
            pairs = [(side_totals(sides, bids), side_totals(sides, won)) for bids, won in pairs]
        hits = [map(makes, bids, won) for bids, won in pairs]
        for seat, column in enumerate(zip(*hits, strict=True)):
            made[(seat + rotation) % players] += sum(column)
    return made
