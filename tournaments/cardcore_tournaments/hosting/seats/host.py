"""The worker's side of a host: the processes that play one bot, one seat at a time."""

import os
import signal
import sys
from contextlib import suppress
from functools import cached_property

from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.hosting.processes import tree
from cardcore_tournaments.hosting.processes.launch import Launched, Process
from cardcore_tournaments.hosting.processes.link import Link
from cardcore_tournaments.hosting.processes.log import Log
from cardcore_tournaments.hosting.sandbox.layers import LayerWatch
from cardcore_tournaments.hosting.seats import messages


class Host:
    """Holds the processes that play one bot, one seat at a time."""

    def __init__(
        self, entrant: Entrant, process: Process, layers: LayerWatch | None = None, copied: int = 0
    ) -> None:
        """Set up a host. A sandboxed one has `layers`, and `copied` bytes of files in memory."""
        self.entrant, self.process, self.layers = entrant, process, layers
        self._copied = copied
        self.link, self.log = process.link, process.log
        """The link and the log of the current player."""
        self.is_ready = False
        """Whether the host has been told which bot to run."""
        self.forks = False
        """Whether the host forks a player for each game. If not, the host itself plays."""
        self.could_remember = False
        """Whether an untrusted bot's code survives between games, and so could recall cards."""
        self.lasting: list[int] = []
        """The processes of a `cmd:` bot that has offered to play many games."""
        self.shown: set[int] = set()
        """The seeds of the cards that the host has played, if it could remember them."""

    @cached_property
    def memory(self) -> int:
        """The bytes that closing the host would free, measured once."""
        return self.measure(self.lasting or [self.process.pid])

    def measure(self, pids: list[int]) -> int:
        """Return the bytes that the host uses, given its processes."""
        return self._copied + tree.private_memory_of(pids)

    def fork_player(self, seed: int) -> None:
        self.log = Log(self.process.log.is_kept)
        self.link, theirs = Link.pair(carrier=False)
        try:
            descriptors = theirs.inward, theirs.outward, self.log.descriptor
            self.process.link.send(messages.Start(seed), descriptors)
        finally:
            theirs.close()

    def close_player(self) -> None:
        if self.link is not self.process.link:
            self.link.close()
            self.log.close()
            self.link, self.log = self.process.link, self.process.log

    def has_strays(self) -> bool:
        """Return whether a game has left processes behind, checking from outside the host."""
        expected = {*self.lasting} or {self.process.pid}
        return self.could_remember and not {*tree.family(self.process.pid)} <= expected

    def suspend(self, suspended: bool) -> None:
        """Suspend or resume the host, so that a bot's code does not run between its games."""
        if self.could_remember:
            # A command's parent process is not suspended, because it runs none of the bot's code
            # and must kill the command if the run is killed.
            tree.suspend(self.lasting[1:] or [self.process.pid], suspended)

    def ask_for_stack(self) -> None:
        """Signal a Python player to write its stack trace and exit."""
        if sys.platform != "win32":
            pid, is_launched = self.process.pid, isinstance(self.process, Launched)
            players = (
                tree.children(pid) if self.link is not self.process.link or is_launched else [pid]
            )
            with suppress(OSError, IndexError):
                os.kill(players[0], signal.SIGUSR1)

    def close(self) -> None:
        self.process.close()
        self.close_player()
