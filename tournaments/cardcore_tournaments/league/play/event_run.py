"""Plays the blocks of one event. It knows bots only by their places in the event's file."""

import math
from collections.abc import Collection, Iterator
from contextlib import closing
from dataclasses import asdict

from cardcore_tournaments.hosting.pools.pool import Pool
from cardcore_tournaments.hosting.workers.job import Block, Job
from cardcore_tournaments.league.play.event_tally import load_tally
from cardcore_tournaments.league.play.schedule import Field, Schedule
from cardcore_tournaments.planning.run_spec import RunSpec
from cardcore_tournaments.planning.schedule import seat
from cardcore_tournaments.running.pacing import Saver, played_in_order
from cardcore_tournaments.running.runner import Listener
from cardcore_tournaments.storage.store import Plan, Store


class EventRun:
    """Holds what an event's file has played, and plays on."""

    def __init__(self, name: str, store: Store) -> None:
        self._name, self._store, self._tally = name, store, load_tally(store)

    @property
    def blocks(self) -> int:
        return self._tally.blocks

    @property
    def benched(self) -> Collection[int]:
        return self._tally.benched

    def groups(self) -> Iterator[list[int]]:
        """Give the bots of each block so far."""
        return self._tally.groups()

    def _schedule(self, field: Field) -> Schedule:
        field = Field(*([bot for bot in part if bot not in self.benched] for part in field))
        spec = self._store.spec
        return Schedule(field, len(spec.sides), spec.seed, self.groups())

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
        store, tally = self._store, self._tally
        first, target = tally.blocks, math.ceil(games / spec.players)
        total = self.games_left(field, games)
        store.verify()
        plan = Plan(0, job.limits.move_time, job.limits.memory, finished=True)
        store.commit(terms=asdict(spec), run=plan._asdict())
        with Saver(store, tally.checkpoint) as saver:
            # Workers run ahead, so a benching drops what they have played, and starts afresh.
            while True:
                schedule, benched = self._schedule(field), len(tally.benched)
                groups = enumerate(schedule.groups(target), tally.blocks)
                blocks = (Block(n, seat(spec, g, n), spec.block_seed(n)) for n, g in groups)
                results = played_in_order(pool, blocks, schedule.blocks_left(target))
                with closing(results):
                    for played in results:
                        store.pending.append(played)
                        tally.add(played.outcome)
                        if saver.save_if_due():
                            listener.progress((tally.blocks - first) * spec.players, total)
                        if len(tally.benched) > benched:
                            break
                if len(tally.benched) == benched:
                    break
                for place in tally.benched[benched:]:
                    listener.say(
                        f"{spec.bots[place].name} is benched in {self._name}: it had faults "
                        f"in {tally.faulty_games[place]} of its {tally.games[place]} games."
                    )
        store.commit(**tally.checkpoint())
        return (tally.blocks - first) * spec.players
