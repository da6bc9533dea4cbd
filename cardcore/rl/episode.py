"""One game between agents and bots, as every environment plays it."""

import warnings
from collections.abc import Mapping
from copy import deepcopy
from functools import partial
from math import fsum
from operator import add
from types import BuiltinMethodType
from typing import Any, Self

import numpy as np

from cardcore.engine.faults import keeps_failing
from cardcore.engine.record import Fault
from cardcore.engine.referee import Referee
from cardcore.engine.rules import DealResult, Rules
from cardcore.engine.view import View
from cardcore.model.errors import InputError
from cardcore.model.seeds import derive
from cardcore.rl.seats import SeatedBot

MOST_IDLE_GAMES = 1000
"""The most consecutive games that may end without a question to an agent."""
IDLE_GAMES = f"No agent was asked to move in {MOST_IDLE_GAMES:,} games. Leave another seat free."


def margins(rules: Rules, result: DealResult) -> list[float]:
    """Return each seat's lead in a deal over the mean of its opponents in that deal."""
    leads = [0.0] * rules.players
    for side in result.sides or rules.sides:
        others = [score for seat, score in enumerate(result.scores) if seat not in side]
        for seat in side:
            lead = result.scores[seat] - fsum(others) / len(others)
            leads[seat] += -lead if rules.lowest_wins else lead
    return leads


class Episode:
    """Plays one game through the referee, and keeps the rewards until they are collected."""

    def __init__(self, rules: Rules, bots: Mapping[int, SeatedBot], seed: int) -> None:
        self.referee = Referee(rules, seed, keeps_events=False)
        self.state, self._bot_seats, self._rewarded = self.referee.state, {*bots}, 0
        self._faultless = bots
        """The bots that have had no fault in this game."""
        for seat, make in bots.items():
            make.games += 1
            self.referee.seat(seat, partial(make, derive(seed, "bot", seat)))

    def view(self) -> View:
        """Return the view of the seat to move."""
        return self.state.view(self.state.actor)

    def run_on(self) -> None:
        """Deal, and let the bots move, until an agent is asked or the game is over."""
        state = self.state
        while not state.over and (not state.legal or state.actor in self._bot_seats):
            self.referee.step()
        self.report_faults()

    def report_faults(self) -> None:
        """Warn about each new fault, and raise `InputError` if a bot keeps failing."""
        while self.referee.faults:
            fault = self.referee.faults.pop(0)
            self._count(fault)
            news = f"The bot in seat {fault.seat} failed, and the game goes on: {fault.message}"
            warnings.warn(f"{news}\n{fault.traceback}", RuntimeWarning, 4)

    def _count(self, fault: Fault) -> None:
        if (bot := self._faultless.get(fault.seat)) is None:
            return
        self._faultless = {seat: own for seat, own in self._faultless.items() if own is not bot}
        bot.faulty_games += 1
        if keeps_failing(bot.faulty_games, bot.games):
            raise InputError(
                f"The bot in seat {fault.seat} has failed in {bot.faulty_games:,} of {bot.games:,} "
                "games, so the agent would be learning against fallback moves. Fix the bot, "
                f"or seat another. Its latest fault: {fault.message}\n{fault.traceback}"
            )

    def has_rewards(self) -> bool:
        """Return whether a deal has ended since the rewards were last collected."""
        return len(self.state.history) > self._rewarded

    def collect_rewards(self) -> list[float]:
        """Return each seat's summed margins in the deals that have ended since the last call."""
        rules, history = self.state.rules, self.state.history
        rewards = [0.0] * rules.players
        for result in history[self._rewarded :]:
            rewards = [*map(add, rewards, margins(rules, result))]
        self._rewarded = len(history)
        return rewards

    def info(self) -> dict[str, Any]:
        """Return the `info` dict, with the number of deals played and the totals."""
        state = self.state
        return {"deals_played": len(state.history), "totals": np.array(state.totals, np.int64)}

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        # A built-in method that a bot keeps, such as `rng.random`, would be shared and not copied.
        for bot in self.referee.bots:
            for kept in vars(bot).values():
                if isinstance(kept, BuiltinMethodType) and kept.__self__ is bot.rng:
                    memo[id(kept)] = getattr(deepcopy(bot.rng, memo), kept.__name__)
        twin = memo[id(self)] = object.__new__(type(self))
        vars(twin).update(deepcopy(vars(self), memo))
        return twin
