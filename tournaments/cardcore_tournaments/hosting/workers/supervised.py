"""The main program of a worker process, which a supervisor starts."""

import gc
import os
import signal
import sys
import threading
import traceback
from collections.abc import MutableSequence
from contextlib import suppress
from typing import NoReturn

from cardcore import InputError
from cardcore.engine.faults import Failure
from cardcore.model.compile_notice import relay_compile_notice
from cardcore_tournaments.hosting.processes import tree
from cardcore_tournaments.hosting.processes.launch import strays_of
from cardcore_tournaments.hosting.processes.link import Link
from cardcore_tournaments.hosting.processes.reaper import adopt_orphans
from cardcore_tournaments.hosting.runtime.bot_runtime import cap_memory
from cardcore_tournaments.hosting.workers.job import COMPILE_NOTICE, Job, WorkerFailure
from cardcore_tournaments.hosting.workers.status import status_in
from cardcore_tournaments.hosting.workers.worker import Worker


class SupervisedWorker(Worker):
    """A worker that blames no bot inside it for a fault, since another bot may be the cause.

    It exits instead, and its supervisor plays the block again with that bot in its own process.
    """

    def __init__(self, job: Job, status: MutableSequence[int]) -> None:
        super().__init__(job, status, keep_logs=True)
        self.runtime.watch_imports()
        adopt_orphans()
        cap_memory(job.limits.memory)
        tree.raise_descriptor_limit()
        self._shared = self._shared_state()
        # A block's records are many small tuples with no cycles, so collect garbage rarely.
        gc.freeze()
        gc.set_threshold(10_000)

    def _shared_state(self) -> tuple[object, ...]:
        """Return the process-wide state that a bot could change without causing a fault."""
        return os.getcwd(), [*sys.path], threading.active_count() - self._polling

    def explain(self, seat: int, error: BaseException) -> Failure:
        if seat not in self._elsewhere:
            os._exit(1)
        return super().explain(seat, error)

    def end_game(self) -> None:
        held_bots = len(self._elsewhere) < self.job.players
        super().end_game()
        if held_bots and (self._shared_state() != self._shared or self._has_strays()):
            os._exit(1)

    def _has_strays(self) -> bool:
        return sys.platform == "linux" and tree.has_children() and bool(strays_of(os.getpid()))


def _silence() -> None:
    """Discard what bots print in the worker.

    The output is never reported, because a fault counts only if it recurs in the bot's own process.
    """
    with open(os.devnull, "w") as nothing:
        os.dup2(nothing.fileno(), 1)
        os.dup2(nothing.fileno(), 2)
    sys.stdout = sys.stderr = open(1, "w", encoding="utf-8", errors="replace", closefd=False)  # noqa: SIM115


def serve(link: Link) -> NoReturn:
    status = status_in(os.dup(2))
    _silence()
    relay_compile_notice(lambda: link.send(COMPILE_NOTICE))
    worker = SupervisedWorker(link.receive(), status)
    link.send(os.getpid())
    while True:
        request, argument, alone = link.receive()
        link.send(getattr(worker, request)(argument, alone))


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    link = Link.to_parent()
    if sys.platform != "win32":
        # A bot's own forks must not answer in its place.
        os.register_at_fork(after_in_child=link.close)
    with suppress(EOFError):
        try:
            serve(link)
        except (InputError, OSError) as error:
            link.send(WorkerFailure(str(error)))
        except Exception:
            link.send(WorkerFailure(traceback.format_exc()))
    os._exit(0)
