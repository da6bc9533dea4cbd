"""Any game as a PettingZoo environment."""

from __future__ import annotations

import random
from collections.abc import Mapping
from copy import deepcopy
from typing import Any, ClassVar, Self

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from cardcore.engine.view import View
from cardcore.loading.plugin_files import GivenPlugins
from cardcore.rl.arguments import GameSource, reseed, rules_of
from cardcore.rl.encoding import Observation, encoding_of
from cardcore.rl.episode import Episode
from cardcore.rl.seats import BotSpec, seat_bots


class CardEnv(AECEnv):  # type: ignore[misc]
    """Presents a game as a PettingZoo AEC environment, in which an episode is a whole game.

    After each deal, an agent's reward is its margin in that deal. `bots` maps seats to bots. The
    other seats are agents, named `seat_0` and so on.
    """

    metadata: ClassVar = {
        "name": "cardcore_v0",
        "render_modes": ["ansi"],
        "is_parallelizable": False,
    }
    layout: ClassVar[int] = 1
    """The layout of the observations, which a subclass may set."""

    def __init__(
        self,
        game: GameSource = "oh-hell",
        players: int | None = None,
        bots: Mapping[int, BotSpec] | None = None,
        render_mode: str | None = None,
        *,
        plugins: GivenPlugins = (),
    ) -> None:
        super().__init__()
        self.render_mode = render_mode
        self.rules = rules = rules_of(game, players, plugins)
        self._encoding = encoding = encoding_of(rules, self.layout)
        self.pieces = dict(encoding.pieces)
        self._bots, self._luck = seat_bots(rules, bots), random.Random()
        self._seats = {f"seat_{s}": s for s in range(rules.players) if s not in self._bots}
        self.possible_agents = list(self._seats)
        self._episode = Episode(rules, {}, 0)
        self._episode.run_on()
        self.action_spaces = {agent: spaces.Discrete(encoding.size) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, encoding.highest, (encoding.features,), np.float32),
                action_mask=spaces.Box(0, 1, (encoding.size,), np.int8),
            )
            for agent in self._seats
        }
        width = rules.players * (len(encoding.cards) + encoding.features)
        self.state_space = spaces.Box(0, encoding.highest, (width,), np.float32)

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """Begin a new game. Without a seed, continue the current stream of games."""
        reseed(self._luck, seed)
        self._episode = Episode(self.rules, self._bots, self._luck.getrandbits(64))
        self.agents = list(self.possible_agents)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.truncations = dict.fromkeys(self.agents, False)
        self._run_on()

    def view(self, agent: str) -> View:
        """Return the agent's `View`, for building your own features."""
        return self._episode.state.view(self._seats[agent])

    def observe(self, agent: str) -> Observation:
        """Return a dict with the agent's `observation` and `action_mask`."""
        return self._encoding.observe(self.view(agent))

    def state(self) -> NDArray[np.float32]:
        """Return the global state for a critic: each seat's true hand, then each observation."""
        state, encoding = self._episode.state, self._encoding
        hands = [hand.count(card) for hand in state.hands for card in encoding.cards]
        seen = [encoding.observe(state.view(s))["observation"] for s in range(self.rules.players)]
        return np.concatenate([np.array(hands, np.float32), *seen])

    def step(self, action: int | None) -> None:
        """Make the selected agent's move. Raise `InputError` if the action is masked."""
        agent = self.agent_selection
        if self.truncations[agent]:
            # The others cannot play on without this seat.
            self.truncations = dict.fromkeys(self.agents, True)
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        move = self._encoding.move(self.view(agent), action)
        self._cumulative_rewards[agent] = 0.0
        self._episode.referee.move(move)
        self._run_on()

    def _run_on(self) -> None:
        episode, state = self._episode, self._episode.state
        episode.run_on()
        rewards = episode.collect_rewards()
        self.rewards = {agent: rewards[self._seats[agent]] for agent in self.agents}
        self._accumulate_rewards()
        self.terminations = dict.fromkeys(self.agents, state.over)
        self.infos = {agent: episode.info() for agent in self.agents}
        self.agent_selection = self.agents[0] if state.over else f"seat_{state.actor}"

    def __deepcopy__(self, memo: dict[int, Any] | None = None) -> Self:
        memo = {} if memo is None else memo
        twin = memo[id(self)] = object.__new__(type(self))
        # Copy the episode first, because it has special handling for the bots.
        deepcopy(self._episode, memo)
        for name, value in vars(self).items():
            setattr(twin, name, deepcopy(value, memo))
        return twin

    __copy__ = __deepcopy__

    def render(self) -> str | None:
        """Return the selected agent's view as text, if `render_mode` is `ansi`."""
        return repr(self.view(self.agent_selection)) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """Do nothing, since there are no resources to release."""
