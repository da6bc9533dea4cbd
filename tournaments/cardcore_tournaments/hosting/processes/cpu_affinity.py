"""Pins a worker and its seats' processes to one core while their game is quick.

Only one of those processes runs at a time, and waking another core costs more than a quick bot's
move.
"""

import ctypes
import os
import sys
import threading
import time
from collections.abc import Iterable
from contextlib import suppress

from cardcore_tournaments.hosting.processes import tree

_STARTS = {"os.fork", "os.posix_spawn", "os.system", "subprocess.Popen"}


def allowed_cores() -> set[int]:
    """Return the cores that this process may use, or an empty set outside Linux."""
    return os.sched_getaffinity(0) if sys.platform == "linux" else set()


def confine(threads: Iterable[int], cores: set[int]) -> None:
    if sys.platform == "linux":
        for thread in threads:
            with suppress(OSError):
                os.sched_setaffinity(thread, cores)


def spread_new_threads(cores: set[int]) -> None:
    """Let any thread or process that a bot starts use all these cores. Call it in a seat."""
    sys.addaudithook(lambda event, _: confine([0], cores) if event in _STARTS else None)
    usual = threading.Thread.start

    # Python 3.11 has no audit event for a new thread.
    def start(self: threading.Thread) -> None:
        confine([0], cores)
        usual(self)

    threading.Thread.start = start  # type: ignore[method-assign]


class CpuAffinity:
    """Pins the processes of one table to one core, and unpins them again."""

    def __init__(self, seconds: float = 0.25) -> None:
        """Unpin after `seconds`, since bots that slow are better off on any free core."""
        self.cores = allowed_cores()
        self._seconds, self._until = seconds, 0.0
        self._core: set[int] = set()
        self._pinned: list[int] = []
        self._lock = threading.Lock()

    def pin(self, pid: int) -> None:
        """Pin a process and this one to the core that the system chose, so that tables spread."""
        if len(self.cores) > 1:
            with self._lock:
                if not self._pinned:
                    self._core, self._pinned = {ctypes.CDLL(None).sched_getcpu()}, [os.getpid()]
                    confine(self._pinned, self._core)
                self._until = time.monotonic() + self._seconds
                self._pinned.append(pid)
                confine([pid], self._core)

    def poll(self) -> None:
        with self._lock:
            if self._pinned and time.monotonic() >= self._until:
                # Threads and children that started in the meantime have inherited the pinning.
                worker, *seats = self._pinned
                members = [worker, *(pid for seat in seats for pid in tree.family(seat))]
                confine((thread for pid in members for thread in tree.threads_of(pid)), self.cores)
                self._pinned = []

    def release(self) -> None:
        """Unpin the processes. Call this after a game, once the seats' children have ended."""
        with self._lock:
            confine(self._pinned, self.cores)
            self._pinned = []
