"""Replays a bot up to the decision at which it failed, under the run's isolation and limits."""

import os
import pdb
import re
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from cardcore import DealResult, Fault, InputError
from cardcore.engine.faults import Failure
from cardcore.loading.shipped_bots import AllowedBots, withholding
from cardcore.model.moves import Move
from cardcore.model.wording import counted
from cardcore_tournaments.bot_tools.bot_replay import (
    Decision,
    ReplayedSeat,
    entrant_of,
    entry_of,
    named_bot,
    seat_events,
    seating,
    with_imports_of,
)
from cardcore_tournaments.bot_tools.own_copy import own_copy
from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.hosting.processes.watchdog import Limits
from cardcore_tournaments.hosting.seats.remote_bot import RemoteBot
from cardcore_tournaments.output.transcript import last_output
from cardcore_tournaments.planning.limits import Isolation
from cardcore_tournaments.planning.run_spec import EXCERPT
from cardcore_tournaments.running.isolation import Isolated, Purpose, isolate
from cardcore_tournaments.storage.stored_run import StoredGame, StoredRun


def reproduce_fault(
    run: StoredRun,
    game: StoredGame,
    number: int,
    spec: str | None,
    debug: bool,
    isolation: Isolation | None,
    say: Callable[[str], None],
) -> bool:
    """Replay a bot up to fault `number` of a game, and return whether it still fails there.

    `spec` names the bot. Without it, the bot is the one that played or, if the file is an excerpt
    from a league's site, its author's copy in the working folder. `debug` opens the debugger.
    """
    fault = _fault_of(game, number)
    entry = entry_of(run, game.seats[fault.seat])
    say(f"In the run, {entry.name} failed in deal {fault.deal + 1} ({fault.kind}): {fault.message}")
    with tempfile.TemporaryDirectory(prefix="cardcore-") as scratch:
        home, is_users = Path(scratch).resolve() / "bot", bool(spec) or run.spec.schedule == EXCERPT
        if is_users:
            entrant = named_bot(run, spec) if spec else own_copy(entry, home, say)
            entrant = with_imports_of(entrant, entry)
        else:
            entrant = entrant_of(run, entry)
        was_free = entry.isolation in ("worker", "process")
        if debug:
            is_foreign = entrant.is_hand_in or not (is_users or was_free)
            isolated = _for_debugger(entrant, is_foreign, isolation)
        else:
            # A run stores only the faults that a bot had in a process of its own.
            is_trusted = was_free and not (is_users and entrant.is_hand_in)
            chosen = isolation or ("process" if is_trusted else None)
            chosen = "process" if chosen == "worker" else chosen
            isolated = isolate([entrant], chosen, Purpose.CHECKING)

        def tell(text: str) -> None:
            # Tracebacks are to name the author's files, and not their temporary copies.
            say(text.replace(f"{home}{os.sep}", ""))

        return _fails(run, game, fault, entrant, isolated, debug, tell)


def _fails(
    run: StoredRun,
    game: StoredGame,
    fault: Fault,
    entrant: Entrant,
    isolated: Isolated,
    debug: bool,
    say: Callable[[str], None],
) -> bool:
    events = _events_up_to(run, game, fault)
    say(isolated.describe(here=True))
    limits = Limits() if debug else Limits.of(run.plan.move_time, run.plan.memory)
    with ExitStack() as stack:
        seat = stack.enter_context(seating(run, game, fault.seat, isolated.entrants[0], limits))
        if debug and (allowed := AllowedBots(entrant.shipped_bots)).withheld:
            stack.enter_context(withholding(allowed))
        try:
            move = _play_up_to(seat, events, say)
        except (Exception, SystemExit) as error:
            found = seat.worker.explain(fault.seat, error).fault
            say(_report(found, entrant))
            if debug and found.traceback and not isinstance(error, Failure):
                pdb.post_mortem(error.__traceback__)
            return True
    say("It no longer fails." if move is None else f"It no longer fails: it answers {move}.")
    return False


def _fault_of(game: StoredGame, number: int) -> Fault:
    if not (faults := game.record.faults):
        raise InputError(
            f"Game {game.index} has no faults. `cardcore faults` lists those of a file."
        )
    if not 0 <= number < len(faults):
        raise InputError(f"Game {game.index} has {counted(len(faults), 'fault')}, counted from 0.")
    return faults[number]


def _for_debugger(entrant: Entrant, is_foreign: bool, chosen: Isolation | None) -> Isolated:
    if chosen in ("process", "sandbox"):
        raise InputError(f"--pdb runs the bot in this process. Drop --isolation {chosen}.")
    if is_foreign and entrant.kind != "plugin" and not chosen:
        raise InputError(
            f"--pdb would run {entrant.name} outside the sandbox, with your rights. If you trust "
            "its code, add --isolation worker."
        )
    # To withhold shipped bots, `isolate` would move a Python bot out of the debugger's reach.
    here = replace(entrant, shipped_bots=None) if entrant.kind == "file" else entrant
    return isolate([here], "worker", Purpose.AUTHORING)


def _events_up_to(run: StoredRun, game: StoredGame, fault: Fault) -> list[Decision | DealResult]:
    events = list(seat_events(run, game, fault.seat))
    # A fault that is not at one of the bot's decisions came from its `deal_ended`.
    last = next(
        place
        for place, event in enumerate(events)
        if event.number == (fault.move if isinstance(event, Decision) else fault.deal)
    )
    return events[: last + 1]


def _play_up_to(
    seat: ReplayedSeat, events: Sequence[Decision | DealResult], say: Callable[[str], None]
) -> Move | None:
    """Return the bot's answer to the last event. An earlier fault is raised only if it is fatal."""
    bot, (*earlier, last) = seat.bot(), events
    for event in earlier:
        try:
            seat.deliver(event)
        except (Exception, SystemExit) as error:
            if isinstance(error, Failure) and error.fault.fatal:
                raise
    say(f"It is given {last.view if isinstance(last, Decision) else last}")
    move = seat.deliver(last)
    if isinstance(bot, RemoteBot):
        bot.check_peak_memory()
        if output := bot.host.log.read()[0].rstrip():
            say(last_output(output))
    return move


def _report(fault: Fault, entrant: Entrant) -> str:
    lines = [fault.output and last_output(fault.output), fault.traceback.rstrip()]
    lines.append(f"It fails again ({fault.kind}): {fault.message}")
    exited = re.fullmatch(r"its process exited with status (\d+)", fault.message)
    if exited and entrant.kind != "cmd":
        lines.append(f"It calls os._exit({exited[1]}), or a library exits for it.")
    return "\n".join(filter(None, lines))
