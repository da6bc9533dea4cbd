"""The worker's side of process isolation: a fresh process for each seat of each game."""

from __future__ import annotations

import json
import os
import socket
import subprocess
import sys
from collections.abc import Callable, MutableSequence
from contextlib import suppress
from functools import partial
from typing import Any

from cardcore import DealResult, View
from cardcore.faults import Failure
from cardcore_tournaments.entrants import Entrant
from cardcore_tournaments.hosting.board import Board
from cardcore_tournaments.hosting.guest import Guest
from cardcore_tournaments.hosting.job import Job
from cardcore_tournaments.hosting.launch import kill_group, start
from cardcore_tournaments.hosting.link import Link
from cardcore_tournaments.hosting.watch import Watch

_MOST_LOADED = 32


def can_fork() -> bool:
    # On macOS, system libraries may crash in a forked child.
    default = "fork" if sys.platform == "linux" else "spawn"
    return os.environ.get("CARDCORE_START_METHOD", default) == "fork" and hasattr(os, "fork")


class SeatProcess:
    """A handle on a process that runs `seat.py`."""

    def __init__(self, pid: int, link: Link, parent: SeatProcess | subprocess.Popen[bytes]) -> None:
        self.pid, self.link, self.parent = pid, link, parent
        self.status: int | None = None
        self.closed = False
        self.send: Callable[[object], None] = link.send
        self._done: list[int] = []

    @staticmethod
    def spawn(job: Job, board: Board) -> SeatProcess:
        process, link = start("seat", board)
        seat = SeatProcess(process.pid, link, process)
        seat.request("set_up", job.config, job.players, job.limits.memory)
        return seat

    def request(self, *message: Any) -> Any:
        if self.closed:
            raise EOFError
        self.send(message)
        data = self.link.receive_bytes()
        try:
            reply = int(data) if data.isdigit() else json.loads(data)
            if not isinstance(reply, dict):
                return reply
            texts = (str(reply["fault"][key]) for key in ("kind", "message", "traceback", "output"))
            kind, text, trace, output = texts
            failure = Failure(kind, text, trace, output, reply["fatal"])
        except (ValueError, KeyError, TypeError) as error:
            raise EOFError from error
        raise failure

    def fork(self, forks_again: bool = False) -> SeatProcess:
        link, theirs = Link.pair(carrier=forks_again)
        try:
            self.link.send(("fork", self._done))
            self._done = []
            self.link.receive_bytes()
            with socket.socket(fileno=os.dup(self.link.outward)) as carrier:
                socket.send_fds(carrier, [b"."], [theirs.inward, theirs.outward])
            return SeatProcess(int(self.link.receive_bytes()), link, self)
        except BaseException:
            link.close()
            raise
        finally:
            theirs.close()

    def close(self, wait: bool = False) -> int | None:
        if not self.closed:
            self.closed = True
            kill_group(self.pid)
            self.link.close()
            if isinstance(self.parent, subprocess.Popen):
                self.status = self.parent.wait()
            elif not wait:
                # Tearing a process down takes milliseconds, which the next game can use.
                self.parent._done.append(self.pid)
            else:
                with suppress(EOFError, Failure):
                    self.status = self.parent.request("reap", self.pid)
        return self.status


class Nursery:
    """Keeps the processes that seats are forked from, the most recently used bots' among them."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.base: SeatProcess | None = None
        self.loaded: dict[str, SeatProcess] = {}

    def blank(self, board: Board) -> SeatProcess:
        """A process that knows the rules, and no bot."""
        if not can_fork():
            return SeatProcess.spawn(self.job, board)
        if self.base:
            with suppress(EOFError, OSError):
                return self.base.fork(forks_again=True)
            self.base.close()
        self.base = SeatProcess.spawn(self.job, board)
        return self.base.fork(forks_again=True)

    def copy_of(self, name: str) -> SeatProcess | None:
        """A process in which the bot has been loaded, but has never played."""
        if (parent := self.loaded.pop(name, None)) is None:
            return None
        try:
            child = parent.fork()
        except (EOFError, OSError):
            parent.close()
            return None
        self.loaded[name] = parent
        return child

    def keep(self, name: str, process: SeatProcess) -> None:
        self.loaded[name] = process
        if len(self.loaded) > _MOST_LOADED:
            self.loaded.pop(next(iter(self.loaded))).close()


class IsolatedBot(Guest):
    process: SeatProcess

    def __init__(self, pulse: MutableSequence[int], board: Board, nursery: Nursery) -> None:
        super().__init__(pulse)
        self._board, self._nursery = board, nursery
        self._context: object = None
        self._listens = False
        self.lone = False
        """Whether it has started no thread or process so far."""

    def start(self, entrant: Entrant, seed: int, seat: int) -> None:
        nursery, board = self._nursery, self._board
        if (process := nursery.copy_of(entrant.name)) is None:
            self._adopt(nursery.blank(board), seat)
            if self._request("load", entrant, board.path) and can_fork():
                self.watch.stop()
                nursery.keep(entrant.name, self.process)
                board.reset()
                process = self.process.fork()
            else:
                process = self.process
        self._adopt(process, seat)
        self._listens, self.lone = self._request("start", seed, board.path)
        process.send = process.link.memo_writer()

    def _adopt(self, process: SeatProcess, seat: int) -> None:
        self.process = process
        kill = partial(kill_group, process.pid)
        self.watch = Watch(process.pid, self._board, self._nursery.job.limits, kill)
        self._pulse[0] = seat

    def _request(self, *message: Any) -> Any:
        return self.exchange(self.process.request, *message)

    def choose(self, view: View) -> Any:
        seat, legal, hand, trick, common, context = view._parts()
        news, self._context = None if context is self._context else context.without_rules(), context
        ask = self.process.request
        return legal[self.exchange(ask, "ask", seat, legal, hand, trick, common, news)]

    bid = play = choose

    def deal_ended(self, result: DealResult) -> None:
        if self._listens:
            self._request("tell", result)

    def close(self, wait: bool = False) -> int | None:
        if not hasattr(self, "watch"):
            return None
        self.watch.stop()
        return self.process.close(wait)
