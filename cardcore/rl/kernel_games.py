"""Plays a batch of games on the kernel."""

from collections.abc import Collection, Mapping
from typing import Protocol, cast

import numpy as np
from numpy.typing import NDArray

from cardcore.engine.rules import DealRules, Rules
from cardcore.model.moves import Move
from cardcore.rl.encoding import Encoding
from cardcore.rl.episode import Episode
from cardcore.rl.seats import SeatedBot
from cardcore.rl.standard import TOTAL_SCALE
from cardcore.simulation.batch_tables import game_tables
from cardcore.simulation.kernel import KernelRules, kernel_rules
from cardcore.simulation.kernel import batch as compiled

Ints = NDArray[np.int64]


class KernelBot(Protocol):
    """Protocol for a bot that moves in many kernel states at once.

    The bot's own class must define `_kernel_moves_`; an inherited method does not count.
    """

    def _plays_on_kernel_(self, rules: Rules) -> bool:
        """Return whether `_kernel_moves_` answers every question as the bot would from a view.

        If this is true for all the bots, no `State` needs to follow the games.
        """

    def _kernel_questions_(self, rules: Rules, deal: DealRules) -> Collection[int]:
        """Return the kernel questions in this deal that `_kernel_moves_` answers when `State`
        follows.
        """

    def _kernel_moves_(
        self, rules: KernelRules, states: compiled.Records, rows: Ints, moves: Ints
    ) -> None:
        """Set `moves[row]` to the bot's move in each `states[row]`, a `StateRecord` with all hands.

        For a card that takes a call, the bot is asked twice in the same state, and must choose the
        same card.
        """


