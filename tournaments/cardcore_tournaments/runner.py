"""Runs a tournament: opens or resumes its file, hands out blocks, and stores them in order."""

from __future__ import annotations

import os
import re
import secrets
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

from cardcore import InputError
from cardcore.errors import counted
from cardcore_tournaments.blocks import Played
from cardcore_tournaments.course import Course
from cardcore_tournaments.entrants import Entrant
from cardcore_tournaments.hosting.cluster import ClusterPool
from cardcore_tournaments.hosting.job import Block, Job
from cardcore_tournaments.hosting.pool import Foreground, LocalPool, Pending, Pool, cores
from cardcore_tournaments.hosting.watch import Limits
from cardcore_tournaments.results import catch_up
from cardcore_tournaments.schedule import tables
from cardcore_tournaments.settings import Tournament
from cardcore_tournaments.store import Store, runner_lock
from cardcore_tournaments.terms import Entry, Terms

_COMMIT_SECONDS = 0.5
_TASKS_AHEAD = 12


class Listener:
    """Hears how a run is going. This one keeps quiet."""

    def say(self, news: str) -> None: ...

    def progress(self, games: int, total: int) -> None: ...


def _terms(tournament: Tournament, schedule: str, featured: Sequence[Entrant]) -> tuple[Terms, Job]:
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


class Runner:
    def __init__(self, store: Store, pool: Pool, job: Job, listener: Listener) -> None:
        self.store, self.pool, self.job, self.listener = store, pool, job, listener
        self.terms = store.terms
        self.course: Course = catch_up(store)
        self._committed = self._checkpointed = time.monotonic()
        self._checkpoint_cost = 0.0

    def play(self, games: int, enough: Callable[[Played], bool] = lambda played: False) -> None:
        """Play until there are `games`, or `enough` says so, or every bot is benched."""
        course, store, players = self.course, self.store, self.terms.players
        target = -(-games // players)
        if course.blocks >= target and (store.get("run") or {}).get("finished"):
            return
        limits = self.job.limits
        run = {"games": target * players, "move_time": limits.move_time, "memory": limits.memory}
        store.commit(run=run | {"finished": False})
        self.listener.progress(course.blocks * players, target * players)
        try:
            stopped = False
            while course.blocks < target and course.season.field and not stopped:
                season, benched = course.season, len(course.benched)
                with closing(self._results(target)) as results:
                    for played in results:
                        store.pending.append(played)
                        course.add(played.outcome)
                        self._save_now_and_then(target)
                        if (stopped := enough(played)) or course.season is not season:
                            break
                for bot in course.benched[benched:]:
                    totals = course.tally.totals[bot]
                    self.listener.say(
                        f"{self.terms.bots[bot].name} is benched: it had faults in "
                        f"{totals.faulty_games} of its {totals.games} games."
                    )
        except (KeyboardInterrupt, InputError):
            # No checkpoint: the tally may be halfway through a block.
            with suppress(InputError):
                store.commit()
            raise
        store.commit(checkpoint=course.save(), run=run | {"finished": True})
        self.listener.progress(course.blocks * players, target * players)

    def _results(self, target: int) -> Generator[Played, None, None]:
        """The blocks of this season, in order. Workers run ahead, in the hope that it lasts."""
        terms, first = self.terms, self.course.blocks
        stop = min(target, self.course.season.stop or target)
        seating = zip(range(first, stop), tables(terms, self.course.season, first), strict=False)
        blocks = (Block(number, table, terms.block_seed(number)) for number, table in seating)
        tasks: deque[Pending] = deque()
        started, sent, done = time.monotonic(), first, 0
        try:
            while tasks or sent < stop:
                workers = self.pool.size
                while sent < stop and len(tasks) < _TASKS_AHEAD * workers:
                    pace = done / workers / max(time.monotonic() - started, 1e-3)
                    size = max(
                        1,
                        min(
                            int(pace * self.pool.task_seconds), (stop - sent) // (2 * workers), 500
                        ),
                    )
                    tasks.append(self.pool.submit("play", list(islice(blocks, size))))
                    sent += size
                results = tasks.popleft().result()
                done += len(results)
                yield from results
        finally:
            for task in tasks:
                task.cancel()

    def _save_now_and_then(self, target: int) -> None:
        now, players = time.monotonic(), self.terms.players
        if now - self._committed < _COMMIT_SECONDS:
            return
        # With a thousand bots a checkpoint is large, so it gets a fiftieth of the time at most.
        if now - self._checkpointed > 50 * self._checkpoint_cost:
            self.store.commit(checkpoint=self.course.save())
            self._checkpointed = time.monotonic()
            self._checkpoint_cost = self._checkpointed - now
        else:
            self.store.commit()
        self._committed = time.monotonic()
        self.listener.progress(self.course.blocks * players, target * players)


@contextmanager
def opened(
    tournament: Tournament,
    schedule: str,
    featured: Sequence[Entrant],
    listener: Listener,
    kept: bool = True,
) -> Iterator[Runner]:
    settings, seeded = tournament.settings, tournament.settings.seed is not None
    terms, job = _terms(tournament, schedule, featured)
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
        yield runner


def run_tournament(tournament: Tournament, listener: Listener) -> Path:
    settings, entrants = tournament.settings, tournament.entrants
    featured = entrants[:1] if settings.schedule == "gauntlet" else []
    with opened(tournament, settings.schedule, featured, listener) as runner:
        runner.play(settings.games or max(400, 100 * len(entrants) // tournament.players))
        return runner.store.path
