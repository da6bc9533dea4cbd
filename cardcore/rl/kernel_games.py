"""Plays a batch of games on the kernel."""

from collections.abc import Mapping
from typing import Protocol, cast

import numpy as np
from numpy.typing import NDArray

from cardcore.model.moves import Move
from cardcore.rl import compiled
from cardcore.rl.encoding import Encoding
from cardcore.rl.episode import Episode
from cardcore.rl.forms import DealForm, Forms
from cardcore.rl.seats import SeatedBot
from cardcore.simulation.kernel import KernelRules

Ints = NDArray[np.int64]


class KernelBot(Protocol):
    """Bids and plays in many of the kernel's states at once. An inherited method does not count."""

    def _kernel_moves_(
        self, rules: KernelRules, states: compiled.Records, rows: Ints, moves: Ints
    ) -> None:
        """Set `moves[row]` to its move in each `states[row]`, a `StateRecord` with full hands."""


def _needs_views(deal: DealForm) -> bool:
    """Whether it may ask what a `KernelBot` cannot answer: a pass, a trump or a blind bid."""
    chosen = any(rule.endswith("chooses") for rule in deal.trump_rules)
    return chosen or any(deal.pass_steps) or "hide" in deal.phases


class KernelGames:
    """Holds the games as the kernel's records.

    Where a bot needs views, or a plugin has a say between the deals, an episode *follows* each
    game: it is given the same moves, and scores the deals.
    """

    def __init__(
        self, encoding: Encoding, bots: Mapping[int, SeatedBot], size: int, forms: Forms
    ) -> None:
        self._rules, self._bots = encoding.rules, bots
        self._shape = encoding.features, encoding.size
        self._moves, self._actions = [*encoding.actions], encoding.actions
        made = {seat: make(0) for seat, make in bots.items() if _is_kernel_bot(make)}
        self._kernel_bots = cast(dict[int, KernelBot], made)
        reason = ""
        if forms.game is None:
            reason = "a plugin has a say between the deals"
        elif len(made) < len(bots) or (bots and any(map(_needs_views, forms.deals.values()))):
            reason = "a bot needs views"
        self.path = "The games are played on the kernel"
        self.path += f", and State follows them, as {reason}." if reason else "."
        self._episodes: dict[int, Episode] | None = {} if reason else None
        self._batch, self._kinds = compiled.new_batch(encoding, forms, size, bool(reason))
        self._rows = np.arange(size, dtype=np.int64)
        self._has_bot = np.array([seat in bots for seat in range(self._rules.players)])

    def start(self, rows: Ints, seeds: NDArray[np.uint64]) -> Ints:
        self._batch.games["seed"][rows] = seeds.view(np.int64)
        # Every seat plays in every deal, so none ends before an agent has moved.
        unused = self._no_rewards()
        if self._episodes is None:
            compiled.begin_games(self._batch, rows)
        else:
            for row, seed in zip(rows.tolist(), seeds.tolist(), strict=True):
                self._episodes[row] = Episode(self._rules, self._bots, seed)
            self._follow_deals(self._episodes, rows, unused)
        self._move_bots(rows, unused)
        return rows[:0]

    def first_masked(self, actions: Ints) -> int:
        return compiled.first_masked(self._batch, actions)

    def move(self, actions: Ints) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        rewards = self._no_rewards()
        self._tell_episodes(self._rows, actions)
        self._make_moves(self._rows, actions, rewards)
        self._move_bots(self._rows, rewards)
        return rewards, self._batch.games["question"] == compiled.NO_QUESTION

    def observe(self) -> tuple[NDArray[np.float32], NDArray[np.int8], Ints]:
        return compiled.observe(self._batch, *self._shape)

    def _no_rewards(self) -> NDArray[np.float32]:
        return np.zeros(self._batch.seats.shape, np.float32)

    def _make_moves(self, rows: Ints, actions: Ints, rewards: NDArray[np.float32]) -> None:
        compiled.make_moves(self._batch, rows, actions, rewards)
        if self._episodes is not None:
            ended = rows[self._batch.games["question"][rows] == compiled.NO_QUESTION]
            self._follow_deals(self._episodes, ended, rewards)

    def _tell_episodes(self, rows: Ints, actions: Ints) -> None:
        if self._episodes is not None:
            for row, action in zip(rows.tolist(), actions[rows].tolist(), strict=True):
                self._episodes[row].referee.move(self._moves[action])

    def _follow_deals(
        self, episodes: Mapping[int, Episode], rows: Ints, rewards: NDArray[np.float32]
    ) -> None:
        """Take the rewards from these rows' episodes, and deal as they do."""
        games, totals, going_on = self._batch.games, self._batch.seats["total"], []
        for row in rows.tolist():
            episode, state = episodes[row], episodes[row].state
            rewards[row] += episode.collect_rewards()
            episode.report_faults()
            if not state.over:
                episode.referee.step()
                games["number"][row], games["dealer"][row] = len(state.history), state.dealer
                totals[row] = state.totals
                going_on.append(row)
        compiled.begin_deals(self._batch, np.array(going_on, np.int64))

    def _move_bots(self, rows: Ints, rewards: NDArray[np.float32]) -> None:
        games = self._batch.games
        while self._bots:
            asked = games["question"][rows] != compiled.NO_QUESTION
            if not len(rows := rows[asked & self._has_bot[games["actor"][rows]]]):
                return
            actions = np.full(len(games), -1, np.int64)
            self._tell_episodes(answered := self._ask_kernel_bots(rows, actions), actions)
            if self._episodes is not None:
                for row in np.setdiff1d(rows, answered, assume_unique=True).tolist():
                    move: Move = self._episodes[row].referee.step()
                    actions[row] = self._actions[move]
                    self._episodes[row].report_faults()
            self._make_moves(rows, actions, rewards)

    def _ask_kernel_bots(self, rows: Ints, actions: Ints) -> Ints:
        """Set the actions of the rows in which a `KernelBot` can answer, and give those rows."""
        games, moves = self._batch.games, np.zeros(len(actions), np.int64)
        usual = compiled.KERNEL_QUESTIONS[games["question"][rows]] & (games["visible"][rows] != 0)
        rows, answered = rows[usual], [rows[:0]]
        for seat, bot in self._kernel_bots.items():
            answered.append(own := rows[games["actor"][rows] == seat])
            kinds = games["kind"][own]
            for kind in np.unique(kinds).tolist():
                bot._kernel_moves_(self._kinds[kind], self._batch.states, own[kinds == kind], moves)
        rows = np.concatenate(answered)
        if (row := compiled.to_actions(self._batch, rows, moves, actions)) >= 0:
            raise RuntimeError(
                f"The bot in seat {games['actor'][row]} gave an illegal kernel move."
            )
        return rows


def _is_kernel_bot(bot: SeatedBot) -> bool:
    return "_kernel_moves_" in vars(bot.kind)
