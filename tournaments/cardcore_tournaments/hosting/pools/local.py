"""Plays blocks in supervised workers on this machine."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from cardcore import InputError
from cardcore_tournaments.hosting.pools.supervisor import Supervisor
from cardcore_tournaments.hosting.processes.watchdog import start_polling
from cardcore_tournaments.hosting.runtime.working_copy import remove_abandoned
from cardcore_tournaments.hosting.workers.job import Job


class LocalPool:
    """Runs requests in up to `size` supervised workers, which it starts as they are needed."""

    task_seconds = 0.2

    def __init__(self, job: Job, size: int) -> None:
        self.size, self._job = size, job
        self._supervisors: list[Supervisor] = []
        self._idle: list[Supervisor] = []
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._threads = ThreadPoolExecutor(size, "cardcore")
        start_polling(
            lambda: [worker.poll for s in [*self._supervisors] if (worker := s.worker)],
            job.limits,
            self._closed,
        )

    def run(self, request: str, argument: Any) -> Any:
        with self._lock:
            if self._closed.is_set():
                raise InputError("The run was stopped.")
            if not self._idle:
                self._supervisors.append(Supervisor(self._job))
                self._idle.append(self._supervisors[-1])
            supervisor = self._idle.pop()
        try:
            return supervisor.run(request, argument)
        finally:
            self._idle.append(supervisor)

    def submit(self, request: str, argument: Any) -> Future[Any]:
        return self._threads.submit(self.run, request, argument)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        with self._lock:
            self._closed.set()
        for supervisor in self._supervisors:
            supervisor.cancel()
        self._threads.shutdown()
        for supervisor in self._supervisors:
            supervisor.stop()
        remove_abandoned()
