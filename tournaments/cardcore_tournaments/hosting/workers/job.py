"""The messages to a worker: first the job, and then bots to check and blocks to play."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cardcore.engine.record import Fault
from cardcore.loading.plugin_files import PluginFile
from cardcore.model.seeds import derive
from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.hosting.processes.watchdog import Limits
from cardcore_tournaments.storage.blocks import FileUse


@dataclass(frozen=True)
class Job:
    """Tells a worker the game, the bots and their limits."""

    config: dict[str, Any]
    """The resolved rules. Each process compiles them, since compiled rules cannot be pickled."""
    players: int
    entrants: tuple[Entrant, ...] = ()
    limits: Limits = field(default_factory=Limits)
    plugins: tuple[PluginFile, ...] = ()
    """The plugin files that `config` needs, with their source."""


class Block(NamedTuple):
    """Tells a worker one block to play: a game for each rotation of its table."""

    number: int
    table: tuple[int, ...]
    """The entrant in each seat for the first game."""
    seed: int
    regulars: tuple[int, ...] = ()
    """The table's entrants that also sit at most of the next tables."""


class WorkerRequest(NamedTuple):
    """Asks a worker to `check` whether an entrant loads, or to `play` a list of blocks."""

    request: str
    argument: Any
    alone: frozenset[int]
    """The entrants that get processes of their own."""


class Checked(NamedTuple):
    """A worker's reply to a `check` request."""

    fault: Fault | None
    """The fault that stops the bot from loading, or None."""
    file_uses: tuple[FileUse, ...] = ()
    """The files that the bot opened as it loaded, if it ran inside the worker."""
    skipped: tuple[str, ...] = ()
    """A line for each statement of its notebook that raised an error, and so was skipped."""


class WorkerFailure(Exception):
    """Says why a worker has no answer. A worker that can still reply sends this as its reply."""


COMPILE_NOTICE = "compiling"
"""Reports that the kernel is being compiled. A worker may send it before any reply."""


def bot_seed(block_seed: int, rotation: int, seat: int) -> int:
    return derive(block_seed, "bot", rotation, seat)
