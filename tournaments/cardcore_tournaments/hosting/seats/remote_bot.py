"""The base class through which the referee talks to a bot in another process."""

import signal
import time
import weakref
from collections.abc import Hashable
from contextlib import suppress

from cardcore import Bot
from cardcore.engine.faults import Failure
from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.hosting.processes import tree
from cardcore_tournaments.hosting.processes.link import Link
from cardcore_tournaments.hosting.processes.watchdog import (
    Allowance,
    Limits,
    Watchdog,
    how_it_ended,
    too_much_memory,
)
from cardcore_tournaments.hosting.runtime.bot_runtime import COMPILING, RUNNING
from cardcore_tournaments.hosting.seats import messages
from cardcore_tournaments.hosting.seats.fork_server import can_fork
from cardcore_tournaments.hosting.seats.hosts import Hosts
from cardcore_tournaments.hosting.seats.messages import (
    Failed,
    Loading,
    Reply,
    Skipped,
    receive_reply,
)
from cardcore_tournaments.hosting.seats.sandbox_note import sandbox_note

_EXIT_SECONDS, _SHORT_EXIT_SECONDS = 2.0, 0.1
# The exit statuses for signals that a user, or a system short of memory, may send. A shell reports
# 128 plus the signal's number.
_FROM_OUTSIDE = {
    status
    for name in ("SIGHUP", "SIGINT", "SIGQUIT", "SIGKILL", "SIGTERM")
    if (number := getattr(signal, name, 0))
    for status in (-number, 128 + number)
}


class DoubtfulFailure(Failure):
    """Carries a fault that a signal or a pause from outside may have caused."""


class RemoteBot(Bot):
    """Represents, for one game, a bot that runs in another process under a watchdog."""

    writes_stack = False

    def __init__(self, entrant: Entrant, hosts: Hosts, limits: Limits, cards: int) -> None:
        self.entrant, self.hosts, self._limits, self._cards = entrant, hosts, limits, cards
        self.host = hosts.take(entrant, cards)
        self.calls = 1
        """Counts the starts and ends of calls to the bot, so it is odd during a call."""
        self.allowance = Allowance(limits.load_time, "to load")
        self.move_allowance = Allowance(limits.move_time, "for one move")
        self.stage = RUNNING
        self.is_over = False
        self.skipped: tuple[str, ...] = ()
        """The notebook statements that the bot's process reports having skipped."""
        # A reference cycle would keep everything sent to the bot alive until the next collection.
        self._watchdog = Watchdog(weakref.proxy(self), limits, counts_reading=True)
        self._watched_from = time.monotonic() + limits.interval

    def start(self, seed: int, seat: int) -> None:
        """Load the bot, and make it ready for its first question."""
        raise NotImplementedError

    def finish(self) -> bool:
        """End the bot's game, and return whether the host can play another."""
        return self.wait_for_exit() is not None and self.host.forks

    def load(self, now: bool) -> None:
        self.host.process.link.send(messages.Load(self.entrant, now, can_fork()))
        self.host.forks = bool(self.reply(self.host.process.link))
        self.host.is_ready = True

    def reply(self, link: Link, first: Reply | None = None) -> int:
        """Return the next numeric reply. `first` is a reply that has already been read."""
        reply = receive_reply(link) if first is None else first
        while isinstance(reply, Loading | Skipped):
            if isinstance(reply, Skipped):
                self.skipped = reply.skipped
            # In a sandbox, a claim to be loading is believed only before any card is seen.
            elif self.allowance is not self.move_allowance or not self.host.layers:
                self.stage = reply.loading
            reply = receive_reply(link)
        self.stage = RUNNING
        if isinstance(reply, Failed):
            if self._watchdog.violation:
                raise EOFError
            message, output = reply.message[:2000], self.host.log.read()[0]
            trace = reply.traceback + self._sandbox_note(message, reply.traceback)
            raise Failure(reply.kind, message, trace, output, fatal=reply.kind == "memory")
        return reply

    def death(self) -> Failure:
        """Wait for the process whose link has ended, and return the failure that explains why."""
        status = self.wait_for_exit()
        self.is_over = True
        output, stack = self.host.log.read()
        found = self._watchdog.violation
        kind, message, doubtful = found or ("crash", how_it_ended(status), False)
        doubtful |= not found and (status is None or status in _FROM_OUTSIDE)
        stack += self._sandbox_note(message + output * (kind == "crash"), stack)
        return (DoubtfulFailure if doubtful else Failure)(kind, message, stack, output, fatal=True)

    def _sandbox_note(self, complaint: str, traceback: str) -> str:
        return sandbox_note(complaint, traceback) if self.host.layers else ""

    def check_peak_memory(self) -> None:
        """Raise a memory fault if the bot passed the limit between the watchdog's polls."""
        members, limit = tree.family(self.host.process.pid), self._limits.memory
        if limit and max(tree.memory_of(members), *map(tree.peak_memory_of, members)) > limit << 20:
            raise Failure("memory", too_much_memory(limit), fatal=True)

    def begin_exit(self) -> None:
        """Start the time limit for exiting, which is short for a bot that has overrun it before."""
        slow = self.entrant.name in self.hosts.slow_to_exit
        self.allowance = Allowance(_SHORT_EXIT_SECONDS if slow else _EXIT_SECONDS, "to exit")
        self.calls += 1 + self.calls % 2
        self.stage = RUNNING

    def wait_for_exit(self) -> int | None:
        """Close the bot's input, and return its player's exit status."""
        host = self.host
        self.begin_exit()
        host.link.end_output()
        with suppress(EOFError):
            while host.link.inward >= 0:
                host.log.write(host.link.read())
        if host.link is not host.process.link:
            with suppress(EOFError):
                if isinstance(status := receive_reply(host.process.link), int):
                    return status
            # The host has failed, so its status says nothing of the player.
            return None
        host.forks = False
        return host.process.wait()

    def close(self) -> None:
        reusable = False
        try:
            reusable = not self.is_over and self.finish()
        finally:
            self._watchdog.stop()
            if violation := self._watchdog.violation:
                if not self.is_over and violation.kind == "timeout":
                    self.hosts.slow_to_exit.add(self.entrant.name)
                reusable = False
            if not self.host.lasting:
                self.host.close_player()
            if reusable:
                self.hosts.keep(self.host, self._cards)
            else:
                self.host.close()

    # The watchdog's thread calls the methods below.

    def poll(self) -> None:
        # Measuring slows a quick game by several percent, and most games end within one interval.
        if time.monotonic() >= self._watched_from:
            self.host.log.trim()
            self._watchdog.poll()

    def activity(self) -> tuple[Hashable, Allowance]:
        calls, seconds = self.calls, self._limits.load_time
        if not calls % 2:
            return calls, Allowance(seconds, "of computing between its moves", waited_for=False)
        if self.stage:
            return calls, Allowance(seconds * (10 if self.stage == COMPILING else 1), "to load")
        return calls, self.allowance

    def members(self) -> list[int]:
        return tree.family(self.host.process.pid, self._limits.interval / 2)

    def kill(self) -> None:
        if self.writes_stack:
            self.host.ask_for_stack()
            time.sleep(0.03)
        self.host.process.kill()
