"""Any game as a PettingZoo environment, and a trained policy as a bot. Needs the extra `rl`."""

from __future__ import annotations

import random
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
except ImportError as error:
    raise ImportError(
        "cardcore.rl needs PettingZoo: install cardcore with the extra [rl]."
    ) from error

from cardcore.bot import Bot, answer, new_bot
from cardcore.cards import Suit
from cardcore.errors import InputError
from cardcore.faults import legal_move
from cardcore.game import Game, load_game
from cardcore.referee import play_game
from cardcore.registry import Registry
from cardcore.rules import Move, Rules
from cardcore.seeds import derive
from cardcore.state import State
from cardcore.view import View

__all__ = ["CardEnv", "PolicyBot"]

Observation = dict[str, NDArray[Any]]
_QUESTIONS = ("bid", "play", "trump", "call", "pass")
_CALLS = ("high", "low", *(f"{height} {suit}" for height in ("high", "low") for suit in Suit))
_TRIAL_GAMES = 3


class Encoding:
    """Numbers the moves of a game, and turns its views into arrays. Seats count from the viewer."""

    def __init__(self, rules: Rules) -> None:
        self.rules, self.most = rules, max(deal.hand_size for deal in rules.deals)
        self.cards = {card: number for number, card in enumerate(rules.deck.ranking)}
        moves: list[Move] = [*self.cards, *range(self.most + 1), *Suit, "none", *_CALLS]
        self.actions = {move: number for number, move in enumerate(moves)}
        # A plugin's own moves are not known beforehand. They take the actions after these, by
        # their place among the legal moves.
        self.named = len(moves)
        self.size = self.named + self._most_unnamed()

    def _most_unnamed(self) -> int:
        most = 0

        class Counting(Bot):
            def choose(bot, view: View) -> Any:
                nonlocal most
                most = max(most, sum(move not in self.actions for move in view.legal))
                return bot.rng.choice(view.legal)

            bid = play = choose

        for seed in range(_TRIAL_GAMES):
            play_game(self.rules, [Counting] * self.rules.players, seed)
        return 4 * most

    def options(self, view: View) -> dict[int, Move]:
        spare = iter(range(self.named, self.size))
        numbered = (
            (self.actions[m] if m in self.actions else next(spare, -1), m) for m in view.legal
        )
        return {action: move for action, move in numbered if action >= 0}

    def observe(self, view: View) -> Observation:
        players, most = view.players, self.most
        order = [(view.seat + step) % players for step in range(players)]
        trick = {(view.leader + place) % players: (card,) for place, card in enumerate(view.trick)}
        played, shown, voids = view.played, view.shown, view.voids
        groups = [view.hand, view.aside, view.notes.get("passed", ())]
        groups += [
            cards for seat in order for cards in (trick.get(seat, ()), played[seat], shown[seat])
        ]
        planes = np.zeros((len(groups), len(self.cards)), np.float32)
        for plane, cards in zip(planes, groups, strict=True):
            for card in cards:
                plane[self.cards[card]] += 1
        calls = {(view.leader + place) % players: call for place, call in view.calls}
        spread = max(map(abs, view.totals)) or 1
        numbers: list[float] = [view.question == question for question in _QUESTIONS]
        numbers += [view.trump is suit for suit in Suit]
        numbers += [view.hand_size / most, len(view.tricks) / most]
        numbers += [len(view.history) % len(self.rules.deals) / len(self.rules.deals)]
        for seat in order:
            numbers += [
                seat == view.dealer,
                seat == view.leader,
                (view.totals[seat] / spread + 1) / 2,
            ]
            numbers += [view.bids[seat] == count for count in range(most + 1)]
            numbers += [view.won[seat] == count for count in range(most + 1)]
            numbers += [suit in voids[seat] for suit in Suit]
            numbers += [calls.get(seat) == call for call in _CALLS]
        mask = np.zeros(self.size, np.int8)
        mask[[*self.options(view)]] = 1
        values = np.concatenate([planes.ravel(), np.array(numbers, np.float32)])
        return {"observation": values, "action_mask": mask}


encoding_of = lru_cache(maxsize=32)(Encoding)