class KernelGames:
    """Holds the games as kernel records.

    If a bot needs views, or a plugin's rule acts between deals, an `Episode` *follows* each game:
    it receives the same moves, and scores the deals.
    """

    def __init__(self, encoding: Encoding, bots: Mapping[int, SeatedBot], size: int) -> None:
        rules, game, reason = encoding.rules, game_tables(encoding.rules), ""
        self._rules, self._bots = rules, bots
        self._shape = encoding.features, encoding.size
        self._moves, self._actions = [*encoding.actions], encoding.actions
        made = {seat: make(0) for seat, make in bots.items() if _is_kernel_bot(make)}
        self._kernel_bots = own = cast(dict[int, KernelBot], made)
        if game is None:
            reason = "a rule that acts between deals is not tabulated"
        elif not all(seat in own and own[seat]._plays_on_kernel_(rules) for seat in bots):
            reason = "a bot needs views"
        self.path = "The games are played on the kernel"
        self.path += f", and State follows them, as {reason}." if reason else "."
        self._episodes: dict[int, Episode] | None = {} if reason else None
        self._deals = deals = [*dict.fromkeys(rules.deals)]
        kinds = [*map(self._kind, range(len(deals)))]
        self._answers = {seat: _answers(bot, rules, deals) for seat, bot in own.items()}
        pieces = {name: (p.slice.start, p.labels) for name, p in encoding.pieces.items()}
        arrays = compiled.ArrayLayout(pieces, encoding.actions, encoding.most, TOTAL_SCALE)
        self._batch = compiled.new_batch(rules, kinds, None if reason else game, arrays, size)
        self._rows = np.arange(size, dtype=np.int64)
        self._has_bot = np.array([seat in bots for seat in range(rules.players)])
        self._rewards = np.zeros((size, rules.players))
        """The rewards that no step has returned yet. A deal may end before any agent is asked."""

    def start(self, rows: Ints, seeds: NDArray[np.uint64]) -> Ints:
        self._batch.courses["seed"][rows], self._rewards[rows] = seeds.view(np.int64), 0
        if self._episodes is None:
            compiled.begin_games(self._batch, rows)
        else:
            for row, seed in zip(rows.tolist(), seeds.tolist(), strict=True):
                self._episodes[row] = Episode(self._rules, self._bots, seed)
            self._follow_deals(self._episodes, rows)
        self._move_bots(rows)
        return rows[self._is_over()[rows]]

    def first_masked(self, actions: Ints) -> int:
        return compiled.first_masked(self._batch, actions)

    def move(self, actions: Ints) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        self._tell_episodes(self._rows, actions)
        self._make_moves(self._rows, actions)
        self._move_bots(self._rows)
        rewards = self._rewards.astype(np.float32)
        self._rewards.fill(0)
        return rewards, self._is_over()

    def observe(self) -> tuple[NDArray[np.float32], NDArray[np.int8], Ints]:
        return compiled.observe(self._batch, *self._shape)

    def _kind(self, number: int) -> KernelRules:
        """Return the kernel's rules for a kind of deal.

        They cannot be pickled, so they are not stored.
        """
        return cast(KernelRules, kernel_rules(self._rules, self._deals[number]))

    def _is_over(self) -> NDArray[np.bool_]:
        return cast(NDArray[np.bool_], self._batch.games["question"] == compiled.OVER)

    def _make_moves(self, rows: Ints, actions: Ints) -> None:
        compiled.make_moves(self._batch, rows, actions, self._rewards)
        if self._episodes is not None:
            self._follow_deals(self._episodes, rows[self._is_over()[rows]])

    def _tell_episodes(self, rows: Ints, actions: Ints) -> None:
        if self._episodes is not None:
            for row, action in zip(rows.tolist(), actions[rows].tolist(), strict=True):
                self._episodes[row].referee.move(self._moves[action])

    def _follow_deals(self, episodes: Mapping[int, Episode], rows: Ints) -> None:
        """Collect the rewards from these rows' episodes, and start the same next deals as
        they do.
        """
        courses, totals, going_on = self._batch.courses, self._batch.accounts["total"], []
        for row in rows.tolist():
            episode, state = episodes[row], episodes[row].state
            self._rewards[row] += episode.collect_rewards()
            episode.report_faults()
            if not state.over:
                episode.referee.step()
                courses["number"][row], courses["dealer"][row] = len(state.history), state.dealer
                carried = state.history[-1].details.get("carried") if state.history else 0
                courses["carried"][row] = carried if isinstance(carried, int) else 0
                totals[row] = state.totals
                going_on.append(row)
        compiled.begin_deals(self._batch, np.array(going_on, np.int64))

    def _move_bots(self, rows: Ints) -> None:
        while self._bots:
            asked = ~self._is_over()[rows] & self._has_bot[self._batch.states["actor"][rows]]
            if not len(rows := rows[asked]):
                return
            actions = np.full(len(self._rows), -1, np.int64)
            self._tell_episodes(answered := self._ask_kernel_bots(rows, actions), actions)
            if self._episodes is not None:
                for row in np.setdiff1d(rows, answered, assume_unique=True).tolist():
                    move: Move = self._episodes[row].referee.step()
                    actions[row] = self._actions[move]
                    self._episodes[row].report_faults()
            self._make_moves(rows, actions)

    def _ask_kernel_bots(self, rows: Ints, actions: Ints) -> Ints:
        """Set the actions of the rows in which a `KernelBot` can answer, and return those rows."""
        states, kinds, answered = self._batch.states, self._batch.games["kind"], [rows[:0]]
        moves = np.zeros(len(actions), np.int64)
        for seat, bot in self._kernel_bots.items():
            own = rows[states["actor"][rows] == seat]
            answered.append(own := own[self._answers[seat][kinds[own], states["question"][own]]])
            for kind in np.unique(kinds[own]).tolist():
                bot._kernel_moves_(self._kind(kind), states, own[kinds[own] == kind], moves)
        rows = np.concatenate(answered)
        if (row := compiled.to_actions(self._batch, rows, moves, actions)) >= 0:
            raise RuntimeError(
                f"The bot in seat {states['actor'][row]} gave an illegal kernel move."
            )
        return rows


def _is_kernel_bot(bot: SeatedBot) -> bool:
    return "_kernel_moves_" in vars(bot.kind)


def _answers(bot: KernelBot, rules: Rules, deals: list[DealRules]) -> NDArray[np.bool_]:
    """Return whether the bot answers on the kernel, indexed by kind of deal and by question."""
    every = range(compiled.OVER)
    if bot._plays_on_kernel_(rules):
        return np.ones((len(deals), len(every)), np.bool_)
    return np.array([np.isin(every, [*bot._kernel_questions_(rules, deal)]) for deal in deals])
