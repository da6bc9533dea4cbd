"""The worker's side of the fork server, a process that starts hosts quickly by forking."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress

from cardcore import InputError
from cardcore_tournaments.hosting.processes.launch import Launched, Process, python
from cardcore_tournaments.hosting.processes.link import Link
from cardcore_tournaments.hosting.processes.log import Log
from cardcore_tournaments.hosting.processes.reaper import kill_descendants
from cardcore_tournaments.hosting.seats import messages
from cardcore_tournaments.hosting.seats.messages import Failed, Request, SetUp, receive_reply


def can_fork() -> bool:
    # On macOS, system libraries may crash in a forked child.
    return sys.platform == "linux" and os.environ.get("CARDCORE_START_METHOD", "fork") == "fork"


def request(process: Process, message: Request, descriptors: Sequence[int] = ()) -> int:
    """Send a request to a process that has run no bot's code, and return its reply.

    A failure cannot be a bot's fault, so it raises InputError.
    """
    try:
        process.link.send(message, descriptors)
        reply = receive_reply(process.link)
    except EOFError:
        raise InputError(
            f"a process for bots ended unexpectedly. {process.log.read()[0]}"
        ) from None
    if isinstance(reply, Failed):
        raise InputError(reply.message)
    assert isinstance(reply, int)
    return reply


class Forked(Process):
    """A process that the fork server has forked."""

    def __init__(self, server: Process, keep_log: bool) -> None:
        self._server, self.log = server, Log(keep_log)
        self._status: int | None = None
        self._waited = self._is_sandbox = False
        self.link, theirs = Link.pair(carrier=True)
        try:
            descriptors = theirs.inward, theirs.outward, self.log.descriptor
            self.pid = request(server, messages.ForkHost(), descriptors)
        finally:
            theirs.close()

    def move_to(self, pid: int) -> None:
        """Switch to the sandbox process `pid`, which has taken over this ended process's link."""
        request(self._server, messages.Reap(self.pid))
        self.pid, self._is_sandbox = pid, True

    def kill(self) -> None:
        # Until the process has been waited for, its id cannot be reused.
        if not self._waited and self._server.link.inward >= 0:
            # Killing a sandbox's first process kills everything in the sandbox.
            if not self._is_sandbox:
                kill_descendants(self.pid)
                # If the host has died, its player is no longer its descendant.
                with suppress(OSError):
                    os.killpg(self.pid, 9)
            with suppress(OSError):
                os.kill(self.pid, 9)

    def wait(self) -> int | None:
        if not self._waited:
            self._waited = True
            with suppress(InputError):
                self._status = request(self._server, messages.Reap(self.pid))
        return self._status


class ForkServer:
    """Starts the fork server when it is first needed, and again if it has died."""

    def __init__(self, setting: SetUp, env: Mapping[str, str], cwd: str, keep_logs: bool) -> None:
        self._setting, self._env, self._cwd, self._keep_logs = setting, env, cwd, keep_logs
        self.process: Launched | None = None

    def fork(self) -> Forked:
        if self.process:
            with suppress(InputError):
                return Forked(self.process, self._keep_logs)
            self.close()
        self.process = Launched(python("seats.server"), Log(), self._env, self._cwd, carrier=True)
        request(self.process, self._setting)
        return Forked(self.process, self._keep_logs)

    def close(self) -> None:
        if process := self.process:
            self.process = None
            process.close()
