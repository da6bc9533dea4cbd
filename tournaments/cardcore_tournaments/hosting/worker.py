"""Plays blocks. As a script, it is the process that a supervisor starts."""

from __future__ import annotations

import gc
import os
import sys
import threading
import traceback
from collections.abc import Callable, Collection, Mapping, MutableSequence
from contextlib import suppress
from functools import partial
from typing import Any, cast

from cardcore import Bot, Card, DealResult, View, load_game
from cardcore.bot import answer
from cardcore.faults import Failure
from cardcore.record import Fault
from cardcore.referee import IDLE, SEATS, Referee
from cardcore_tournaments.blocks import Played, summarise
from cardcore_tournaments.entrants import Entrant
from cardcore_tournaments.hosting.board import ALONE, BLOCK, EVERY_BOT, ROTATION, THIS_BOT, Board
from cardcore_tournaments.hosting.command import CommandBot
from cardcore_tournaments.hosting.guest import Guest
from cardcore_tournaments.hosting.house import HOST, House, cap_memory, shared_settings
from cardcore_tournaments.hosting.huddle import Huddle
from cardcore_tournaments.hosting.isolated import IsolatedBot, Nursery
from cardcore_tournaments.hosting.job import Block, Job, bot_seed, seated
from cardcore_tournaments.hosting.link import Link
from cardcore_tournaments.hosting.loader import registry
from cardcore_tournaments.hosting.watch import patrol

Verdicts = Mapping[tuple[int, int, int], tuple[int, Fault]]
"""By block, rotation and seat: the pulse at which that bot took a worker down, and how."""


def _fatal(fault: Fault) -> Failure:
    return Failure(fault.kind, fault.message, fault.traceback, fault.output, fatal=True)


class Doomed(Bot):
    """Plays a game again up to the move that killed the last worker, and fails there instead."""

    def __init__(self, bot: Bot, pulse: MutableSequence[int], beat: int, fault: Fault) -> None:
        self.bot, self.pulse, self.beat, self.fault = bot, pulse, beat, fault

    def _alive(self) -> Bot:
        if self.pulse[0] >= self.beat:
            raise _fatal(self.fault)
        return self.bot

    def choose(self, view: View) -> Any:
        return answer(self._alive(), view)

    bid = play = choose

    def deal_ended(self, result: DealResult) -> None:
        self._alive().deal_ended(result)


class Worker:
    def __init__(self, job: Job, board: Board) -> None:
        self.job, self.board = job, board
        self.rules = load_game(job.config, registry()).rules(job.players)
        self.house = House(self.rules, board)
        self.pulse = cast(MutableSequence[int], board.numbers)
        self.nursery = Nursery(job)
        self.huddle = Huddle()
        self.guests: dict[int, Guest] = {}
        self._boards: dict[int, Board] = {}

    def check(self, entrant: int, alone: Collection[int]) -> Fault | None:
        """Load a bot and make one, to see whether it can play at all."""
        self._new_game(-1, 0)
        self.pulse[0] = 0
        try:
            self.seat(self.job.entrants[entrant], 0, 0, entrant in alone)
        except BaseException as error:
            return self.explain(0, error).fault
        finally:
            self.end_game()
        return None

    def play(self, blocks: list[Block], alone: Collection[int], verdicts: Verdicts) -> list[Played]:
        return [self._play_block(block, alone, verdicts) for block in blocks]

    def _play_block(self, block: Block, alone: Collection[int], verdicts: Verdicts) -> Played:
        games = []
        decks: list[tuple[Card, ...]] = []
        for rotation in range(self.job.players):
            self._new_game(block.number, rotation)
            makers: list[Callable[[], Bot]] = []
            for seat, entrant in enumerate(seated(block.table, rotation)):
                seed = bot_seed(block.seed, rotation, seat)
                make = partial(self.seat, self.job.entrants[entrant], seed, seat, entrant in alone)
                verdict = verdicts.get((block.number, rotation, seat))
                makers.append(partial(self._doomed, make, *verdict) if verdict else make)
            timed = self._is_timed(block.number, rotation)
            referee = Referee(self.rules, block.seed, self.pulse, self.explain, timed)
            try:
                record = referee.play(makers, decks)
                games.append((record, referee.seconds, [n * timed for n in referee.decisions]))
            finally:
                self.end_game()
        return summarise(block.number, block.table, self.rules, games)

    def _is_timed(self, block: int, rotation: int) -> bool:
        """Reading the clock costs quick bots a tenth of their time, so games are sampled."""
        players = self.job.players
        early = block < 10 * len(self.job.entrants)
        return rotation == block // (1 if early else 5) % players and (early or block % 5 == 0)

    def _doomed(self, make: Callable[[], Bot], beat: int, fault: Fault) -> Bot:
        if beat < SEATS:
            raise _fatal(fault)
        return Doomed(make(), self.pulse, beat, fault)

    def seat(self, entrant: Entrant, seed: int, seat: int, alone: bool) -> Bot:
        if entrant.kind != "cmd" and not alone:
            return self.house.seat(entrant, seed)
        # Starting a process is the worker's time, not the bot's.
        self.pulse[0] = IDLE
        if seat not in self._boards:
            path = self.board.path and f"{self.board.path}-{seat}"
            self._boards[seat] = Board(path, create=True)
        board = self._boards[seat]
        board.reset()
        if entrant.kind == "cmd":
            self.guests[seat] = command = CommandBot(self.pulse, board, self.job.limits)
            command.start(entrant, self.rules, seed, seat)
        else:
            self.guests[seat] = isolated = IsolatedBot(self.pulse, board, self.nursery)
            isolated.start(entrant, seed, seat)
            table = [g for g in self.guests.values() if isinstance(g, IsolatedBot) and g.lone]
            if len(table) == self.job.players:
                self.huddle.gather([guest.process.pid for guest in table])
        return self.guests[seat]

    def _new_game(self, block: int, rotation: int) -> None:
        self.board.numbers[BLOCK], self.board.numbers[ROTATION] = block, rotation
        self.board.clear_output()

    def end_game(self) -> None:
        self.pulse[0] = IDLE
        if self.guests:
            self.huddle.release()
        while self.guests:
            self.guests.popitem()[1].close()

    def explain(self, seat: int, error: BaseException) -> Failure:
        board = self._boards[seat] if seat in self.guests else self.board
        return Failure.of(error, board.output(seat), HOST)


