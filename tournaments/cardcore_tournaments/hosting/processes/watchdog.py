"""Watches processes from outside, and kills them when a bot exceeds its time or memory limit."""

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
    """The seconds and megabytes that a bot may use. 0 means no limit."""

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
    """The seconds that a bot may spend on one activity. 0 means no limit."""

    seconds: float
    purpose: str
    waited_for: bool = True
    """Whether the game waits for the bot. If not, only CPU time counts, summed over the game."""


class Violation(NamedTuple):
    """Names the limit that a bot was killed for, as a fault's kind and message."""

    kind: str
    message: str
    doubtful: bool = False
    """Whether the cause may be a paused process or a stalled machine, rather than the bot."""


class Watched(Protocol):
    """Tells a watchdog which processes to measure, and which time limit applies."""

    def activity(self) -> tuple[Hashable, Allowance]:
        """Return a value that changes with each call to a bot, and the current allowance."""

    def members(self) -> list[int]:
        """Return the processes whose time and memory count."""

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
    """Kills the processes of a bot that exceeds a limit, which also ends any wait for its reply."""

    def __init__(self, watched: Watched, limits: Limits, counts_reading: bool = False) -> None:
        """Set up a watchdog.

        With `counts_reading`, this thread's CPU time is charged to the bot.
        """
        self.violation: Violation | None = None
        self._watched, self._limits = watched, limits
        self._reader: tuple[int, int] | None = None
        """The id and the CPU clock of the thread that reads the bot's answers."""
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
        # A child that ends during a measurement may be missed once, and its time would then
        # reappear as a jump. So cap the increase at what the cores could have done.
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
            # Time spent waiting for a busy machine is not charged to the bot, but time asleep is.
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
        """Return whether the reading thread is busy, and its CPU time so far.

        A busy reader may not have seen an answer that has already arrived.
        """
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
                # Running out of file descriptors must not stop the watchdog for good.
                with suppress(OSError):
                    poll()

    Thread(target=loop, name="cardcore-watchdog", daemon=True).start()
