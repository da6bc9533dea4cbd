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
    """Receives a run's messages and progress. This base class only issues Python warnings."""

    def say(self, news: str) -> None: ...

    def warn(self, news: str) -> None:
        warnings.warn(news, RuntimeWarning, stacklevel=2)

    def progress(self, games: int, total: int) -> None: ...


Seating = tuple[Iterable[tuple[int, ...]], int]
"""The tables of the next blocks, and the approximate number of those blocks."""


class Course(NamedTuple):
    """Tells a runner which blocks to play, and how to report its progress."""

    seating: Callable[[], Seating]
    """Returns the next tables, and is called again for each period. Play ends when they run out."""
    plan: RunTarget
    games: int
    """The total number of games shown in the progress."""
    first_block: int = 0
    """The block that progress counts from."""
    where: str = ""
    """The text that follows "is benched" in a message, such as the name of a league's event."""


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
        """Set up a runner. `spec` is the stored spec, updated with the bots as they are now."""
        self.store, self.spec, self.pool, self.job, self.listener = store, spec, pool, job, listener
        self._watch, self.state = watch, state or load_state(store, repair=True)

    def play(
        self, games: int, enough: Callable[[PlayedBlock], bool] = lambda played: False
    ) -> None:
        """Play until `games` are stored, `enough` returns true, or every bot is benched."""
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
        """Play all the blocks of a course, or stop early when `enough` returns true."""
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
        """Return the new `terms` row if the record of the bots has changed, or else no rows."""
        spec = replace(self.spec, bots=self._watch.updated(self.spec.bots))
        is_stored, self.spec, self.store.spec = spec == self.store.spec, spec, spec
        return {} if is_stored else {"terms": asdict(spec)}

    def _results(
        self, seated: Iterable[tuple[int, ...]], expected: int
    ) -> Generator[PlayedBlock, None, None]:
        """Play this period's blocks in order. Workers run ahead, assuming that the period lasts."""
        numbered = enumerate(seated, self.state.blocks)
        blocks = (Block(number, table, self.spec.block_seed(number)) for number, table in numbered)
        return played_in_order(self.pool, blocks, expected)
