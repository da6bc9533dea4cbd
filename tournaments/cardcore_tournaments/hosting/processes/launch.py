"""Starts programs, each under a reaper that kills any processes that the program leaves behind."""

import os
import secrets
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, Protocol

import psutil

from cardcore_tournaments.hosting.processes import reaper, tree
from cardcore_tournaments.hosting.processes.link import Link
from cardcore_tournaments.hosting.processes.log import Log

# With one thread for each library, workers do not compete for cores. `for_bots` also fixes the hash
# seed, so that sets of strings iterate in the same order everywhere.
_THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")


def for_bots(env: Mapping[str, str]) -> dict[str, str]:
    return {**dict.fromkeys(_THREADS, "1"), **env, "PYTHONHASHSEED": "0"}


def python(module: str) -> list[str]:
    """Return the command that runs the `main` of a module of `hosting` in a new interpreter."""
    # -P keeps a student's random.py in the working directory from replacing Python's. With -c,
    # `__main__` stays empty, so that a bot's pickles find none of our classes there.
    name = f"cardcore_tournaments.hosting.{module}"
    return [sys.executable, "-P", "-c", f"__import__('importlib').import_module('{name}').main()"]


def strays_of(pid: int, max_age: float = 0) -> list[int]:
    """Return the children of a process that it did not start through `Launched`."""

    def is_stray(child: int) -> bool:
        with suppress(*tree.PSUTIL_ERRORS):
            return reaper.__file__ not in psutil.Process(child).cmdline()
        return False

    return [*filter(is_stray, tree.children(pid, max_age))]


class Process(Protocol):
    """The root of a process tree, with its own link and log."""

    pid: int
    link: Link
    log: Log

    def kill(self) -> None:
        """Kill the whole tree. Any thread may call this."""

    def wait(self) -> int | None:
        """Wait for the process to end, and return its exit status, or None if that is unknown."""

    def close(self) -> None:
        self.kill()
        self.link.close()
        self.wait()
        self.log.close()


class Launched(Process):
    """Runs a command whose standard input and output are the link."""

    def __init__(
        self, command: Sequence[str], log: Log, env: Mapping[str, str], cwd: str, carrier: bool
    ) -> None:
        """Start the command. If `carrier` is true, its link can also pass file descriptors."""
        self.log, self._mark = log, f"{env.get(reaper.MARK, '')}{secrets.token_hex(8)}"
        apart: dict[str, Any] = {"start_new_session": True}
        if sys.platform == "win32":
            apart = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
        self.link, theirs = Link.pair(carrier)
        try:
            self._reaper = subprocess.Popen(
                [sys.executable, "-P", reaper.__file__, str(os.getpid()), self._mark, *command],
                stdin=theirs.inward,
                stdout=theirs.outward,
                stderr=log.descriptor,
                env=env,
                cwd=cwd,
                **apart,
            )
        finally:
            theirs.close()
        self.pid = self._reaper.pid
        self._killed = False

    def kill(self) -> None:
        if not self._killed:
            self._killed = True
            # If the reaper has been killed, only the mark identifies the remaining processes.
            running = self._reaper.poll() is None
            reaper.kill_descendants(self.pid if running else None, self._mark)
            with suppress(subprocess.TimeoutExpired):
                self._reaper.wait(2)
            self._reaper.kill()

    def wait(self) -> int:
        return self._reaper.wait()
