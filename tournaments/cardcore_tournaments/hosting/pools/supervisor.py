"""Keeps one worker running, and moves any bot that may have broken it to its own process."""

import os
import pickle
import sys
import threading
from collections.abc import Hashable
from typing import Any

from cardcore import InputError
from cardcore.engine.referee import IDLE
from cardcore.model.compile_notice import give_compile_notice
from cardcore.model.limits import MAX_PLAYERS
from cardcore_tournaments.hosting.processes.launch import Launched, for_bots, python, strays_of
from cardcore_tournaments.hosting.processes.log import Log
from cardcore_tournaments.hosting.processes.watchdog import Allowance, Watchdog, how_it_ended
from cardcore_tournaments.hosting.runtime.bot_runtime import COMPILING
from cardcore_tournaments.hosting.workers import status
from cardcore_tournaments.hosting.workers.job import (
    COMPILE_NOTICE,
    Job,
    WorkerFailure,
    WorkerRequest,
)
from cardcore_tournaments.hosting.workers.status import BLOCK, REMOTE, ROTATION, STAGE, TURN
from cardcore_tournaments.planning.schedule import seated

_MOST_FAILURES = 3


class _WorkerProcess:
    """Talks to one worker process, and tells its watchdog what the bots inside it are doing."""

    def __init__(self, job: Job) -> None:
        self._limits, log = job.limits, Log()
        # The status lives at the start of the log file, since every system can pass that on.
        os.write(log.descriptor, status.BLANK)
        self.status = status.status_in(log.descriptor)
        command, env = python("workers.supervised"), for_bots(os.environ)
        self.process = Launched(command, log, env, os.getcwd(), sys.platform != "win32")
        self.pid = 0
        self.watchdog: Watchdog | None = None
        self.is_shared = False
        """Whether any bot runs inside the worker for the current request."""

    def ask(self, request: Job | WorkerRequest) -> Any:
        self.watchdog = watchdog = Watchdog(self, self._limits) if self.pid else None
        try:
            self.process.link.send(request)
            while (reply := self.process.link.receive()) == COMPILE_NOTICE:
                give_compile_notice()
        except (EOFError, pickle.UnpicklingError):
            self.kill()
            ending = how_it_ended(self.process.wait())
            found = watchdog and watchdog.violation
            output = self.process.log.read()[0][status.SIZE :]
            raise WorkerFailure(f"{found.message if found else ending}. {output}") from None
        finally:
            self.watchdog = None
            if watchdog:
                watchdog.stop()
        if isinstance(reply, WorkerFailure):
            raise reply
        return reply

    def poll(self) -> None:
        if watchdog := self.watchdog:
            # Libraries may run small programs as they load. Any other child process means that a
            # bot needs a host of its own, where its children are watched.
            if not self.status[STAGE] and self.is_shared and strays_of(self.pid, 0.02):
                self.kill()
            watchdog.poll()

    def activity(self) -> tuple[Hashable, Allowance]:
        numbers, limits = [*self.status], self._limits
        call, marker = (numbers[BLOCK], numbers[ROTATION], numbers[TURN]), numbers[TURN]
        if marker == IDLE:
            # A bot's code, such as a finalizer, can also run between moves.
            return call, Allowance(limits.load_time if self.is_shared else 0, "between moves")
        if numbers[REMOTE] >> marker % MAX_PLAYERS & 1:
            return call, Allowance(0, "")
        if numbers[STAGE] or marker < MAX_PLAYERS:
            seconds = limits.load_time * (10 if numbers[STAGE] == COMPILING else 1)
            return call, Allowance(seconds, "to load")
        return call, Allowance(limits.move_time, "for one move")

    def members(self) -> list[int]:
        return [self.pid]

    def kill(self) -> None:
        self.process.kill()

    def close(self) -> None:
        self.kill()
        self.process.link.close()
        self.process.wait()


class Supervisor:
    """Passes requests to a worker, and retries them in a new worker if that one fails."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.alone = frozenset(n for n, bot in enumerate(job.entrants) if bot.isolation != "worker")
        """The entrants that get processes of their own."""
        self.worker: _WorkerProcess | None = None
        self._lock = threading.Lock()
        self._cancelled = False

    def run(self, request: str, argument: Any) -> Any:
        tables = {-1: (argument,)} if request == "check" else {b.number: b.table for b in argument}
        failures = 0
        while True:
            try:
                worker = self.worker or self._start()
                worker.is_shared = any(bot not in self.alone for t in tables.values() for bot in t)
                return worker.ask(WorkerRequest(request, argument, self.alone))
            except (WorkerFailure, OSError) as failure:
                if suspects := self._suspects(tables):
                    self.alone |= suspects
                elif (failures := failures + 1) == _MOST_FAILURES:
                    cause = str(failure).strip()
                    raise InputError(
                        f"The run cannot go on, and no bot is blamed for it. {cause[:1].upper()}"
                        f"{cause[1:]}\nWhat was played so far is saved. Run the same command "
                        "again to resume."
                    ) from None
                self.stop()

    def _suspects(self, tables: dict[int, tuple[int, ...]]) -> set[int]:
        """Return the bot that was running when the worker failed, or else all those inside it."""
        if self.worker is None or not self.worker.pid:
            return set()
        numbers = self.worker.status
        table = seated(tables.get(numbers[BLOCK], ()), numbers[ROTATION])
        running = table[numbers[TURN] % MAX_PLAYERS :][:1] if numbers[TURN] != IDLE else ()
        return {*running} - self.alone or {*table} - self.alone

    def _start(self) -> _WorkerProcess:
        with self._lock:
            if self._cancelled:
                raise InputError("The run was stopped.")
            worker = self.worker = _WorkerProcess(self.job)
        worker.pid = worker.ask(self.job)
        return worker

    def cancel(self) -> None:
        """Kill the worker and prevent another from starting. Any thread may call this."""
        with self._lock:
            self._cancelled = True
            if self.worker:
                self.worker.kill()

    def stop(self) -> None:
        with self._lock:
            worker, self.worker = self.worker, None
        if worker:
            worker.close()
