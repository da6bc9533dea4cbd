"""Many games, stepped in one call."""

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
    """Holds a row for each game. No later step changes these arrays."""

    observation: NDArray[np.float32]
    """[size, features], for the seat to move."""
    action_mask: NDArray[np.int8]
    """[size, actions]."""
    seat: NDArray[np.int64]
    """[size]: who is to move."""
    rewards: NDArray[np.float32]
    """[size, players]: each seat's margin in the deals that ended during this step."""
    ended: NDArray[np.bool_]
    """[size]: true where a whole game has just ended, and a new one begun."""


class Games(Protocol):
    """Plays the games of a batch. Bots move until an agent is asked, or the game is over."""

    path: str

    def start(self, rows: Ints, seeds: NDArray[np.uint64]) -> Ints:
        """Begin a game in each of these rows. Give those that are over at once."""

    def first_masked(self, actions: Ints) -> int:
        """The first row whose action is not legal, or -1."""

    def move(self, actions: Ints) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """Make a move in each game. Give the rewards, and whether each game is over."""

    def observe(self) -> tuple[NDArray[np.float32], NDArray[np.int8], Ints]:
        """New arrays of the observations, the masks and the seats to move."""


def _kernel_limits(encoding: Encoding) -> Iterator[str]:
    """The reasons why compiled code cannot play these games and write their observations."""
    yield from batch_limits(encoding.rules)
    if encoding.is_open:
        yield "its observations have further pieces"
    if len(encoding.cards) > MOST_CARDS:
        yield f"the layout has room for more than {MOST_CARDS} cards"


class BatchEnv:
    """Plays `size` games at once, with `CardEnv`'s observations, actions and rewards.

    A game that ends is replaced by a new one. `bots` fills seats, whose moves are then no steps.
    """

    on_kernel: bool
    """Whether compiled code plays the games and writes the observations."""
    path: str
    """A sentence on how the games are played, and why."""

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
            # Importing it imports numba.
            from cardcore.rl.kernel_games import KernelGames

            self._games = KernelGames(encoding, seated, self.size)
        self.on_kernel, self.path = not limit, self._games.path

    def reset(self, seed: int | None = None) -> BatchStep:
        """Begin new games in every row. With no seed they are the next ones of the last seed."""
        reseed(self._luck, seed)
        self._start(np.arange(self.size, dtype=np.int64))
        self._begun = True
        rewards = np.zeros((self.size, self.rules.players), np.float32)
        return BatchStep(*self._games.observe(), rewards, np.zeros(self.size, np.bool_))

    def step(self, actions: ArrayLike) -> BatchStep:
        """Make one move in each game. If any action is refused, no move is made."""
        rewards, ended = self._games.move(self._checked(actions))
        self._start(ended.nonzero()[0].astype(np.int64))
        return BatchStep(*self._games.observe(), rewards, ended)

    def _start(self, rows: Ints) -> None:
        for _ in range(MOST_IDLE_GAMES):
            if not len(rows):
                return
            # The same seeds as from one `getrandbits(64)` after another, which `CardEnv` takes.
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
