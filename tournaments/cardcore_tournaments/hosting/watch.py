"""Watches a process from outside, and ends it when a bot is past its time or memory."""

from __future__ import annotations

import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

import psutil

from cardcore.faults import Failure
from cardcore.referee import IDLE, SEATS
from cardcore_tournaments.hosting.board import (
    BLOCK,
    COMPILING,
    GRACE,
    PULSE,
    ROTATION,
    Board,
)

MOVE_TIME = 2.0
MEMORY = 2048
_WAITING_FOR_MACHINE = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)


@dataclass(frozen=True)
class Limits:
    move_time: float = MOVE_TIME
    """Seconds; 0 for no limit."""
    memory: int = MEMORY
    """Megabytes."""

    @property
    def start_time(self) -> float:
        return max(20.0, 5 * self.move_time)

    @property
    def interval(self) -> float:
        return min(max(self.move_time / 10, 0.005), 0.05) if self.move_time else 0.05


def how_it_ended(status: int | None) -> str:
    if status is None:
        return "its process ended"
    if status >= 0:
        return f"its process exited with status {status}"
    with suppress(ValueError):
        return f"its process was killed by {signal.Signals(-status).name}"
    return f"its process was killed by signal {-status}"


class Watch:
    """Whoever talks to the process just blocks: `kill` ends that wait when it must end."""

    def __init__(self, pid: int, board: Board, limits: Limits, kill: Callable[[], None]) -> None:
        self.board, self.limits, self.kill = board, limits, kill
        self.process = psutil.Process(pid)
        self.traces = sys.platform != "win32"
        self.verdict: tuple[str, str] | None = None
        """The kind of fault and its message, if the process was killed for one."""
        self.moment = (0, 0, IDLE)
        self.lock = threading.Lock()
        self.done = False
        self._spent: dict[int, float] = {}
        self._waited = self._clock = 0.0
        self._cpu: float | None = None

    def look(self) -> None:
        with self.lock:
            if self.done:
                return
            try:
                with self.process.oneshot():
                    self.verdict = self._judge()
                    self.done = bool(self.verdict) or self.process.status() == psutil.STATUS_ZOMBIE
                if self.verdict and self.traces:
                    self.process.send_signal(signal.SIGUSR1)
                    time.sleep(0.03)
            except psutil.NoSuchProcess:
                self.done = True
            except psutil.AccessDenied:
                return
            if self.done:
                self.kill()

    def stop(self) -> None:
        with self.lock:
            self.done = True

    def failure(self, status: int | None) -> Failure:
        """Why the process is gone, once it is."""
        kind, message = self.verdict or ("crash", how_it_ended(status))
        seat = self.last_moment()[2] % SEATS
        return Failure(kind, message, self.board.trace(), self.board.output(seat), fatal=True)

    def last_moment(self) -> tuple[int, int, int]:
        """The block, rotation and pulse at which it went wrong."""
        numbers = self.board.numbers
        return self.moment if self.verdict else (numbers[BLOCK], numbers[ROTATION], numbers[PULSE])

    def _judge(self) -> tuple[str, str] | None:
        limits, moment, now = self.limits, self.last_moment(), time.monotonic()
        # A longer gap means that this process was not running either.
        passed, self._clock = min(now - self._clock, 0.25), now
        fresh, self.moment = moment != self.moment, moment
        self.board.trim_log()
        if self.process.memory_info().rss > limits.memory << 20:
            return "memory", f"used more than the limit of {limits.memory} MB"
        cpu, before = sum(self.process.cpu_times()[:2]), self._cpu
        self._cpu = cpu
        if fresh or before is None or moment[2] == IDLE:
            self._spent, self._waited = {}, 0.0
            return None
        # Time spent queueing for a busy machine is not the bot's. Time asleep is.
        queueing = self.process.status() in _WAITING_FOR_MACHINE and sys.platform != "win32"
        grace = self.board.numbers[GRACE]
        spent = self._spent.get(grace, 0) + (
            min(cpu - before, 2 * passed + 0.01) if queueing else passed
        )
        self._spent[grace] = spent
        self._waited += passed * (not grace)
        if grace or moment[2] < SEATS:
            limit, doing = limits.start_time * (10 if grace == COMPILING else 1), "to load"
        else:
            limit, doing = limits.move_time, "for one move"
        if limit and (spent > limit or self._waited > 20 * limit + 10):
            return "timeout", f"took more than {limit:g} s {doing}"
        return None


class Watchful(Protocol):
    def look(self) -> None: ...


def patrol(
    watches: Callable[[], Iterable[Watchful]], limits: Limits, stop: threading.Event
) -> None:
    """Start a thread that looks at each watch in turn until `stop` is set."""

    def loop() -> None:
        while not stop.wait(limits.interval):
            for watch in watches():
                watch.look()

    threading.Thread(target=loop, name="cardcore-patrol", daemon=True).start()
