"""Hands blocks out to a pool, and stores and counts them in schedule order."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from itertools import islice

from cardcore import InputError
from cardcore_tournaments.blocks import Played
from cardcore_tournaments.course import Course
from cardcore_tournaments.hosting.job import Block, Job
from cardcore_tournaments.hosting.pool import Pending, Pool
from cardcore_tournaments.results import catch_up
from cardcore_tournaments.schedule import tables
from cardcore_tournaments.store import Store

_COMMIT_SECONDS = 0.5
_TASKS_AHEAD = 12


class Listener:
    """Hears how a run is going. This one keeps quiet."""

    def say(self, news: str) -> None: ...

    def progress(self, games: int, total: int) -> None: ...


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
