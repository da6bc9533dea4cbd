"""The places where blocks are played: supervised workers on this machine, or this very process."""

from __future__ import annotations

import bdb
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import Any, Protocol

from cardcore import InputError
from cardcore.faults import Failure
from cardcore_tournaments.hosting import reaper
from cardcore_tournaments.hosting.board import Board
from cardcore_tournaments.hosting.job import Job
from cardcore_tournaments.hosting.supervisor import Supervisor
from cardcore_tournaments.hosting.watch import patrol
from cardcore_tournaments.hosting.worker import Worker


class Pending(Protocol):
    def result(self) -> Any: ...
    def cancel(self) -> Any: ...


class Pool(Protocol):
    task_seconds: float
    """How long a request should take: messages cost little, and little is left waiting."""

    @property
    def size(self) -> int:
        """How many requests it can work on at once."""

    def submit(self, request: str, argument: Any) -> Pending:
        """`check` an entrant, or `play` a list of blocks, as a Supervisor does."""

    def close(self) -> None: ...


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class LocalPool:
    """Workers start when they are first needed. A reaper ends them if this process is killed."""

    task_seconds = 0.2

    def __init__(self, job: Job, size: int) -> None:
        self.size = size
        self.folder = Path(tempfile.mkdtemp(prefix="cardcore-"))
        mark = secrets.token_hex(8)
        self._reaper = subprocess.Popen(
            [sys.executable, "-P", reaper.__file__, mark, self.folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )
        self._job, self._mark = job, mark
        self._supervisors: list[Supervisor] = []
        self._idle: list[Supervisor] = []
        self._lock, self._closing = threading.Lock(), False
        self._threads = ThreadPoolExecutor(size, "cardcore")
        self._closed = threading.Event()
        patrol(lambda: [s.watch for s in [*self._supervisors] if s.watch], job.limits, self._closed)

    def _tell_reaper(self, news: object) -> None:
        assert self._reaper.stdin
        with suppress(OSError):
            self._reaper.stdin.write(f"{news}\n".encode())

    def run(self, request: str, argument: Any) -> Any:
        with self._lock:
            if self._closing:
                raise InputError("The run was stopped.")
            if not self._idle:
                number = len(self._supervisors)
                board, mark = self.folder / f"worker{number}", f"{self._mark}-{number}-"
                self._supervisors.append(Supervisor(self._job, board, mark, self._tell_reaper))
                self._idle.append(self._supervisors[-1])
            supervisor = self._idle.pop()
        try:
            return getattr(supervisor, request)(argument)
        finally:
            self._idle.append(supervisor)

    def submit(self, request: str, argument: Any) -> Future[Any]:
        return self._threads.submit(self.run, request, argument)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        with self._lock:
            self._closing = True
        for supervisor in self._supervisors:
            supervisor.cancel()
        self._threads.shutdown()
        self._closed.set()
        for supervisor in self._supervisors:
            supervisor.stop()
        shutil.rmtree(self.folder, ignore_errors=True)
        self._tell_reaper("done")
        self._reaper.communicate()


@contextmanager
def output_to_stderr() -> Iterator[None]:
    """Keep what bots print, by any means, out of the results."""
    sys.stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        os.dup2(saved, 1)
        os.close(saved)


class _Debuggable(Worker):
    def explain(self, seat: int, error: BaseException) -> Failure:
        if isinstance(error, KeyboardInterrupt | bdb.BdbQuit):
            raise KeyboardInterrupt
        return super().explain(seat, error)


class _Later:
    """Work that is done only when its result is wanted, so that games come one at a time."""

    def __init__(self, worker: Worker, request: str, argument: Any) -> None:
        self.worker, self.request, self.argument = worker, request, argument

    def result(self) -> Any:
        if self.request == "check":
            return self.worker.check(self.argument, ())
        return self.worker.play(self.argument, (), {})

    def cancel(self) -> None:
        """Nothing has started."""


class Foreground:
    """No limits and no protection, but `breakpoint()` works."""

    size, task_seconds = 1, 0.1

    def __init__(self, job: Job, divert_output: bool = True) -> None:
        self._undo = ExitStack()
        self.worker = _Debuggable(job, Board())
        self._undo.callback(self.worker.house.streams.restore)
        self._undo.callback(self.worker.house.watch_imports())
        self._undo.callback(os.chdir, os.getcwd())
        if divert_output:
            self._undo.enter_context(output_to_stderr())

    def submit(self, request: str, argument: Any) -> Pending:
        return _Later(self.worker, request, argument)

    def close(self) -> None:
        self._undo.close()
