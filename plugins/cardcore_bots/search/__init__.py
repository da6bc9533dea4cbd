"""A bot that samples the hidden cards, and plays every move out under a learned policy."""

import os
from typing import Any

from cardcore import Bot, Rules, View
from cardcore.engine.bot import answer
from cardcore_bots.heuristic import Heuristic
from cardcore_bots.search.lookahead.effort import Effort


class Search(Bot):
    """Plays each move out in sampled deals, and picks the one that is best for the game.

    `samples` sets its effort, so that results repeat. With `seconds` it samples for that long
    instead. `weights` is a file that training has saved.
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
        """Compile the kernel, or load it from the cache, by playing a little."""
        from cardcore_bots.search.networks.guides import warm_up

        warm_up(rules, Search(samples=1).evaluate)

    def choose(self, view: View) -> Any:
        if len(view.legal) == 1:
            return view.legal[0]
        values = self._evaluate(view, prune=True)
        return max(values, key=values.__getitem__) if values else answer(self._fallback, view)

    bid = play = choose

    def evaluate(self, view: View) -> dict[Any, float]:
        """The margin to expect from this deal after each legal move; empty if it cannot tell."""
        return self._evaluate(view, prune=False)

    def _evaluate(self, view: View, prune: bool) -> dict[Any, float]:
        effort = Effort(self.samples, self.seconds, prune)
        return self._decider.evaluate(view, effort, self.rng, self._fallback)
