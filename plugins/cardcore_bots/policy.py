"""A bot that plays by the learned networks alone."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any

from cardcore import Bot, DealRules, Rules, View
from cardcore.engine.bot import answer
from cardcore_bots.heuristic import Heuristic
from cardcore_bots.search.networks import trust

if TYPE_CHECKING:
    from cardcore.simulation.kernel import KernelRules
    from cardcore.simulation.kernel.primitives import Ints, Records


class Policy(Bot):
    """Plays the move that the network of `search` rates best, with no search.

    `weights` is the path of a file from the training command, and defaults to the shipped weights.
    In a game for which it has no trusted network, the bot plays as `heuristic` does.
    """

    def __init__(self, weights: str | os.PathLike[str] | None = None) -> None:
        from cardcore_bots.search.networks.weights import load_weights

        self.weights = weights
        if weights is not None:
            load_weights(weights)
        self._fallback = Heuristic()
        self._fallback.rng = self.rng

    @classmethod
    def prepare(cls, rules: Rules) -> None:
        """Compile the kernel, or load it from the cache, by evaluating a few positions."""
        from cardcore_bots.search.networks import guides

        guides.warm_up(rules, cls().evaluate)

    @staticmethod
    def _caveat_(rules: Rules, options: Mapping[str, Any]) -> str:
        """Return a warning for the runner to print after this bot's name before play, or ""."""
        return trust.deferral(rules, options.get("weights"))

    def choose(self, view: View) -> Any:
        """Return the best-rated move, or the move of `heuristic` if no network applies."""
        from cardcore_bots.search.networks import guides

        if len(view.legal) == 1:
            return view.legal[0]
        if view.question == "pass":
            values = self.evaluate(view)
            move = max(values, key=values.__getitem__, default=None)
        else:
            guide = guides.guide_for(view.rules, view.deal, self.weights)
            move = guides.best_answer(guide, view, self.rng) if guide else None
        return answer(self._fallback, view) if move is None else move

    bid = play = choose

    def evaluate(self, view: View) -> dict[Any, float]:
        """Return each legal move's value in points, relative to the best move.

        The dict is empty if no network applies.
        """
        from cardcore_bots.search.networks import guides
        from cardcore_bots.search.networks.basic import pass_ratings, ratings

        guide = guides.guide_for(view.rules, view.deal, self.weights)
        if isinstance(guide, ratings.BasicGuide) and view.question == "pass":
            return pass_ratings.rate_cards(guide, view, self.rng)
        return guides.rate_answers(guide, view, self.rng) if guide else {}

    def _plays_on_kernel_(self, rules: Rules) -> bool:
        """Return whether `_kernel_moves_` answers every question of these rules, for `BatchEnv`."""
        from cardcore_bots.search.networks.guides import guide_for

        guides = (guide_for(rules, deal, self.weights) for deal in dict.fromkeys(rules.deals))
        return all(guide and guide.answers_all for guide in guides)

    def _kernel_questions_(self, rules: Rules, deal: DealRules) -> Collection[int]:
        """Return the questions of this deal that `_kernel_moves_` answers, for `BatchEnv`."""
        from cardcore_bots.search.networks.guides import guide_for

        return guide.questions if (guide := guide_for(rules, deal, self.weights)) else ()

    def _kernel_moves_(self, rules: KernelRules, states: Records, rows: Ints, moves: Ints) -> None:
        """Set `moves[row]` to the bot's move in each `states[row]`, for `BatchEnv`."""
        from cardcore_bots.search.networks import guides

        guide = guides.guide_for(rules.game, rules.deal, self.weights)
        assert guide
        guide.choose_in_each(states, rows, moves)
