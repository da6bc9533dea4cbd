"""A vectorized environment that steps many games in one call."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cardcore.loading.plugin_files import GivenPlugins
from cardcore.model.errors import InputError
from cardcore.rl.arguments import GameSource, reseed, rules_of, whole_number
from cardcore.rl.encoding import Encoding, encoding_of
from cardcore.rl.episode import IDLE_GAMES, MOST_IDLE_GAMES
from cardcore.rl.seats import BotSpec, seat_bots
from cardcore.rl.state_games import StateGames
from cardcore.simulation.batch_tables import batch_limits
from cardcore.simulation.tables import MOST_CARDS

Ints = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class BatchStep:
    """Holds the result of one step, with a row for each game. Later steps do not change it."""

    observation: NDArray[np.float32]
    """The observation of the seat to move, with shape [size, features]."""
    action_mask: NDArray[np.int8]
    """1 for each legal action, with shape [size, actions]."""
    seat: NDArray[np.int64]
    """The seat to move, with shape [size]."""
    rewards: NDArray[np.float32]
    """Each seat's margin in the deals that ended in this step, with shape [size, players]."""
    ended: NDArray[np.bool_]
    """True where a game has just ended and a new one has begun, with shape [size]."""


class Games(Protocol):
    """Plays the games of a batch. Bots move until an agent is asked, or the game is over."""

    path: str

    def start(self, rows: Ints, seeds: NDArray[np.uint64]) -> Ints:
        """Begin a game in each of these rows. Return the rows whose games are over already."""

    def first_masked(self, actions: Ints) -> int:
        """Return the first row whose action is illegal, or -1."""

    def move(self, actions: Ints) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """Make a move in each game. Return the rewards, and whether each game is over."""

    def observe(self) -> tuple[NDArray[np.float32], NDArray[np.int8], Ints]:
        """Return new arrays of the observations, the masks and the seats to move."""


def _kernel_limits(encoding: Encoding) -> Iterator[str]:
    """Yield the reasons why the kernel cannot play these games and write their observations."""
    yield from batch_limits(encoding.rules)
    if encoding.is_open:
        yield "its observations have further pieces"
    if len(encoding.cards) > MOST_CARDS:
        yield f"the layout has room for more than {MOST_CARDS} cards"


class BatchEnv:
    """Plays `size` games at once, with the same observations, actions and rewards as `CardEnv`.

    A game that ends is replaced by a new one automatically. `bots` maps seats to bots, whose moves
    are made between steps.
    """

    on_kernel: bool
    """Whether compiled code plays the games and writes the observations."""
    path: str
    """A sentence that says how the games are played, and why."""

    def __init__(
        self,
        game: GameSource = "oh-hell",
        players: int | None = None,
        size: int = 1024,
        seed: int | None = None,
        bots: Mapping[int, BotSpec] | None = None,
        *,
        layout: int = 1,
        plugins: GivenPlugins = (),
    ) -> None:
        self.size = whole_number(size, "size")
        if self.size < 1:
            raise InputError(f"A batch holds at least one game, not {size}.")
        self._luck, self._begun = random.Random(), False
        reseed(self._luck, seed)
        self.rules = rules = rules_of(game, players, plugins)
        self._encoding = encoding = encoding_of(rules, layout)
        self.pieces = dict(encoding.pieces)
        seated, limit = seat_bots(rules, bots), next(_kernel_limits(encoding), "")
        self._games: Games
        if limit:
            self._games = StateGames(encoding, seated, self.size, limit)
        else:
            # This import is late because it loads numba.
            from cardcore.rl.kernel_games import KernelGames

            self._games = KernelGames(encoding, seated, self.size)
        self.on_kernel, self.path = not limit, self._games.path

    def reset(self, seed: int | None = None) -> BatchStep:
        """Begin a new game in every row. Without a seed, continue the current stream of games."""
        reseed(self._luck, seed)
        self._start(np.arange(self.size, dtype=np.int64))
        self._begun = True
        rewards = np.zeros((self.size, self.rules.players), np.float32)
        return BatchStep(*self._games.observe(), rewards, np.zeros(self.size, np.bool_))

    def step(self, actions: ArrayLike) -> BatchStep:
        """Make one move in each game, given one action for each row.

        If any action is invalid, raise `InputError` and make no move in any game.
        """
        rewards, ended = self._games.move(self._checked(actions))
        self._start(ended.nonzero()[0].astype(np.int64))
        return BatchStep(*self._games.observe(), rewards, ended)

    def _start(self, rows: Ints) -> None:
        for _ in range(MOST_IDLE_GAMES):
            if not len(rows):
                return
            # These seeds equal those of repeated calls of `getrandbits(64)`, which `CardEnv` uses.
            seeds = np.frombuffer(self._luck.randbytes(8 * len(rows)), "<u8")
            rows = self._games.start(rows, seeds.astype(np.uint64))
        raise InputError(IDLE_GAMES)

    def _checked(self, actions: Any) -> Ints:
        if not self._begun:
            raise InputError("No games have begun. Call reset() first.")
        given = np.asarray(actions)
        if given.shape != (self.size,):
            raise InputError(
                f"Expected one action for each game, of shape ({self.size},), not {given.shape}."
            )
        if given.dtype.kind not in "iu":
            raise InputError(f"Actions must be integers, not {given.dtype}.")
        checked = given.astype(np.int64)
        if (row := self._games.first_masked(checked)) >= 0:
            _, masks, _ = self._games.observe()
            exists = 0 <= given[row] < self._encoding.size
            raise InputError(
                f"In game {row}, the action {given[row]} "
                f"{'is masked' if exists else 'does not exist'}; allowed: "
                f"{masks[row].nonzero()[0].tolist()}. No move was made in any game."
            )
        return checked

    def __repr__(self) -> str:
        through = "on the kernel" if self.on_kernel else "through State"
        return (
            f"<BatchEnv of {self.size:,} × {self.rules.name} for {self.rules.players}, {through}>"
        )
