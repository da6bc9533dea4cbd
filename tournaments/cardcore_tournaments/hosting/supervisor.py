"""Keeps one worker process alive, and works out who is to blame when it dies."""

from __future__ import annotations

import os
import pickle
import signal
import subprocess
import threading
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

from cardcore import InputError
from cardcore.record import Fault
from cardcore.referee import IDLE, SEATS
from cardcore_tournaments.blocks import Played
from cardcore_tournaments.hosting.board import ALONE, BLOCK, THIS_BOT, Board
from cardcore_tournaments.hosting.job import Block, Job, seated
from cardcore_tournaments.hosting.launch import kill_group, start
from cardcore_tournaments.hosting.link import Link
from cardcore_tournaments.hosting.reaper import MARK, sweep
from cardcore_tournaments.hosting.watch import Watch

# A fixed hash seed makes sets of strings iterate alike. One thread each lets workers share cores.
_THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")
_MOST_DEATHS = 3


class _Died(Exception):
    """`fault` is None when the bot that was running need not be the cause."""

    def __init__(
        self, moment: tuple[int, int, int], fault: Fault | None, own_process: bool, why: str
    ) -> None:
        super().__init__(why)
        self.block, self.rotation, self.pulse = moment
        self.fault, self.own_process = fault, own_process


class Supervisor:
    def __init__(self, job: Job, board: Path, mark: str, register: Callable[[int], None]) -> None:
        """`register` is given a worker's process id when it starts, and again when it ends."""
        self.job, self.mark, self.register = job, mark, register
        self.board = Board(str(board), create=True)
        self.watch: Watch | None = None
        self.alone = set(range(len(job.entrants))) if job.isolation == "process" else set()
        """The entrants that get processes of their own."""
        self._running: tuple[subprocess.Popen[bytes], Link] | None = None
        self._lock = threading.Lock()
        self._cancelled = False

    def check(self, entrant: int) -> Fault | None:
        """What stops a bot from loading, if anything."""
        alone = self.alone
        for deaths in count(1):
            try:
                fault: Fault | None = self._request("check", entrant, alone & {entrant})
                return fault
            except _Died as died:
                if died.fault:
                    return died.fault
                self._give_up_after(deaths, died)
                alone = {entrant}
        raise AssertionError

    def play(self, blocks: list[Block]) -> list[Played]:
        tables = {block.number: block.table for block in blocks}
        verdicts: dict[tuple[int, int, int], tuple[int, Fault]] = {}
        suspects: set[int] = set()
        deaths = 0
        while True:
            try:
                played: list[Played] = self._request(
                    "play", blocks, self.alone | suspects, verdicts
                )
                return played
            except _Died as died:
                table = seated(tables.get(died.block, ()), died.rotation)
                seat = died.pulse % SEATS
                if (
                    seat < len(table)
                    and table[seat] not in self.alone
                    and (died.fault or died.own_process)
                ):
                    # From now on its troubles cost only its own process.
                    self.alone.add(table[seat])
                    if died.fault:
                        verdicts[died.block, died.rotation, seat] = died.pulse, died.fault
                elif set(table) - self.alone - suspects:
                    suspects.update(table)
                else:
                    self._give_up_after(deaths := deaths + 1, died)

    def _give_up_after(self, deaths: int, died: _Died) -> None:
        if deaths >= _MOST_DEATHS:
            raise InputError(f"A worker keeps dying, and no bot is the cause: {died}")

    def _request(self, *message: Any) -> Any:
        try:
            if self._running is None:
                self._start()
                self._exchange((self.job, self.board.path))
            return self._exchange(message)
        except (EOFError, pickle.UnpicklingError):
            raise self._post_mortem() from None

    def _exchange(self, message: object) -> Any:
        assert self._running
        self._running[1].send(message)
        succeeded, reply = self._running[1].receive()
        if not succeeded:
            self.stop()
            # Perhaps a bot has tampered with the process, so this too is tried again.
            raise _Died((self.board.numbers[BLOCK], 0, IDLE), None, False, f"\n{reply}")
        return reply

    def _start(self) -> None:
        with self._lock:
            if self._cancelled:
                raise InputError("The run was stopped.")
            self.board.reset()
            env = {
                **dict.fromkeys(_THREADS, "1"),
                **os.environ,
                "PYTHONHASHSEED": "0",
                MARK: self.mark,
            }
            process, _ = self._running = start("worker", self.board, env, new_session=True)
            self.register(process.pid)
            self.watch = Watch(
                process.pid, self.board, self.job.limits, lambda: self._kill(process.pid)
            )

    def _kill(self, pid: int) -> None:
        kill_group(pid)
        sweep(self.mark, {pid})

    def _post_mortem(self) -> _Died:
        watch = self.watch
        assert watch
        status = self.stop()
        fault, moment, asked = (
            watch.failure(status).fault,
            watch.last_moment(),
            self.board.numbers[ALONE],
        )
        # Memory is shared, and SIGKILL comes from outside: from the system, or from the user.
        unclear = fault.kind == "memory" or (
            not watch.verdict and status == -getattr(signal, "SIGKILL", 9)
        )
        guilty = not (asked or unclear or moment[2] == IDLE)
        why = f"{fault.message}.\n{fault.output}".strip()
        return _Died(moment, fault if guilty else None, asked == THIS_BOT, why)

    def cancel(self) -> None:
        """From any thread: end the worker, and start no other."""
        with self._lock:
            self._cancelled = True
            if self._running:
                self._kill(self._running[0].pid)

    def stop(self) -> int | None:
        with self._lock:
            if self._running is None:
                return None
            (process, link), self._running = self._running, None
            if self.watch:
                self.watch.stop()
            self._kill(process.pid)
            link.close()
            self.register(process.pid)
            return process.wait()
