"""Seats bots, and plays blocks with them."""

import os
import re
import shutil
import tempfile
import threading
from collections.abc import Callable, Collection, MutableSequence
from contextlib import suppress
from functools import partial

from cardcore import Bot, Card, InputError, load_game
from cardcore.engine.faults import Failure
from cardcore.engine.record import Fault
from cardcore.engine.referee import IDLE, Referee
from cardcore.model.limits import MAX_PLAYERS
from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.hosting.processes.watchdog import start_polling
from cardcore_tournaments.hosting.runtime.bot_runtime import HOST, BotRuntime, Stage
from cardcore_tournaments.hosting.runtime.file_log import FileLog
from cardcore_tournaments.hosting.runtime.loader import registry
from cardcore_tournaments.hosting.runtime.notebook_run import capped
from cardcore_tournaments.hosting.runtime.statements import with_cell
from cardcore_tournaments.hosting.seats.command_bot import CommandBot
from cardcore_tournaments.hosting.seats.hosts import Hosts
from cardcore_tournaments.hosting.seats.python_bot import PythonBot
from cardcore_tournaments.hosting.seats.remote_bot import DoubtfulFailure, RemoteBot
from cardcore_tournaments.hosting.workers.job import Block, Checked, Job, bot_seed
from cardcore_tournaments.hosting.workers.status import BLOCK, REMOTE, ROTATION, STAGE, TURN
from cardcore_tournaments.planning.schedule import seated
from cardcore_tournaments.storage.blocks import PlayedBlock, TimedGame, pack_block

_NO_SPACE = re.compile(
    "No space left|ENOSPC|disk is full|No usable temporary|requested and 0 written"
)
_NEARLY_FULL = 100 << 20


class _PlayAgain(Exception):
    """Ends a game so that it is replayed, because a fault may have had an outside cause."""


