"""Keeps a pool supplied with blocks, and saves their results at intervals."""

import time
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, Self

from cardcore import InputError
from cardcore_tournaments.hosting.pools.pool import Pending, Pool
from cardcore_tournaments.hosting.workers.job import Block
from cardcore_tournaments.storage.blocks import PlayedBlock
from cardcore_tournaments.storage.store import Store

_COMMIT_SECONDS = 0.5
_TASKS_AHEAD = 12
_TABLES_AHEAD, _REGULAR_SHARE = 8, 0.75


def with_regulars(blocks: Iterator[Block]) -> Iterator[Block]:
    """Yield each block with its `regulars`: its bots that also sit at most of the next tables."""
    window = deque(islice(blocks, _TABLES_AHEAD))
    counts = Counter(bot for block in window for bot in {*block.table})
    least = max(2, _REGULAR_SHARE * len(window))
    while window:
        block = window.popleft()
        yield block._replace(regulars=tuple(b for b in {*block.table} if counts[b] >= least))
        # The last blocks keep the counts of the last full window.
        if later := next(blocks, None):
            window.append(later)
            counts.subtract({*block.table})
            counts.update({*later.table})


def played_in_order(
    pool: Pool, blocks: Iterator[Block], expected: int
) -> Generator[PlayedBlock, None, None]:
    """Play blocks in a pool, and yield the results in the blocks' order.

    `expected` is the approximate number of blocks, used to spread the last ones over the workers.
    """
    tasks: deque[Pending] = deque()
    blocks = with_regulars(blocks)
    started, sent, done = time.monotonic(), 0, 0
    try:
        while True:
            workers = pool.size
            while len(tasks) < _TASKS_AHEAD * workers:
                pace = done / workers / max(time.monotonic() - started, 1e-3)
                fair_share = (expected - sent) // (2 * workers)
                size = max(1, min(int(pace * pool.task_seconds), fair_share, 500))
                if not (task := list(islice(blocks, size))):
                    break
                tasks.append(pool.submit("play", task))
                sent += size
            if not tasks:
                return
            results = tasks.popleft().result()
            done += len(results)
            yield from results
    finally:
        for pending in tasks:
            pending.cancel()


class Saver:
    """Commits a store's pending blocks at intervals, with a checkpoint when that is cheap."""

    def __init__(
        self,
        store: Store,
        checkpoint: Callable[[], dict[str, Any]],
        when_stopped: Callable[[], dict[str, Any]] = dict,
    ) -> None:
        """Take functions that return the `meta` rows for a checkpoint and for an early stop."""
        self._store, self._checkpoint, self._when_stopped = store, checkpoint, when_stopped
        self._committed = self._checkpointed = time.monotonic()
        self._checkpoint_cost = 0.0

    def save_if_due(self) -> bool:
        now = time.monotonic()
        if now - self._committed < _COMMIT_SECONDS:
            return False
        # With a thousand bots a checkpoint is large, so it gets a fiftieth of the time at most.
        if now - self._checkpointed > 50 * self._checkpoint_cost:
            self._store.commit(**self._checkpoint())
            self._checkpointed = time.monotonic()
            self._checkpoint_cost = self._checkpointed - now
        else:
            self._store.commit()
        self._committed = time.monotonic()
        return True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, KeyboardInterrupt | InputError):
            # Write no checkpoint, because the tally may be halfway through a block.
            with suppress(InputError):
                self._store.commit(**self._when_stopped())
