"""A bot that samples the hidden cards, and plays every move out under a learned policy."""

import os
from typing import Any

from cardcore import Bot, Rules, View
from cardcore.engine.bot import answer
from cardcore_bots.heuristic import Heuristic
from cardcore_bots.search.lookahead.effort import Effort


class Search(Bot):
    """Plays each move out in sampled deals, and picks the one that is best for the game.

    `samples` scales the effort per decision, and gives repeatable play. `seconds` sets a time limit
    per decision instead, which is not repeatable. `weights` is the path of a file from the training
    command.
    """

    def __init__(
        self,
        samples: int = 96,
        seconds: float | None = None,
        weights: str | os.PathLike[str] | None = None,
    ) -> None:
        from cardcore_bots.search.lookahead.decision import Decider

        if type(samples) is not int or samples < 1:
            raise ValueError(f"samples must be a whole number, 1 or more, not {samples!r}")
        if seconds is not None and not (isinstance(seconds, int | float) and seconds > 0):
            raise ValueError(f"seconds must be a number above 0, not {seconds!r}")
        self.samples, self.seconds, self.weights = samples, seconds, weights
        self._fallback, self._decider = Heuristic(), Decider(weights)
        self._fallback.rng = self.rng

    @classmethod
    def prepare(cls, rules: Rules) -> None:
        """Compile the kernel, or load it from the cache, by evaluating a few positions."""
        from cardcore_bots.search.networks.guides import warm_up

        warm_up(rules, Search(samples=1).evaluate)

    def choose(self, view: View) -> Any:
        """Return the best move found, or the move of `heuristic` if the view cannot be searched."""
        if len(view.legal) == 1:
            return view.legal[0]
        values = self._evaluate(view, prune=True)
        return max(values, key=values.__getitem__) if values else answer(self._fallback, view)

    bid = play = choose

    def evaluate(self, view: View) -> dict[Any, float]:
        """Return the expected margin in this deal after each legal move.

        The dict is empty if the view cannot be searched.
        """
        return self._evaluate(view, prune=False)

    def _evaluate(self, view: View, prune: bool) -> dict[Any, float]:
        effort = Effort(self.samples, self.seconds, prune)
        return self._decider.evaluate(view, effort, self.rng, self._fallback)
