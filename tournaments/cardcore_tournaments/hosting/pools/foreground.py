"""Runs bots in the current process, for a debugger, a review, or a game with a person."""

import bdb
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from typing import Any

from cardcore.engine.faults import Failure
from cardcore_tournaments.hosting.workers.job import Job
from cardcore_tournaments.hosting.workers.status import status_in
from cardcore_tournaments.hosting.workers.worker import Worker


@contextmanager
def output_to_stderr() -> Iterator[None]:
    """Redirect standard output, down to its descriptor, so that bots cannot print among results."""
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
    """Lets Ctrl-C and a debugger's `quit` stop the run, instead of counting them as faults."""

    def hosts_python(self) -> bool:
        return any(bot.kind != "cmd" and bot.isolation != "worker" for bot in self.job.entrants)

    def explain(self, seat: int, error: BaseException) -> Failure:
        if isinstance(error, KeyboardInterrupt | bdb.BdbQuit):
            raise KeyboardInterrupt
        return super().explain(seat, error)


class _Deferred:
    """Does its work only when the result is requested, so that games are played one at a time."""

    def __init__(self, work: Callable[[], Any]) -> None:
        self.result = work

    def cancel(self) -> None:
        """Do nothing, since the work has not started."""


class ForegroundPool:
    """Uses this process as the worker, so that `breakpoint()` works in the bots inside it.

    Those bots have no limits. A bot with any other isolation keeps it, and has the job's limits.
    """

    size, task_seconds = 1, 0.1

    def __init__(self, job: Job, divert_output: bool = True, keep_logs: bool = False) -> None:
        """Set up the pool. Without `keep_logs`, unsandboxed bots print straight to the terminal."""
        self._undo = ExitStack()
        self.worker = _Debuggable(job, status_in(), keep_logs)
        self._undo.callback(self.worker.runtime.streams.restore)
        self._undo.callback(self.worker.runtime.watch_imports())
        self._undo.callback(self.worker.runtime.loader.close)
        self._undo.callback(os.chdir, os.getcwd())
        if divert_output:
            self._undo.enter_context(output_to_stderr())
        self._undo.callback(self.worker.close)

    def submit(self, request: str, argument: Any) -> _Deferred:
        return _Deferred(lambda: getattr(self.worker, request)(argument, ()))

    def close(self) -> None:
        self._undo.close()
