"""Opens a run: settles its terms, finds or makes its file, and tries its bots."""

from __future__ import annotations

import os
import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from cardcore import InputError
from cardcore.errors import counted
from cardcore_tournaments.entrants import Entrant
from cardcore_tournaments.hosting.cluster import ClusterPool
from cardcore_tournaments.hosting.job import Job
from cardcore_tournaments.hosting.pool import Foreground, LocalPool, Pool, cores
from cardcore_tournaments.hosting.watch import Limits
from cardcore_tournaments.runner import Listener, Runner
from cardcore_tournaments.settings import Tournament
from cardcore_tournaments.store import Store, runner_lock
from cardcore_tournaments.terms import Entry, Terms


def settle(tournament: Tournament, schedule: str, featured: Sequence[Entrant]) -> tuple[Terms, Job]:
    settings, game = tournament.settings, tournament.game
    rules = game.rules(tournament.players)
    entrants = tuple(sorted(tournament.entrants, key=lambda entrant: entrant.name))
    terms = Terms(
        game=game.name,
        players=rules.players,
        # Too many to try them all, and few enough to be exact in any JSON reader.
        seed=secrets.randbits(53) if settings.seed is None else settings.seed,
        rules=game.config,
        description=game.describe(rules.players),
        sides=rules.sides,
        lowest_wins=rules.lowest_wins,
        clockwise=rules.clockwise,
        bots=tuple(
            Entry(e.name, e.kind, e.spec, e.settings, e.folder, e.digests) for e in entrants
        ),
        schedule=schedule,
        featured=tuple(entrants.index(entrant) for entrant in featured),
    )
    limits = Limits(settings.move_time, settings.memory)
    return terms, Job(game.config, rules.players, entrants, limits, settings.isolation)


def _default_path(terms: Terms, seeded: bool) -> Path:
    """Named after the terms, so that the same command finds the run that it left unfinished."""
    stem = re.sub(r"\W+", "-", terms.game.lower()).strip("-")[:40] + "-" + terms.fingerprint(seeded)
    for number in count(1):
        path = Path("results", f"{stem}.db" if number == 1 else f"{stem}-{number}.db")
        if seeded or not path.exists():
            break
        with suppress(InputError), runner_lock(path), Store(path) as store:
            if not (store.get("run") or {}).get("finished"):
                break
    return path


def _pool(tournament: Tournament, job: Job, listener: Listener) -> Pool:
    settings = tournament.settings
    if settings.cluster:
        if settings.foreground:
            raise InputError("--foreground runs every bot in this process. Drop --cluster.")
        if settings.workers:
            listener.say(
                "On a cluster, each thread of each Dask worker plays: 'workers' is not used."
            )
        return ClusterPool(job, settings.cluster, listener.say)
    if settings.foreground:
        if settings.isolation == "process":
            raise InputError(
                "--foreground runs every bot in this process. Drop --isolation process."
            )
        return Foreground(job)
    return LocalPool(job, settings.workers or cores())


def _admit(terms: Terms, job: Job, pool: Pool, resumed: bool) -> Terms:
    """Try each bot. One of a folder that does not load sits out; any other is an error."""
    checks = {n: pool.submit("check", n) for n, bot in enumerate(terms.bots) if not bot.error}
    bots, errors = list(terms.bots), []
    for number, check in checks.items():
        if fault := check.result():
            entrant, message = job.entrants[number], fault.message.removeprefix("InputError: ")
            if entrant.kind == "file" and "line " not in message:
                places = re.findall(r'File "(.*)", line (\d+)', fault.traceback)
                own = [
                    (Path(f).name, n)
                    for f, n in places
                    if f.startswith(os.path.dirname(entrant.target))
                ]
                message += " ({}, line {})".format(*own[-1]) if own else ""
            elif last_words := fault.output.strip()[-300:]:
                message += f". Its last output: {last_words}"
            if message.startswith("FileNotFoundError"):
                message += ". For a file beside the bot, use Path(__file__).with_name(...)."
            bots[number] = replace(bots[number], error=message, traceback=fault.traceback)
            if resumed or not entrant.optional:
                errors.append(
                    f"The bot '{entrant.name}' ({entrant.spec}) cannot be loaded: {message}"
                )
    if all(bot.error for bot in bots) and not errors:
        errors = ["None of the bots can be loaded.", *(f"{bot.name}: {bot.error}" for bot in bots)]
    if errors:
        raise InputError("\n".join(errors))
    return replace(terms, bots=tuple(bots))


def _resume(path: Path, terms: Terms, seeded: bool) -> Store:
    store = Store(path)
    try:
        store.verify()
        if changes := list(
            store.terms.changes(terms if seeded else replace(terms, seed=store.terms.seed))
        ):
            shown = "".join(f"\n  - {change}" for change in changes[:20])
            raise InputError(
                f"{path} already holds a different run, and is never overwritten:{shown}\n"
                "Undo that to resume it, or choose another --out."
            )
    except BaseException:
        store.close()
        raise
    return store


@contextmanager
def opened(
    tournament: Tournament,
    schedule: str,
    featured: Sequence[Entrant],
    listener: Listener,
    kept: bool = True,
) -> Iterator[Runner]:
    settings, seeded = tournament.settings, tournament.settings.seed is not None
    terms, job = settle(tournament, schedule, featured)
    path = Path(settings.out).expanduser() if settings.out else _default_path(terms, seeded)
    if os.path.isdir(path):
        raise InputError(f"{path} is a folder. Give --out a file, such as {path / 'results.db'}.")
    with ExitStack() as stack:
        stack.enter_context(runner_lock(path))
        store = stack.enter_context(_resume(path, terms, seeded)) if os.path.exists(path) else None
        pool = stack.enter_context(closing(_pool(tournament, job, listener)))
        terms = _admit(store.terms if store else terms, job, pool, store is not None)
        runner = Runner(
            store or stack.enter_context(Store.create(path, terms)), pool, job, listener
        )
        so_far = (
            f", which holds {counted(runner.course.blocks * terms.players, 'game')}"
            if store
            else ""
        )
        listener.say(f"Seed {terms.seed}." + (f" Results go to {path}{so_far}." if kept else ""))
        for bot in terms.bots:
            if bot.error:
                listener.say(f"{bot.name} cannot be loaded, and sits out: {bot.error}")
        for entrant in job.entrants:
            if entrant.warning:
                listener.say(entrant.warning)
        yield runner


def run_tournament(tournament: Tournament, listener: Listener) -> Path:
    settings, entrants = tournament.settings, tournament.entrants
    featured = entrants[:1] if settings.schedule == "gauntlet" else []
    with opened(tournament, settings.schedule, featured, listener) as runner:
        runner.play(settings.games or max(400, 100 * len(entrants) // tournament.players))
        return runner.store.path
