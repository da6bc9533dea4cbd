"""Replays a stored game to a bot, with the seed that its seat had."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from cardcore import Bot, DealResult, View
from cardcore.engine.bot import answer
from cardcore.engine.faults import legal_move
from cardcore.model.limits import MAX_PLAYERS
from cardcore.model.moves import Move
from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.entries.specs import read_one
from cardcore_tournaments.hosting.pools.foreground import ForegroundPool
from cardcore_tournaments.hosting.processes.watchdog import Limits
from cardcore_tournaments.hosting.runtime.loader import registry
from cardcore_tournaments.hosting.workers.job import Job, bot_seed
from cardcore_tournaments.hosting.workers.worker import Worker
from cardcore_tournaments.planning.run_spec import EXCERPT, Entry
from cardcore_tournaments.running.isolation import with_files
from cardcore_tournaments.storage.stored_run import StoredGame, StoredRun


class Decision(NamedTuple):
    """Holds one question that a seat was asked, and the move that was made."""

    number: int
    """The number of moves made in the game before this one."""
    view: View
    played: Move


def seat_events(run: StoredRun, game: StoredGame, seat: int) -> Iterator[Decision | DealResult]:
    """Yield one seat's decisions and the results of the deals, in order."""
    rules = run.loaded_game.rules(run.players)
    deals, told = game.record.deals, 0
    for number, (state, move) in enumerate(game.record.replay(rules, game.seed)):
        yield from (deal.result for deal in deals[told : len(state.history)])
        told = len(state.history)
        if state.actor == seat:
            yield Decision(number, state.view(seat), move)
    yield from (deal.result for deal in deals[told:])


def entry_of(run: StoredRun, name: str) -> Entry:
    return next(bot for bot in run.spec.bots if bot.name == name)


def entrant_of(run: StoredRun, entry: Entry) -> Entrant:
    """Return the bot that played as an entry, with its code as it is now."""
    # A league can be moved, so its bots' folders are relative to the results file.
    entrant = read_one(entry.spec, registry(), Path(run.path.parent, entry.folder))
    return _as_entered(entrant, entry)


def named_bot(run: StoredRun, spec: str) -> Entrant:
    """Return the bot that `spec` names. If the run treated it as a hand-in, it stays a hand-in.

    A hand-in that did not play in the run may import the same shipped bots as the run's latest one.
    """
    entrant = read_one(spec, registry())
    hand_ins = [entry for entry in run.spec.bots if entry.is_hand_in]
    if same := [entry for entry in hand_ins if _place_of(entry).target == entrant.target]:
        return _as_entered(entrant, same[0])
    copies = [e for e in hand_ins if _real_file(run, e) == os.path.realpath(entrant.target)]
    limited = [e for e in hand_ins if e.shipped_bots is not None and entrant.is_hand_in]
    return with_imports_of(entrant, like[-1]) if (like := copies or limited) else entrant


def with_imports_of(entrant: Entrant, entry: Entry) -> Entrant:
    """Return the entrant with an entry's withheld bots, unless it is an installed bot itself."""
    shipped = None if entrant.kind == "plugin" else entry.shipped_bots
    return replace(entrant, shipped_bots=None if shipped is None else tuple(shipped))


def _real_file(run: StoredRun, entry: Entry) -> str:
    return os.path.realpath(Path(run.path.parent, entry.folder, _place_of(entry).target))


def _as_entered(entrant: Entrant, entry: Entry) -> Entrant:
    is_hand_in = entrant.is_hand_in or entry.is_hand_in
    home = entrant.home or entry.home
    entrant = replace(entrant, is_hand_in=is_hand_in, optional=is_hand_in, home=home)
    return with_imports_of(entrant, entry)


def _place_of(entry: Entry) -> Entrant:
    """Return a partial `Entrant` that holds only the location of an entry's bot."""
    target = entry.spec.removeprefix("cmd:").removesuffix(f":{entry.settings}")
    return Entrant(entry.name, entry.kind, target, folder=entry.folder, home=entry.home)


class ReplayedSeat:
    """Holds a bot in one seat of a stored game, and passes that game's events to it."""

    def __init__(self, worker: Worker, number: int, seed: int) -> None:
        self.worker, self._number, self._seed = worker, number, seed
        self._bot: Bot | None = None

    def bot(self) -> Bot:
        """Return the bot, creating it on the first call."""
        if self._bot is None:
            self.worker.status[0] = self._number
            self._bot = self.worker.seat(self.worker.job.entrants[0], self._seed, self._number)
        self.worker.status[0] = self._number + MAX_PLAYERS
        return self._bot

    def deliver(self, event: Decision | DealResult) -> Move | None:
        """Pass an event to the bot, and return its move if one is due. A fault is raised."""
        if isinstance(event, DealResult):
            self.bot().deal_ended(event)
            return None
        return legal_move(answer(self.bot(), event.view), event.view)


@contextmanager
def seating(
    run: StoredRun, game: StoredGame, seat: int, entrant: Entrant, limits: Limits
) -> Iterator[ReplayedSeat]:
    """Seat a bot under its own isolation. The limits apply unless it runs in this process."""
    # Only a run's entries have absolute paths, and only a run's bots can share a folder.
    others = [_place_of(e) for e in run.spec.bots if os.path.isabs(e.folder) and not e.error]
    (entrant,) = with_files([entrant], (), others)
    if run.spec.schedule == EXCERPT:
        # The author runs an excerpt in the hand-in's original folder, so give the bot the same
        # files that it had in the league.
        names = entry_of(run, game.seats[seat]).digests
        files = {os.path.abspath(os.path.join(entrant.folder, name)) for name in names}
        entrant = replace(entrant, files=tuple(sorted(files.union(entrant.files))))
    job = Job(run.spec.rules, run.players, (entrant,), limits, run.loaded_game.plugins)
    with closing(ForegroundPool(job, keep_logs=True)) as pool:
        yield ReplayedSeat(pool.worker, seat, bot_seed(game.seed, game.index % run.players, seat))