class Worker:
    """Seats bots and plays blocks with them."""

    def __init__(self, job: Job, status: MutableSequence[int], keep_logs: bool) -> None:
        self.job, self.status = job, status
        self.rules = load_game(job.config, registry(), plugins=job.plugins).rules(job.players)
        self.runtime = BotRuntime(self.rules, self._seat_now, self._report, alone=False)
        config = job.config if self.hosts_python() else None
        self.hosts = Hosts(config, job.plugins, self.rules, job.entrants, job.limits, keep_logs)
        self.remote_bots: dict[int, RemoteBot] = {}
        self._elsewhere: set[int] = set()
        self._doubted: set[int] | None = None
        """The seats whose doubtful faults have already replayed this game. None forbids replays."""
        self._closed, self._polling = threading.Event(), False
        self._file_bots: dict[int, str] = {}
        """The names of the file bots that run inside this process, by seat."""
        self._files = FileLog(self._file_bot_now)
        if any(bot.kind == "file" and bot.isolation == "worker" for bot in job.entrants):
            self._files.install()

    def hosts_python(self) -> bool:
        """Return whether a Python bot may get its own process, which needs the compiled rules."""
        return True

    def _seat_now(self) -> int:
        return self.status[TURN] % MAX_PLAYERS

    def _file_bot_now(self) -> str | None:
        is_a_bot = (
            self.status[TURN] != IDLE and threading.current_thread() is threading.main_thread()
        )
        return self._file_bots.get(self._seat_now()) if is_a_bot else None

    def _report(self, stage: Stage) -> None:
        self.status[STAGE] = stage

    def check(self, entrant: int, alone: Collection[int]) -> Checked:
        """Load and instantiate a bot, to see whether it can play at all."""
        self._doubted = set()
        while True:
            with suppress(_PlayAgain):
                checked = self._check(self.job.entrants[entrant], entrant in alone)
                return checked._replace(file_uses=self._files.take_news())

    def _check(self, entrant: Entrant, alone: bool) -> Checked:
        self.status[BLOCK], self.status[ROTATION], self.status[TURN] = -1, 0, 0
        try:
            bot = self.seat(entrant, 0, 0, alone)
        except BaseException as error:
            return Checked(self.explain(0, error).fault)
        finally:
            self.end_game()
        skipped = (
            bot.skipped if isinstance(bot, RemoteBot) else self.runtime.loader.skipped(entrant)
        )
        return Checked(None, skipped=capped(skipped))

    def play(self, blocks: list[Block], alone: Collection[int]) -> list[PlayedBlock]:
        return [self._play_block(block, alone) for block in blocks]

    def _play_block(self, block: Block, alone: Collection[int]) -> PlayedBlock:
        games: list[TimedGame] = []
        decks: list[tuple[Card, ...]] = []
        self._doubted, entrants = set(), self.job.entrants
        table, regulars = ([entrants[n].name for n in own] for own in (block.table, block.regulars))
        self.hosts.begin_block(table, regulars, block.seed)
        while len(games) < self.job.players:
            with suppress(_PlayAgain):
                games.append(self._play_game(block, len(games), alone, decks))
                self._doubted.clear()
        played = pack_block(block.number, block.table, self.rules, games)
        return played._replace(file_uses=self._files.take_news())

    def _play_game(
        self, block: Block, rotation: int, alone: Collection[int], decks: list[tuple[Card, ...]]
    ) -> TimedGame:
        self.status[BLOCK], self.status[ROTATION] = block.number, rotation
        timed = self._is_timed(block.number, rotation)
        referee = Referee(self.rules, block.seed, self.status, self.explain, timed, decks)
        try:
            for seat, bot in enumerate(seated(block.table, rotation)):
                entrant, seed = self.job.entrants[bot], bot_seed(block.seed, rotation, seat)
                referee.seat(
                    seat, partial(self.seat, entrant, seed, seat, bot in alone, block.seed)
                )
            record = referee.play()
        finally:
            referee.bots.clear()
            self.end_game()
        return TimedGame(record, referee.seconds, [n * timed for n in referee.decisions])

    def _is_timed(self, block: int, rotation: int) -> bool:
        """Return whether to time a game. Timing slows quick bots by a tenth, so it is sampled."""
        players = self.job.players
        early = block < 10 * len(self.job.entrants)
        return rotation == block // (1 if early else 5) % players and (early or block % 5 == 0)

    def seat(
        self, entrant: Entrant, seed: int, seat: int, alone: bool = False, cards: int = -1
    ) -> Bot:
        """Seat a bot and return it. `cards` is the seed of the game's cards.

        If `alone` is true, the bot gets its own process whatever its isolation.
        """
        if entrant.option_files:
            entrant = entrant.with_options_from_anywhere()
        if entrant.isolation == "worker" and not alone:
            if entrant.kind == "file":
                self._file_bots[seat] = entrant.name
            return self.runtime.seat(entrant, seed)
        self._elsewhere.add(seat)
        self.status[REMOTE] |= 1 << seat
        if not self._polling:
            self._polling = True
            start_polling(self._polls, self.job.limits, self._closed)
        kind = CommandBot if entrant.kind == "cmd" else PythonBot
        bot = self.remote_bots[seat] = kind(entrant, self.hosts, self.job.limits, cards)
        bot.start(seed, seat)
        return bot

    def _polls(self) -> list[Callable[[], None]]:
        return [self.hosts.affinity.poll, *(bot.poll for bot in self.remote_bots.copy().values())]

    def end_game(self) -> None:
        if self._elsewhere:
            for seat in [*self.remote_bots]:
                self.status[TURN] = seat
                self.remote_bots[seat].close()
                del self.remote_bots[seat]
            self.hosts.affinity.release()
            self._elsewhere.clear()
        self._file_bots.clear()
        self.status[TURN], self.status[REMOTE] = IDLE, 0

    def explain(self, seat: int, error: BaseException) -> Failure:
        """Return the failure to charge to a seat, or raise the error if no bot is to blame."""
        failure = self._failure_of(seat, error)
        failure.fault = with_cell(failure.fault)
        return failure

    def _failure_of(self, seat: int, error: BaseException) -> Failure:
        if seat not in self._elsewhere:
            return Failure.of(error, host=HOST)
        if not isinstance(error, Failure):
            raise error
        doubted = self._doubted
        if isinstance(error, DoubtfulFailure) and doubted is not None and seat not in doubted:
            doubted.add(seat)
            # Whatever ended this host may also have ended the bot's idle hosts.
            self.hosts.discard(self.remote_bots[seat].entrant)
            raise _PlayAgain
        if (entrant := self.remote_bots[seat].entrant).isolation != "sandbox":
            _check_disks(error.fault, entrant)
        return Failure.of(error, self.remote_bots[seat].host.log.read()[0])

    def close(self) -> None:
        self.end_game()
        self._files.remove()
        self.hosts.close()
        self._closed.set()


def _check_disks(fault: Fault, entrant: Entrant) -> None:
    """Raise InputError if a bot has failed for lack of space, and a disk is indeed full."""
    if _NO_SPACE.search(fault.message + fault.traceback + fault.output):
        folders = [os.environ.get("TMPDIR", ""), os.curdir, entrant.folder]
        with suppress(OSError):
            folders.insert(1, tempfile.gettempdir())
        for folder in map(os.path.abspath, filter(os.path.isdir, folders)):
            if (free := shutil.disk_usage(folder).free) < _NEARLY_FULL:
                raise InputError(
                    f"The disk of {folder} is full ({free >> 10:,} KB free), and the bot "
                    f"'{entrant.name}' could not write. Free some space on that disk."
                )
