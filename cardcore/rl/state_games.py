"""Plays a batch of any game, through `State`."""

import gc
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from cardcore.model.moves import Move
from cardcore.rl.encoding import Encoding
from cardcore.rl.episode import Episode
from cardcore.rl.seats import SeatedBot
from cardcore.rl.writers import PlayTally

Ints = NDArray[np.int64]


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Postpone garbage collection until the block ends.

    A collection during a step would find the step's temporary objects still alive, and promote them
    to an older generation. That triggers full collections, which cost a quarter of the time.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class StateGames:
    """Plays a batch through `State`, with one `Episode` for each row."""

    def __init__(
        self, encoding: Encoding, bots: Mapping[int, SeatedBot], size: int, reason: str
    ) -> None:
        self.path = f"The games are played through State, as {reason}."
        self._encoding, self._bots = encoding, bots
        self._episodes: dict[int, Episode] = {}
        self._options: list[dict[int, Move]] = [{}] * size
        self._observations = np.empty((0, 0), np.float32)
        self._tallies = [PlayTally() for _ in range(size)]

    def start(self, rows: Ints, seeds: NDArray[np.uint64]) -> Ints:
        if len(rows) == len(self._options):
            self._renew_observations()
        for row, seed in zip(rows.tolist(), seeds.tolist(), strict=True):
            self._episodes[row] = Episode(self._encoding.rules, self._bots, seed)
            self._run_on(row)
        return rows[[self._episodes[row].state.over for row in rows.tolist()]]

    def first_masked(self, actions: Ints) -> int:
        rows = enumerate(actions.tolist())
        return next((row for row, action in rows if action not in self._options[row]), -1)

    def move(self, actions: Ints) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        rewards = np.zeros((len(actions), self._encoding.rules.players), np.float32)
        self._renew_observations()
        # A bot may leave any amount of garbage.
        with nullcontext() if self._bots else _collector_paused():
            for row, action in enumerate(actions.tolist()):
                episode = self._episodes[row]
                episode.referee.move(self._options[row][action])
                self._run_on(row)
                if episode.has_rewards():
                    rewards[row] = episode.collect_rewards()
        return rewards, np.array([episode.state.over for episode in self._episodes.values()])

    def observe(self) -> tuple[NDArray[np.float32], NDArray[np.int8], Ints]:
        encoding, episodes = self._encoding, self._episodes.values()
        masks = np.zeros((len(episodes), encoding.size), np.int8)
        rows = np.arange(len(episodes)).repeat([*map(len, self._options)])
        masks[rows, np.fromiter(chain(*self._options), np.int64)] = 1
        return self._observations, masks, np.array([e.state.actor for e in episodes], np.int64)

    def _renew_observations(self) -> None:
        """Allocate a new array of observations, because the caller owns the previous one."""
        self._observations = np.empty((len(self._options), self._encoding.features), np.float32)

    def _run_on(self, row: int) -> None:
        """Play up to an agent's question, and encode it while the game is in the CPU's cache."""
        (episode := self._episodes[row]).run_on()
        self._options[row] = self._encoding.options(view := episode.view())
        self._encoding.write_pieces(view, self._observations[row], self._tallies[row])
