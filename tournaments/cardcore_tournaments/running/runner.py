"""Hands blocks out to a pool, and stores and counts them in schedule order."""

import warnings
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from dataclasses import asdict, replace
from typing import Any

from cardcore import InputError
from cardcore_tournaments.hosting.pools.pool import Pool
from cardcore_tournaments.hosting.workers.job import Block, Job
from cardcore_tournaments.planning.run_spec import RunSpec
from cardcore_tournaments.planning.schedule import tables
from cardcore_tournaments.running.file_watch import FileWatch
from cardcore_tournaments.running.pacing import Saver, played_in_order
from cardcore_tournaments.storage.blocks import PlayedBlock
from cardcore_tournaments.storage.checkpoint import checkpoint_of, is_current, load_state
from cardcore_tournaments.storage.store import Plan, Store


class Listener:
    """Hears how a run is going. This one keeps quiet, but for Python's warnings."""

    def say(self, news: str) -> None: ...

    def warn(self, news: str) -> None:
        warnings.warn(news, RuntimeWarning, stacklevel=2)

    def progress(self, games: int, total: int) -> None: ...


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
    ) -> None:
        """`spec` is the file's own, with its bots as they are now."""
        self.store, self.spec, self.pool, self.job, self.listener = store, spec, pool, job, listener
        self._watch, self._stored = watch, store.spec
        self.state = load_state(store)
        if self.state.blocks and not is_current(store.get("checkpoint")):
            # Or every reader would have to rate all the blocks again.
            with suppress(InputError):
                store.commit(checkpoint=checkpoint_of(self.state))

    def play(
        self, games: int, enough: Callable[[PlayedBlock], bool] = lambda played: False
    ) -> None:
        """Play until there are `games`, or `enough` says so, or every bot is benched."""
        state, store, players = self.state, self.store, self.spec.players
        target = -(-games // players)
        if state.blocks >= target and store.plan().finished:
            return
        limits = self.job.limits
        run = Plan(target * players, limits.move_time, limits.memory)._asdict()
        store.commit(run=run, **self._new_terms())
        self.listener.progress(state.blocks * players, target * players)
        with Saver(store, self._running_totals, self._new_terms) as saver:
            stopped = False
            while state.blocks < target and state.period.field and not stopped:
                period, benched = state.period, len(state.benched)
                with closing(self._results(target)) as results:
                    for played in results:
                        store.pending.append(played)
                        state.add(played.outcome)
                        self._watch.note(played.file_uses)
                        if saver.save_if_due():
                            self.listener.progress(state.blocks * players, target * players)
                        if (stopped := enough(played)) or state.period is not period:
                            break
                for bot in state.benched[benched:]:
                    totals = state.tally.totals[bot]
                    self.listener.say(
                        f"{self.spec.bots[bot].name} is benched: it had faults in "
                        f"{totals.faulty_games} of its {totals.games} games."
                    )
        store.commit(**self._running_totals(), run=run | {"finished": True})
        self.listener.progress(state.blocks * players, target * players)

    def _running_totals(self) -> dict[str, Any]:
        return {"checkpoint": checkpoint_of(self.state), **self._new_terms()}

    def _new_terms(self) -> dict[str, Any]:
        """Give the row of the terms, if what they record of the bots has changed."""
        spec = replace(self.spec, bots=self._watch.updated(self.spec.bots))
        is_stored, self.spec, self._stored = spec == self._stored, spec, spec
        return {} if is_stored else {"terms": asdict(spec)}

    def _results(self, target: int) -> Generator[PlayedBlock, None, None]:
        """The blocks of this period, in order. Workers run ahead, in the hope that it lasts."""
        spec, first = self.spec, self.state.blocks
        stop = min(target, self.state.period.stop or target)
        seating = zip(range(first, stop), tables(spec, self.state.period, first), strict=False)
        blocks = (Block(number, table, spec.block_seed(number)) for number, table in seating)
        return played_in_order(self.pool, blocks, stop - first)
