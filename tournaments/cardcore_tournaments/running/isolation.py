"""Decides the isolation of each bot, for every command that runs bots."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from cardcore import InputError
from cardcore.loading.shipped_bots import AllowedBots
from cardcore.model.wording import counted, listing
from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.entries.own_files import (
    check_copyable,
    with_own_files,
    without_foreign_code,
)
from cardcore_tournaments.hosting.processes.watchdog import Limits
from cardcore_tournaments.hosting.sandbox.contents import check_not_installed
from cardcore_tournaments.hosting.seats.starting import sandbox_obstacle
from cardcore_tournaments.planning.limits import MEMORY, MOVE_TIME, Isolation
from cardcore_tournaments.running.runner import Listener

_PLACES = {
    "sandbox": "in the sandbox",
    "process": "in a process for each seat, with your rights",
    "worker": "inside the workers, with your rights",
}
_MOST_NAMED = 3


class Purpose(Enum):
    """The reason for running bots, which suggests whether a named file is the user's own."""

    CONTEST = auto()
    """A single named file or command is the user's own. Two or more are treated as untrusted."""
    AUTHORING = auto()
    """All named files and commands are the user's, as in `compare` and `tune`."""
    CHECKING = auto()
    """Every bot runs as it would in a league, as in `bots check`."""
    SERVING = auto()
    """As in a contest, but no bot runs inside the web server, which it could then freeze."""


class Isolated(NamedTuple):
    """Holds entrants whose isolation has been decided."""

    entrants: list[Entrant]
    lacking: str = ""
    """Why the sandbox is unavailable, if some of the bots would otherwise run in it."""

    def describe(self, here: bool = False) -> str:
        """Return one line that says where the bots run.

        Pass `here` if this process is the worker.
        """
        places = _PLACES | ({"worker": "in this process, with your rights"} if here else {})
        names = {
            place: [e.name for e in self.entrants if e.isolation == mode and not e.problem]
            for mode, place in places.items()
        }
        groups = {place: own for place, own in names.items() if own}
        parts = [f"{_some(own)} {place}" for place, own in groups.items()]
        if len(groups) == 1:
            parts = [f"bots run {place}" for place in groups]
        why = f", because the sandbox cannot be used here ({self.lacking})" * bool(self.lacking)
        return f"Isolation: {'; '.join(parts)}{why}."

    def announce(self, listener: Listener, here: bool = False) -> None:
        (listener.warn if self.lacking else listener.say)(self.describe(here))


def _some(names: Sequence[str]) -> str:
    who = listing(names) if len(names) <= _MOST_NAMED else counted(len(names), "bot")
    return f"{who} {'runs' if len(names) == 1 else 'run'}"


def isolate(
    entrants: Sequence[Entrant],
    chosen: Isolation | None,
    purpose: Purpose,
    on_cluster: bool = False,
) -> Isolated:
    """Assign every bot the isolation that the user has `chosen`, or else a safe default.

    Raises InputError if a sandbox is required but unavailable. On a cluster, each worker makes that
    check itself.
    """
    playing = [entrant for entrant in entrants if not entrant.problem]
    sources = {(e.folder, e.target) for e in playing if e.kind != "plugin"}

    def by_default(entrant: Entrant) -> Isolation:
        is_contest = purpose in (Purpose.CONTEST, Purpose.SERVING)
        is_rival = is_contest and entrant.kind != "plugin" and len(sources) > 1
        is_confined = entrant.is_hand_in or is_rival or purpose is Purpose.CHECKING
        unconfined: Isolation = "process" if purpose is Purpose.SERVING else "worker"
        return "sandbox" if is_confined else unconfined

    placed = [_placed(entrant, chosen or by_default(entrant)) for entrant in entrants]
    confined = [e for e in placed if e.isolation == "sandbox" and not e.problem]
    if not confined or on_cluster or not (obstacle := sandbox_obstacle()):
        return Isolated(placed)
    if chosen or any(entrant.is_hand_in for entrant in confined):
        raise InputError(str(obstacle))
    unconfined = [_placed(e, "process") if e.isolation == "sandbox" else e for e in placed]
    return Isolated(unconfined, obstacle.cause)


def _placed(entrant: Entrant, mode: Isolation) -> Entrant:
    # A worker can run only Python bots, and cannot withhold the shipped bots that it has imported.
    needs_process = entrant.kind == "cmd" or AllowedBots(entrant.shipped_bots).withheld
    return replace(entrant, isolation="process" if mode == "worker" and needs_process else mode)


def limits_beside_a_person(entrants: Iterable[Entrant]) -> Limits:
    """Return the limits for games with a person: a run's if any bot is sandboxed, else none."""
    is_confined = any(entrant.isolation == "sandbox" for entrant in entrants)
    return Limits.of(MOVE_TIME, MEMORY) if is_confined else Limits()


def with_files(
    entrants: Sequence[Entrant],
    secrets: Iterable[Path] = (),
    others: Sequence[Entrant] = (),
    unconfined_too: bool = False,
) -> list[Entrant]:
    """Return the entrants with their own files listed, leaving out the `secrets`.

    The files of the bots in `others` are left out too. Listing takes time, so it is skipped unless
    a bot is sandboxed or `unconfined_too` is true.
    """
    confined = [entrant for entrant in entrants if entrant.isolation == "sandbox"]
    if not (confined or unconfined_too):
        return [*entrants]
    secrets = [*secrets]
    if confined:
        hand_ins = (Path(e.target) for e in confined if e.is_hand_in and e.kind == "file")
        check_not_installed([*secrets, *hand_ins], entrants)
    listed = with_own_files(entrants, secrets, others)
    return [_for_sandbox(bot) if bot.isolation == "sandbox" else bot for bot in listed]


def _for_sandbox(entrant: Entrant) -> Entrant:
    try:
        check_copyable(entrant)
    except InputError as error:
        if not entrant.optional:
            raise
        return replace(entrant, problem=str(error), files=())
    return without_foreign_code(entrant)
