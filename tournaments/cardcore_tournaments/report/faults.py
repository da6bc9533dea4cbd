"""Says which moves a bot did not make itself, and picks the faults that a page shows."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from cardcore import GameRecord
from cardcore.engine.faults import is_fatal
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
    """Each deal and seat in which a move may have been made for the bot."""
    return {
        (deal, fault.seat)
        for fault in record.faults
        for deal in range(fault.deal, len(record.deals) if is_fatal(fault) else fault.deal + 1)
    }


def fault_examples(run: StoredRun, faulty: Collection[str]) -> dict[str, list[Example]]:
    """For each of the bots that are known to be `faulty`, the first fault of a few sorts."""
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
