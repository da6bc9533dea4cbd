"""Hands blocks out to a pool, and stores and counts them in schedule order."""

import warnings
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import asdict, replace
from itertools import islice
from typing import Any, NamedTuple

from cardcore_tournaments.hosting.pools.pool import Pool
from cardcore_tournaments.hosting.workers.job import Block, Job
from cardcore_tournaments.planning.run_spec import RunSpec
from cardcore_tournaments.planning.schedule import tables
from cardcore_tournaments.rating.run_state import RunState
from cardcore_tournaments.running.file_watch import FileWatch
from cardcore_tournaments.running.pacing import Saver, played_in_order
from cardcore_tournaments.storage.blocks import PlayedBlock
from cardcore_tournaments.storage.checkpoint import checkpoint_of, load_state
from cardcore_tournaments.storage.store import RunTarget, Store


class Listener:
    """Hears how a run is going. This one keeps quiet, but for Python's warnings."""

    def say(self, news: str) -> None: ...

    def warn(self, news: str) -> None:
        warnings.warn(news, RuntimeWarning, stacklevel=2)

    def progress(self, games: int, total: int) -> None: ...


Seating = tuple[Iterable[tuple[int, ...]], int]
"""The tables of the next blocks, and about how many they are."""


class Course(NamedTuple):
    """Tells a runner which blocks to play, and how to report on them."""

    seating: Callable[[], Seating]
    """It is asked again when the period changes. Play ends when its tables run out."""
    plan: RunTarget
    games: int
    """The games that progress counts up to."""
    first_block: int = 0
    """The block that progress counts from."""
    where: str = ""
    """Follows "is benched" in the news."""


class Runner:
    """Plays a run's blocks in a pool, and commits them to its results file."""

    def __init__(
        self,
        store: Store,
        spec: RunSpec,
        pool: Pool,
        job: Job,
        listener: Listener,
        watch: FileWatch,
        state: RunState | None = None,
    ) -> None:
        """`spec` is the file's own, with its bots as they are now."""
        self.store, self.spec, self.pool, self.job, self.listener = store, spec, pool, job, listener
        self._watch, self.state = watch, state or load_state(store, repair=True)

    def play(
        self, games: int, enough: Callable[[PlayedBlock], bool] = lambda played: False
    ) -> None:
        """Play until there are `games`, or `enough` says so, or every bot is benched."""
        state, players, limits = self.state, self.spec.players, self.job.limits
        target = -(-games // players)

        def seating() -> Seating:
            period = state.period
            left = max(min(target, period.stop or target) - state.blocks, 0) if period.field else 0
            return islice(tables(self.spec, period, state.blocks), left), left

        if state.blocks < target or not self.store.plan().finished:
            plan = RunTarget(target * players, limits.move_time, limits.memory)
            self.follow(Course(seating, plan, plan.games), enough)

    def follow(
        self, course: Course, enough: Callable[[PlayedBlock], bool] = lambda played: False
    ) -> None:
        """Play a course's blocks to its end, or until `enough` says so."""
        state, store = self.state, self.store

        def report_progress() -> None:
            games = (state.blocks - course.first_block) * self.spec.players
            self.listener.progress(games, course.games)

        store.commit(run=course.plan._asdict(), **self._new_terms())
        report_progress()
        with Saver(store, self._running_totals, self._new_terms) as saver:
            period, stopped = None, False
            while state.period is not period and not stopped:
                period, benched = state.period, len(state.benched)
                with closing(self._results(*course.seating())) as results:
                    for played in results:
                        store.pending.append(played)
                        state.add(played.outcome)
                        self._watch.note(played.file_uses)
                        if saver.save_if_due():
                            report_progress()
                        if (stopped := enough(played)) or state.period is not period:
                            break
                for bot in state.benched[benched:]:
                    totals = state.tally.totals[bot]
                    self.listener.say(
                        f"{self.spec.bots[bot].name} is benched{course.where}: it had faults in "
                        f"{totals.faulty_games} of its {totals.games} games."
                    )
        store.commit(**self._running_totals(), run=course.plan._replace(finished=True)._asdict())
        report_progress()

    def _running_totals(self) -> dict[str, Any]:
        return {"checkpoint": checkpoint_of(self.state), **self._new_terms()}

    def _new_terms(self) -> dict[str, Any]:
        """Give the row of the terms, if what they record of the bots has changed."""
        spec = replace(self.spec, bots=self._watch.updated(self.spec.bots))
        is_stored, self.spec, self.store.spec = spec == self.store.spec, spec, spec
        return {} if is_stored else {"terms": asdict(spec)}

    def _results(
        self, seated: Iterable[tuple[int, ...]], expected: int
    ) -> Generator[PlayedBlock, None, None]:
        """Play this period's blocks, in order. Workers run ahead, in the hope that it lasts."""
        numbered = enumerate(seated, self.state.blocks)
        blocks = (Block(number, table, self.spec.block_seed(number)) for number, table in numbered)
        return played_in_order(self.pool, blocks, expected)
