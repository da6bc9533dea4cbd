"""Keeps a worker and its seats' processes on one core while their game is quick.

Only one of them runs at a time, and waking another core costs more than a quick bot's move.
"""

from __future__ import annotations

import os
import sys
import threading
import time
from collections.abc import Iterable
from contextlib import suppress


class Huddle:
    def __init__(self, seconds: float = 0.25) -> None:
        """After `seconds`, the bots are slow enough to want whichever core is free."""
        self._seconds, self._until = seconds, 0.0
        self._cores = os.sched_getaffinity(0) if sys.platform == "linux" else set()
        self._members: list[int] = []
        self._lock = threading.Lock()

    def gather(self, pids: Iterable[int]) -> None:
        """On the core that the system has just chosen for this process, so tables spread out."""
        if sys.platform == "linux" and len(self._cores) > 1:
            # Not at the top, since a seat's process is quicker to fork without it.
            import psutil

            with self._lock, suppress(psutil.Error):
                core = psutil.Process().cpu_num()
                self._members, self._until = [os.getpid(), *pids], time.monotonic() + self._seconds
                _confine(self._members, {core})

    def look(self) -> None:
        if time.monotonic() >= self._until:
            self.release()

    def release(self) -> None:
        with self._lock:
            while self._members:
                self._free(self._members.pop())

    def leave(self) -> None:
        """In a seat's process, so that what a bot starts can use every core."""
        self._free(os.getpid())

    def _free(self, pid: int) -> None:
        # Threads that a library has started in the meantime have inherited the one core.
        with suppress(OSError):
            _confine(map(int, os.listdir(f"/proc/{pid}/task")), self._cores)


def _confine(threads: Iterable[int], cores: set[int]) -> None:
    if sys.platform == "linux":
        for thread in threads:
            with suppress(OSError):
                os.sched_setaffinity(thread, cores)
