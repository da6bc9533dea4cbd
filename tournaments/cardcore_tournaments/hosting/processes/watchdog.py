"""Watches processes from outside, and ends them when a bot is past its time or memory."""

import os
import signal
import sys
import time
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from threading import Event, Lock, Thread, get_ident, get_native_id
from typing import NamedTuple, Protocol

from cardcore_tournaments.hosting.processes import tree

LOAD_TIME = 20.0
_CORES = os.cpu_count() or 1
# Linux's states of a thread that waits for a core or a disk, and of one that has been paused.
_BUSY, _PAUSED = {"R", "D"}, {"T", "t"}


@dataclass(frozen=True)
class Limits:
    """Says how many seconds and megabytes a bot may use. 0 is no limit."""

    move_time: float = 0
    memory: int = 0
    load_time: float = 0

    @staticmethod
    def of(move_time: float, memory: int) -> "Limits":
        return Limits(move_time, memory, max(LOAD_TIME, 5 * move_time))

    @property
    def interval(self) -> float:
        return min(max(self.move_time / 10, 0.005), 0.05) if self.move_time else 0.05


class Allowance(NamedTuple):
    """Gives a bot so many seconds for one thing. 0 is no limit."""

    seconds: float
    purpose: str
    waited_for: bool = True
    """Whether the game waits meanwhile. If not, sleep is free, and the seconds are for a game."""


class Violation(NamedTuple):
    """Names the limit that a bot was killed for, as a fault's kind and message."""

    kind: str
    message: str
    doubtful: bool = False
    """Whether a pause, or a machine that stood still, may be the cause."""


class Watched(Protocol):
    """Tells a watchdog what to measure, and against what."""

    def activity(self) -> tuple[Hashable, Allowance]:
        """A value that changes with each call to a bot, and the allowance that applies now."""

    def members(self) -> list[int]:
        """The processes whose time and memory count."""

    def kill(self) -> None: ...


def how_it_ended(status: int | None) -> str:
    if status is None:
        return "its process ended"
    if status >= 0:
        return f"its process exited with status {status}"
    with suppress(ValueError):
        return f"its process was killed by {signal.Signals(-status).name}"
    return f"its process was killed by signal {-status}"


def too_much_memory(limit: int) -> str:
    return f"used more than the limit of {limit} MB"


class Watchdog:
    """Kills the processes of a bot that is past its time or memory, which ends any wait on them."""

    def __init__(self, watched: Watched, limits: Limits, counts_reading: bool = False) -> None:
        """With `counts_reading`, the time that this thread takes to read answers is the bot's."""
        self.violation: Violation | None = None
        self._watched, self._limits = watched, limits
        self._reader: tuple[int, int] | None = None
        """That thread's id, and its clock of CPU time."""
        if counts_reading and sys.platform == "linux":
            self._reader = get_native_id(), time.pthread_getcpuclockid(get_ident())
        self._lock, self._done = Lock(), False
        self._call: Hashable = None
        self._spent: dict[Allowance, float] = {}
        self._waited: dict[Allowance, float] = {}
        self._cpu = self._clock = self._reading = 0.0
        self._paused = False

    def poll(self) -> None:
        with self._lock:
            if not self._done and (violation := self._find_violation()):
                self._done, self.violation = True, violation
                self._watched.kill()

    def stop(self) -> None:
        with self._lock:
            self._done = True

    def _find_violation(self) -> Violation | None:
        call, allowance = self._watched.activity()
        members, limit = self._watched.members(), self._limits.memory
        usage, now = tree.usage_of(members), time.monotonic()
        if limit and usage.memory > limit << 20 and tree.memory_of(members) > limit << 20:
            return Violation("memory", too_much_memory(limit))
        # A child that ends while it is measured may be missed once, and then come back as a leap.
        computed = min(max(usage.cpu - self._cpu, 0), (now - self._clock + 0.01) * _CORES)
        # A longer gap means that this thread was not running either.
        passed = min(now - self._clock, 4 * self._limits.interval)
        reader_is_busy, reading = self._reader_now()
        read_for = reading - self._reading
        self._cpu, self._clock, self._reading = usage.cpu, now, reading
        if call != self._call:
            self._call, self._waited, self._paused = call, {}, False
            self._spent = {a: spent for a, spent in self._spent.items() if not a.waited_for}
            return None
        if allowance.waited_for and allowance.seconds:
            # Time spent queueing for a busy machine is not the bot's. Time asleep is.
            states = tree.thread_states(members)
            if not states & _BUSY:
                # Threads are read one by one, so work that passes between two can be missed once.
                states |= tree.thread_states(members)
            self._paused |= bool(states & _PAUSED)
            # A flood of output costs more to read than to write.
            computed += read_for
            if not (states & _BUSY or reader_is_busy):
                computed = max(computed, passed)
            self._waited[allowance] = self._waited.get(allowance, 0) + passed
        self._spent[allowance] = self._spent.get(allowance, 0) + computed
        stalled = self._waited.get(allowance, 0) > 20 * allowance.seconds + 10
        over = allowance.seconds and self._spent[allowance] > allowance.seconds
        if (over or stalled) and self._watched.activity()[0] == call:
            message = f"took more than {allowance.seconds:g} s {allowance.purpose}"
            return Violation("timeout", message, self._paused or not over)
        return None

    def _reader_now(self) -> tuple[bool, float]:
        """Whether it is busy, and so may not have seen an answer yet; and its CPU time so far."""
        if sys.platform != "linux" or self._reader is None:
            return False, 0
        thread, clock = self._reader
        return tree.state_of(os.getpid(), thread) in _BUSY, time.clock_gettime(clock)


def start_polling(
    polls: Callable[[], Iterable[Callable[[], None]]], limits: Limits, stop: Event
) -> None:
    """Start a thread that calls each of the current `polls` in turn until `stop` is set."""

    def loop() -> None:
        while not stop.wait(limits.interval):
            for poll in polls():
                # A lack of descriptors must not end the watch for good.
                with suppress(OSError):
                    poll()

    Thread(target=loop, name="cardcore-watchdog", daemon=True).start()
