"""One seat against bots, as a Gymnasium environment."""

from __future__ import annotations

import random
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from cardcore.engine.view import View
from cardcore.loading.plugin_files import GivenPlugins
from cardcore.model.errors import InputError
from cardcore.rl.arguments import GameSource, reseed, rules_of, whole_number
from cardcore.rl.encoding import encoding_of
from cardcore.rl.episode import IDLE_GAMES, MOST_IDLE_GAMES, Episode
from cardcore.rl.seats import BotSpec, seat_bots

Values = NDArray[np.float32]
_IDLE_ACTION = 0
"""The only action that the mask allows once the game is over.

Gymnasium's vector environments ask the policy for an action there, and discard it. With a single
choice, that step contributes no gradient.
"""


class GymEnv(gymnasium.Env[Values, Any]):
    """Presents one seat of a game as a Gymnasium environment, with bots in the other seats.

    An episode is a whole game, and after each deal the reward is the seat's margin. `bots` is one
    bot for every seat except 0, or a mapping from seats to bots that leaves one seat free.

    If `strict` is true, a masked action raises `InputError`. Otherwise the first legal move is made
    instead, and `info["illegal"]` is true.
    """

    metadata: dict[str, Any] = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        game: GameSource = "oh-hell",
        players: int | None = None,
        bots: BotSpec | Mapping[int, BotSpec] = "heuristic",
        render_mode: str | None = None,
        *,
        layout: int = 1,
        strict: bool = False,
        plugins: GivenPlugins = (),
    ) -> None:
        if render_mode not in (None, "ansi"):
            raise InputError(f"There is no render mode {render_mode!r}. Choose 'ansi' or None.")
        self.render_mode, self._strict = render_mode, strict
        self.rules = rules = rules_of(game, players, plugins)
        self._encoding = encoding = encoding_of(rules, layout)
        self.pieces = dict(encoding.pieces)
        if not isinstance(bots, Mapping):
            bots = dict.fromkeys(range(1, rules.players), bots)
        self._bots, self._luck = seat_bots(rules, bots), random.Random()
        self.seat, *others = (seat for seat in range(rules.players) if seat not in self._bots)
        if others:
            raise InputError(
                f"GymEnv plays one seat, but the bots leave {[self.seat, *others]} free. "
                "Fill all but one, or use CardEnv."
            )
        self._episode: Episode | None = None
        self.action_space = spaces.Discrete(encoding.size)
        self.observation_space = spaces.Box(0, encoding.highest, (encoding.features,), np.float32)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Values, dict[str, Any]]:
        """Begin a new game, and return the first observation and `info`."""
        super().reset(seed=None if seed is None else whole_number(seed, "seed"))
        reseed(self._luck, seed)
        for _ in range(MOST_IDLE_GAMES):
            self._episode = Episode(self.rules, self._bots, self._luck.getrandbits(64))
            self._episode.run_on()
            if not self._episode.state.over:
                return self._observe(illegal=False)
        raise InputError(IDLE_GAMES)

    def step(self, action: Any) -> tuple[Values, float, bool, bool, dict[str, Any]]:
        """Make a move, and let the bots reply. Raise `ResetNeeded` if the game is over."""
        episode, view, size = self._begun(), self.view(), self._encoding.size
        if episode.state.over:
            raise ResetNeeded("The game is over. Call reset() for another.")
        action = whole_number(np.squeeze(action)[()], "action")
        if not 0 <= action < size:
            raise InputError(f"There is no action {action}. They run from 0 to {size - 1}.")
        illegal = not self._strict and action not in self._encoding.options(view)
        episode.referee.move(view.legal[0] if illegal else self._encoding.move(view, action))
        episode.run_on()
        values, info = self._observe(illegal)
        return values, episode.collect_rewards()[self.seat], episode.state.over, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Return the mask of legal actions. sb3-contrib's MaskablePPO calls this method."""
        mask = np.zeros(self._encoding.size, np.bool_)
        mask[[*self._encoding.options(self.view())]] = True
        mask[_IDLE_ACTION] |= self._begun().state.over
        return mask

    def view(self) -> View:
        """Return the agent's `View`, for building your own features."""
        return self._begun().state.view(self.seat)

    def render(self) -> Any:
        """Return the agent's view as text, if `render_mode` is `ansi`."""
        return repr(self.view()) if self.render_mode == "ansi" else None

    def _begun(self) -> Episode:
        if self._episode is None:
            raise ResetNeeded("No game has begun. Call reset() first.")
        return self._episode

    def _observe(self, illegal: bool) -> tuple[Values, dict[str, Any]]:
        seen = self._encoding.observe(self.view())
        seen["action_mask"][_IDLE_ACTION] |= self._begun().state.over
        info = self._begun().info() | {"action_mask": seen["action_mask"], "illegal": illegal}
        return seen["observation"], info