class PolicyBot(Bot):
    """Seats a trained policy: write `act`, which is given just what `CardEnv` gave in training."""

    def act(self, observation: Observation) -> int:
        raise NotImplementedError(f"{type(self).__name__} has no method act(self, observation)")

    def choose(self, view: View) -> Any:
        encoding = encoding_of(view.rules)
        options, action = encoding.options(view), int(self.act(encoding.observe(view)))
        if action not in options:
            raise ValueError(f"the action {action} is masked; allowed: {sorted(options)}")
        return options[action]

    bid = play = choose


class CardEnv(AECEnv):  # type: ignore[misc]
    """An episode is a game. After each deal, an agent's reward is its margin in that deal.

    `bots` fills seats with bots, by name or class. The other seats are agents, named `seat_0` and
    so on.
    """

    metadata: ClassVar = {
        "name": "cardcore_v0",
        "render_modes": ["ansi"],
        "is_parallelizable": False,
    }

    def __init__(
        self,
        game: str | Mapping[str, Any] | Game = "oh-hell",
        players: int | None = None,
        bots: Mapping[int, str | type[Bot]] | None = None,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        self.render_mode = render_mode
        self.rules = rules = (game if isinstance(game, Game) else load_game(game)).rules(players)
        self._classes = {seat: _bot_class(bot) for seat, bot in (bots or {}).items()}
        if not set(self._classes) < set(range(rules.players)):
            raise InputError(
                f"Bots take seats from 0 to {rules.players - 1}, and must leave one free."
            )
        for bot in self._classes.values():
            bot.prepare(rules)
        self._seats = {f"seat_{s}": s for s in range(rules.players) if s not in self._classes}
        self.possible_agents = list(self._seats)
        self._encoding, self._luck = encoding_of(rules), random.Random()
        sample = State(rules)
        sample.next_deal()
        sizes = {key: value.shape for key, value in self._encoding.observe(sample.view(0)).items()}
        most = max(map(rules.deck.cards.count, rules.deck.ranking))
        self.action_spaces = {agent: spaces.Discrete(self._encoding.size) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, most, sizes["observation"], np.float32),
                action_mask=spaces.Box(0, 1, sizes["action_mask"], np.int8),
            )
            for agent in self._seats
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        if seed is not None:
            self._luck.seed(seed)
        luck = self._luck.getrandbits(64)
        self._state = State(self.rules, luck)
        self._bots = {s: new_bot(bot, derive(luck, "bot", s)) for s, bot in self._classes.items()}
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._state.next_deal()
        self._run_on()

    def view(self, agent: str) -> View:
        """The agent's view, for building features of your own."""
        return self._state.view(self._seats[agent])

    def observe(self, agent: str) -> Observation:
        return self._encoding.observe(self.view(agent))

    def step(self, action: int | None) -> None:
        agent = self.agent_selection
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        options = self._encoding.options(self.view(agent))
        if action is None or int(action) not in options:
            raise ValueError(f"the action {action} is masked; allowed: {sorted(options)}")
        self._cumulative_rewards[agent] = 0.0
        self._clear_rewards()
        self._state.apply(options[int(action)])
        self._run_on()
        self._accumulate_rewards()

    def _run_on(self) -> None:
        """Deal, and let the bots move, until an agent is asked or the game is over."""
        state = self._state
        while not state.legal or state.actor in self._bots:
            if state.legal:
                view = state.view(state.actor)
                state.apply(legal_move(answer(self._bots[state.actor], view), view))
                continue
            result = state.history[-1]
            for bot in self._bots.values():
                bot.deal_ended(result)
            for agent in self.agents:
                self.rewards[agent] += self.view(agent).margin(result.scores)
            if state.over:
                self.terminations = dict.fromkeys(self.agents, True)
                self.agent_selection = self.agents[0]
                return
            state.next_deal()
        self.agent_selection = f"seat_{state.actor}"

    def render(self) -> str | None:
        return repr(self.view(self.agent_selection)) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""


def _bot_class(bot: str | type[Bot]) -> type[Bot]:
    if not isinstance(bot, str):
        return bot
    registry = Registry()
    if (found := registry._find("bot", bot)) is None:
        raise InputError(registry._unknown("bot", bot))
    chosen: type[Bot] = found[1]
    return chosen
