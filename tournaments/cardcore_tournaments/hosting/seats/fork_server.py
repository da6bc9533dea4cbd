"""The worker's side of the fork server, from which hosts are forked since that is quick."""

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
    """Of a process that has run no bot's code, so that a failure is ours or the machine's."""
    try:
        process.link.send(message, descriptors)
        reply = receive_reply(process.link)
    except EOFError:
        raise InputError(f"a process for bots ended as it began. {process.log.read()[0]}") from None
    if isinstance(reply, Failed):
        raise InputError(reply.message)
    assert isinstance(reply, int)
    return reply


class Forked(Process):
    """Is a child of the fork server."""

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
        """It has ended, and left its link to a sandbox, which the fork server adopts."""
        request(self._server, messages.Reap(self.pid))
        self.pid, self._is_sandbox = pid, True

    def kill(self) -> None:
        # Until it has been waited for, its id can be no other process's.
        if not self._waited and self._server.link.inward >= 0:
            # The end of a sandbox's first process is the end of all in it.
            if not self._is_sandbox:
                kill_descendants(self.pid)
                # If it has died, its player is no longer its descendant.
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
