"""Gives each seat a host, and keeps the hosts that the next tables need."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

from cardcore import Rules
from cardcore.loading.plugin_files import PluginFile
from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.hosting.processes import tree
from cardcore_tournaments.hosting.processes.cpu_affinity import CpuAffinity
from cardcore_tournaments.hosting.processes.watchdog import Limits
from cardcore_tournaments.hosting.seats.host import Host
from cardcore_tournaments.hosting.seats.messages import SetUp
from cardcore_tournaments.hosting.seats.starting import HostStarter

_MOST_IDLE, _MOST_GAMES = 512, 10_000
# The memory budget for spare hosts. The share for each bot fits a host with no model loaded.
_SPARE_AT_LEAST, _SPARE_FOR_EACH_BOT = 200 << 20, 6 << 20


class Hosts:
    """Gives each seat a host: an idle one that has not seen its cards, or else a new one.

    An idle host is *needed* if it can play in the current block, or if its bot sits at most of the
    next tables. The other idle hosts are *spare*, and share a small memory budget.
    """

    def __init__(
        self,
        config: dict[str, Any] | None,
        plugins: tuple[PluginFile, ...],
        rules: Rules,
        entrants: Sequence[Entrant],
        limits: Limits,
        keep_logs: bool,
    ) -> None:
        self.rules, self.affinity = rules, CpuAffinity()
        folders = frozenset(entrant.folder for entrant in entrants if entrant.folder)
        setting = SetUp(
            config, plugins, rules.players, limits.memory, self.affinity.cores, sandboxed=False
        )
        self._starter = HostStarter(setting, folders, keep_logs)
        self.slow_to_load: dict[str, int] = {}
        """For each sandboxed bot that loads slowly, the bytes that a loaded host would use."""
        self.slow_to_exit: set[str] = set()
        self.never_loaded: set[str] = set()
        """The bots that are never kept loaded, because their hosts could not be reused."""
        self._budget = max(_SPARE_AT_LEAST, _SPARE_FOR_EACH_BOT * len(entrants))
        self._idle: list[Host] = []
        """The idle hosts, with the one that has waited longest first."""
        self._table, self._regulars, self._cards = Counter[str](), set[str](), -1

    def begin_block(self, table: Sequence[str], regulars: Collection[str], cards: int) -> None:
        """Record which bots play now, and which of them also sit at most of the next tables."""
        self._table, self._regulars, self._cards = Counter(table), {*regulars}, cards
        self._trim()

    def take(self, entrant: Entrant, cards: int) -> Host:
        """Return a host for a bot. `cards` is the seed of the cards that it will play."""
        fitting = [h for h in self._idle if h.entrant.name == entrant.name and cards not in h.shown]
        if loaded := [host for host in fitting if host.could_remember]:
            fitting = loaded
        elif self.should_stay_loaded(entrant):
            fitting = []
        if not fitting:
            return self._starter.start(entrant)
        self._idle.remove(host := fitting[-1])
        host.suspend(False)
        return host

    def should_stay_loaded(self, entrant: Entrant) -> bool:
        """Return whether a new host should keep a sandboxed bot loaded between games.

        Such a host can play only one game of each block, so it pays off only if it can be kept.
        """
        name = entrant.name
        if name not in self.slow_to_load or name in self.never_loaded:
            return False
        spare = sum(host.memory for host in self._spare())
        fits = spare + self.slow_to_load[name] <= self._budget
        return (name in self._regulars or fits) and tree.has_spare_memory()

    def keep(self, host: Host, cards: int) -> None:
        """Take back a host whose game has ended normally, and keep it for reuse if possible."""
        host.suspend(True)
        if host.could_remember:
            host.shown.add(cards)
        if host.has_strays() or not self._starter.discard_writes(host):
            self.never_loaded.add(host.entrant.name)
            host.close()
        elif len(host.shown) >= _MOST_GAMES:
            host.close()
        else:
            self._idle.append(host)
            # Any other host is needed until the block ends.
            if host.could_remember or host.entrant.name not in self._table:
                self._trim()

    def discard(self, entrant: Entrant) -> None:
        """End a bot's idle hosts."""
        for host in [host for host in self._idle if host.entrant.name == entrant.name]:
            self._close(host)

    def _spare(self) -> list[Host]:
        spare, needed = [], Counter[str]()
        for host in reversed(self._idle):
            name = host.entrant.name
            is_wanted = name in self._regulars or self._cards not in host.shown
            if is_wanted and needed[name] < self._table[name] * self.rules.players:
                needed[name] += 1
            else:
                spare.append(host)
        return spare

    def _trim(self) -> None:
        """Close spare hosts, the largest first, until the rest are within the budget."""
        spare = sorted(self._spare(), key=lambda host: host.memory)
        excess = sum(host.memory for host in spare) - self._budget
        while excess > 0:
            excess -= spare[-1].memory
            self._close(spare.pop())
        while len(self._idle) > self.rules.players and not self._has_room():
            self._close(spare.pop() if spare else self._idle[0])

    def _has_room(self) -> bool:
        return (
            len(self._idle) <= min(_MOST_IDLE, tree.descriptor_limit() // 8)
            and tree.has_spare_memory()
        )

    def _close(self, host: Host) -> None:
        self._idle.remove(host)
        host.close()

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()
        self._starter.close()
