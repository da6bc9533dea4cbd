"""A bot that samples the hidden cards, and plays every move out under a learned policy."""

from typing import Any

from cardcore import Bot, Rules, State, View
from cardcore.bot import answer
from cardcore_bots.heuristic import Heuristic


class Search(Bot):
    """Plays each move out in sampled deals, and picks the one with the best margin.

    `samples` sets its effort, so that results repeat. With `seconds` it samples for that long
    instead.
    """

    def __init__(self, samples: int = 96, seconds: float | None = None) -> None:
        if type(samples) is not int or samples < 1:
            raise ValueError(f"samples must be a whole number, 1 or more, not {samples!r}")
        if seconds is not None and not (isinstance(seconds, int | float) and seconds > 0):
            raise ValueError(f"seconds must be a number above 0, not {seconds!r}")
        self.samples, self.seconds = samples, seconds
        self._fallback = Heuristic()
        self._fallback.rng = self.rng

    @classmethod
    def prepare(cls, rules: Rules) -> None:
        """Compile the kernel, or load it from the cache, by playing a little."""
        from cardcore_bots.search import deciding

        state = State(rules)
        state.next_deal()
        deciding.warm_up(state)

    def choose(self, view: View) -> Any:
        if len(view.legal) == 1:
            return view.legal[0]
        worth = self._weigh(view, race=True)
        return max(worth, key=worth.__getitem__) if worth else answer(self._fallback, view)

    bid = play = choose

    def evaluate(self, view: View) -> dict[Any, float]:
        """The margin to expect from this deal after each legal move; empty if it cannot tell."""
        return self._weigh(view, race=False)

    def _weigh(self, view: View, race: bool) -> dict[Any, float]:
        from cardcore_bots.search import deciding

        effort = deciding.Effort(self.samples, self.seconds, race)
        return deciding.weigh_moves(view, effort, self.rng, self._fallback)
