"""Finds the moves that a bot did not make itself, and picks the faults that a page shows."""

import math
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from cardcore import GameRecord
from cardcore.engine.record import Fault
from cardcore_tournaments.output.transcript import sort_of
from cardcore_tournaments.storage.stored_run import StoredRun

_SORTS, _FAULTY_GAMES = 5, 3000


class Example(NamedTuple):
    """Holds a fault, its game, and its number among that game's faults."""

    fault: Fault
    game: int
    number: int


def spoilt_deals(record: GameRecord) -> set[tuple[int, int]]:
    """Return each deal and seat in which at least one move was made for the bot.

    A fault costs the move at which it happened, if any, and a fatal fault costs all later moves.
    A fault in `deal_ended` has its deal's number but the next move's, so it matches no move.
    """
    if not record.faults:
        return set()
    failed = {(fault.deal, fault.move, fault.seat) for fault in record.faults}
    replaced = {fault.seat: fault.move for fault in reversed(record.faults) if fault.fatal}
    moves = ((deal, answer.seat) for deal, own in enumerate(record.deals) for answer in own.answers)
    return {
        (deal, seat)
        for move, (deal, seat) in enumerate(moves)
        if (deal, move, seat) in failed or move >= replaced.get(seat, math.inf)
    }


def fault_examples(run: StoredRun, faulty: Collection[str]) -> dict[str, list[Example]]:
    """Return the first fault of each sort, up to five sorts, for each of the `faulty` bots."""
    sorts: dict[str, dict[object, Example]] = {name: {} for name in faulty}
    waiting = set(faulty)
    for seen, game in enumerate(run.faulty() if faulty else ()):
        for number, fault in enumerate(game.record.faults):
            own = sorts.get(name := game.seats[fault.seat])
            waiting.discard(name)
            if own is not None and len(own) < _SORTS:
                own.setdefault(sort_of(fault), Example(fault, game.index, number))
        if seen >= _FAULTY_GAMES and not waiting:
            break
    return defaultdict(list, {name: [*own.values()] for name, own in sorts.items()})