class Supervised(Worker):
    """A worker in a process of its own, which it gives up rather than let a bot harm another."""

    def __init__(self, job: Job, board: Board) -> None:
        super().__init__(job, board)
        self.house.use_board(board)
        self.house.watch_imports()
        self._log = board.open("log")
        self._printed, self._settings = sys.stdout, shared_settings()

        def watches() -> list[Any]:
            guests = [*self.guests.values()]
            return [self.huddle, *(guest.watch for guest in guests if hasattr(guest, "watch"))]

        patrol(watches, job.limits, threading.Event())
        self.house.on_side_effect(partial(self._give_up, THIS_BOT))
        if not any(entrant.kind == "cmd" for entrant in job.entrants):
            # Commands would inherit it, and a JVM reserves more than any sensible limit.
            cap_memory(job.limits.memory)
        # A block's records are many small tuples, none of them in a cycle.
        gc.freeze()
        gc.set_threshold(10_000)

    def _give_up(self, alone: int) -> None:
        self.board.numbers[ALONE] = alone
        os._exit(1)

    def seat(self, entrant: Entrant, seed: int, seat: int, alone: bool) -> Bot:
        first = not self.house.has_loaded(entrant)
        try:
            return super().seat(entrant, seed, seat, alone)
        finally:
            if first and shared_settings() != self._settings:
                self._give_up(THIS_BOT)

    def end_game(self) -> None:
        super().end_game()
        if shared_settings() != self._settings:
            self._give_up(EVERY_BOT)

    def _new_game(self, block: int, rotation: int) -> None:
        super()._new_game(block, rotation)
        if os.lseek(self._log, 0, os.SEEK_END):
            os.ftruncate(self._log, 0)
        if not (sys.stdout is sys.stderr is self._printed) or sys.stdin.closed:
            self.house.reset_streams()
            self._printed, self._settings = sys.stdout, shared_settings()

    def explain(self, seat: int, error: BaseException) -> Failure:
        if isinstance(error, MemoryError):
            # Any bot here may be the one that holds the memory.
            self._give_up(EVERY_BOT)
        if isinstance(error, ImportError):
            # With the import path to itself, it may find what it is looking for.
            self._give_up(THIS_BOT)
        return super().explain(seat, error)


def main() -> None:
    link = Link.to_parent()
    try:
        job, board = link.receive()
        worker = Supervised(job, Board(board))
        link.send((True, None))
        while True:
            request, *arguments = link.receive()
            link.send((True, getattr(worker, request)(*arguments)))
    except EOFError:
        raise
    except Exception:
        link.send((False, traceback.format_exc()))


if __name__ == "__main__":
    with suppress(EOFError):
        main()
    os._exit(0)
