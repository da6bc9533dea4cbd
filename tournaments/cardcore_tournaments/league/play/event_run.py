"""Plays the blocks of one event. It knows bots only by their places in the event's file."""

import math

from cardcore_tournaments.hosting.pools.pool import Pool
from cardcore_tournaments.hosting.workers.job import Job
from cardcore_tournaments.league.play.schedule import Field, Schedule
from cardcore_tournaments.planning.run_spec import RunSpec
from cardcore_tournaments.planning.schedule import seat
from cardcore_tournaments.running.file_watch import FileWatch
from cardcore_tournaments.running.runner import Course, Listener, Runner, Seating
from cardcore_tournaments.storage.checkpoint import load_state
from cardcore_tournaments.storage.store import RunTarget, Store


class EventRun:
    """Holds what an event's file has played, and plays on."""

    def __init__(self, name: str, store: Store) -> None:
        """The caller must hold the league's lock, since an outdated checkpoint is rewritten."""
        self._name, self._store, self.state = name, store, load_state(store, repair=True)

    def _schedule(self, field: Field) -> Schedule:
        field = Field(*([bot for bot in part if bot not in self.state.benched] for part in field))
        spec = self._store.spec
        return Schedule(field, len(spec.sides), spec.seed, self.state.tally.meetings.groups())

    def games_left(self, field: Field, games: int) -> int:
        """Estimate how many games it takes to bring every active bot to `games`."""
        players = self._store.spec.players
        return self._schedule(field).blocks_left(math.ceil(games / players)) * players

    def play(
        self, spec: RunSpec, field: Field, games: int, pool: Pool, job: Job, listener: Listener
    ) -> int:
        """Play until every active bot has `games`, and give the number of games played.

        `spec` is the file's own, with any new bots at its end and any new seed, and is stored.
        Progress is reported in games of this call.
        """
        first, target = self.state.blocks, math.ceil(games / spec.players)

        def seating() -> Seating:
            schedule = self._schedule(field)
            groups = enumerate(schedule.groups(target), self.state.blocks)
            return (seat(spec, group, n) for n, group in groups), schedule.blocks_left(target)

        self._store.verify()
        # An event has no set length, so it never counts as unfinished.
        plan = RunTarget(0, job.limits.move_time, job.limits.memory, finished=True)
        course = Course(seating, plan, self.games_left(field, games), first, f" in {self._name}")
        Runner(self._store, spec, pool, job, listener, FileWatch(()), self.state).follow(course)
        return (self.state.blocks - first) * spec.players
