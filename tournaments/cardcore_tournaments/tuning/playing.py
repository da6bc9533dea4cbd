"""Plays the blocks that a race asks for, each setting in the same seats against the same field."""

from collections.abc import Iterator
from contextlib import closing
from statistics import fmean

from cardcore.model.seeds import derive
from cardcore_tournaments.hosting.pools.pool import Pool
from cardcore_tournaments.hosting.workers.job import Block
from cardcore_tournaments.planning.run_spec import RunSpec
from cardcore_tournaments.planning.schedule import against_field
from cardcore_tournaments.running.pacing import played_in_order
from cardcore_tournaments.running.runner import Listener
from cardcore_tournaments.tuning.race import Heat, Score


class FieldGames:
    """Plays a race's heats in a pool, and counts the games."""

    def __init__(
        self, spec: RunSpec, field: list[int], pool: Pool, listener: Listener, max_games: int
    ) -> None:
        self._spec, self._field, self._pool = spec, field, pool
        self._listener, self._max_games = listener, max_games
        self.blocks = self.field_faults = 0

    def _block(self, number: int, heat: Heat) -> Block:
        seed = derive(self._spec.seed, "confirm" if heat.fresh else "race", heat.block)
        return Block(number, against_field(self._spec, heat.setting, self._field, seed), seed)

    def play(self, heats: list[Heat]) -> Iterator[Score]:
        blocks = (self._block(*numbered) for numbered in enumerate(heats, self.blocks))
        with closing(played_in_order(self._pool, blocks, len(heats))) as results:
            for heat, played in zip(heats, results, strict=True):
                shares = played.outcome.shares
                own = shares[heat.setting]
                self.blocks += 1
                self.field_faults += sum(share.faults for share in shares.values()) - own.faults
                self._listener.progress(self.blocks * self._spec.players, self._max_games)
                yield Score(fmean(own.margins), own.faulty_games)
