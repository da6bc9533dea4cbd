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

# After this long the bots are slow enough to want whichever core is free.
_SECONDS = 0.25


class Huddle:
    def __init__(self) -> None:
        self._cores = os.sched_getaffinity(0) if sys.platform == "linux" else set()
        self._members: list[int] = []
        self._until = 0.0
        self._lock = threading.Lock()

    def gather(self, pids: Iterable[int]) -> None:
        """On the core that the system has just chosen for this process, so tables spread out."""
        if sys.platform == "linux" and len(self._cores) > 1:
            # Not at the top, since a seat's process is quicker to fork without it.
            import psutil

            with self._lock, suppress(psutil.Error):
                core = psutil.Process().cpu_num()
                self._members, self._until = [os.getpid(), *pids], time.monotonic() + _SECONDS
                _confine(self._members, {core})

    def release(self, if_slow: bool = False) -> None:
        with self._lock:
            if not if_slow or time.monotonic() > self._until:
                _confine(self._members, self._cores)
                self._members = []

    def leave(self) -> None:
        """In a seat's process, so that what a bot starts can use every core."""
        _confine([0], self._cores)


def _confine(pids: Iterable[int], cores: set[int]) -> None:
    if sys.platform == "linux":
        for pid in pids:
            with suppress(OSError):
                os.sched_setaffinity(pid, cores)
