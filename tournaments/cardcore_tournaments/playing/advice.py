"""Asks the search bot for hints, and for the moves that cost a person most."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from threading import RLock
from typing import Any, NamedTuple

from cardcore import InputError, View
from cardcore.engine.bot import answer, new_bot
from cardcore.loading.registry import find_offer
from cardcore_tournaments.hosting.runtime.loader import registry

_MOST_SHOWN, _MOST_CHECKED, _CHECKS = 5, 8, 4
# A move that costs less than this would show as costing 0.0.
NEGLIGIBLE_COST = 0.05
# The search is not thread-safe, and several people may ask for advice at once.
_ONE_AT_A_TIME = RLock()


class CostlyMove(NamedTuple):
    """Records a move that a person made, and one that the search bot expects to be better."""

    view: View
    played: Any
    better: Any
    cost: float
    """The expected points of margin that were lost."""


class Adviser:
    """Judges moves from a seat's view alone, so its advice gives no hidden card away."""

    def __init__(self, seed: int) -> None:
        self._seed = seed

    @cached_property
    def _bot(self) -> Any:
        if (found := find_offer(registry(), "bot", "search")) is None:
            raise InputError("The search bot, which gives the hints, is not installed.")
        return new_bot(found.value, self._seed)

    def _evaluate(self, view: View) -> dict[Any, float]:
        with _ONE_AT_A_TIME:
            bot = self._bot
            # Not every plugin's game can be sampled.
            with suppress(InputError):
                return dict(bot.evaluate(view))
        return {}

    def hint(self, view: View) -> dict[Any, float]:
        """Return the expected margin after each move, best first, or else just one good move."""
        with _ONE_AT_A_TIME:
            worth = self._evaluate(view) or {answer(self._bot, view): 0.0}
        return dict(sorted(worth.items(), key=lambda item: -item[1]))

    def costliest(self, decisions: Iterable[tuple[View, Any]]) -> list[CostlyMove]:
        """Return the few moves that lost most, of these views and the moves made in them.

        The largest of many noisy estimates is too large, so each is measured again on fresh
        samples. Raises InputError if none of the moves can be evaluated.
        """
        # The search tries only a few sets of cards to pass, so it cannot cost any other pass.
        choices = [(v, move) for v, move in decisions if len(v.legal) > 1 and v.question != "pass"]
        suspects = []
        for view, played in choices:
            # Of very many moves, the search may evaluate only some.
            if played in (worth := self._evaluate(view)):
                best = max(worth, key=worth.__getitem__)
                suspects.append(CostlyMove(view, played, best, worth[best] - worth[played]))
        if choices and not suspects:
            raise InputError(
                "The search bot cannot look ahead in this game, so there is no review."
            )
        checked = map(self._measured_again, _most_costly(suspects, _MOST_CHECKED))
        return _most_costly(checked, _MOST_SHOWN)

    def _measured_again(self, move: CostlyMove) -> CostlyMove:
        looks = [self._evaluate(move.view) for _ in range(_CHECKS)]
        costs = [
            w[move.better] - w[move.played] for w in looks if {move.better, move.played} <= {*w}
        ]
        # Unless every look agrees, the difference is within the noise.
        return move._replace(cost=sum(costs) / len(costs) if costs and min(costs) > 0 else 0)


def _most_costly(moves: Iterable[CostlyMove], most: int) -> list[CostlyMove]:
    costly = (move for move in moves if move.cost >= NEGLIGIBLE_COST)
    return sorted(costly, key=lambda move: -move.cost)[:most]
