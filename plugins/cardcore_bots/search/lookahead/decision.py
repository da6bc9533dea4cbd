"""Dispatches each question to the search method that suits it."""

import random
from collections import Counter
from typing import Any

from cardcore import Bot, Card, View
from cardcore.simulation.kernel import EncodedView, encode_view
from cardcore_bots.search.lookahead import endings, passing, weighing, without_kernel
from cardcore_bots.search.lookahead.effort import Effort
from cardcore_bots.search.networks.basic.ratings import BasicGuide
from cardcore_bots.search.networks.guides import Guide, guide_for
from cardcore_bots.search.networks.index import WeightsFile
from cardcore_bots.search.networks.weights import load_weights

# The number of endgame positions to search for each unit of `samples`, and the minimum number.
_POSITIONS, _FEWEST_POSITIONS = 1000, 20_000


class Decider:
    """Evaluates one seat's moves, and remembers its chosen pass until all the cards are picked."""

    def __init__(self, file: WeightsFile) -> None:
        if file is not None:
            load_weights(file)
        self._file = file
        self._pass: tuple[object, tuple[Card, ...]] = None, ()
        """The deal and hand for which the pass was chosen, and the cards to pass."""

    def evaluate(
        self, view: View, effort: Effort, rng: random.Random, fallback: Bot
    ) -> dict[Any, float]:
        """Return the value of each move that was not pruned, or {} if the view cannot be
        sampled.
        """
        if encoded := encode_view(view, rng):
            guide = guide_for(view.rules, view.deal, self._file, despite_doubt=True)
            guide = guide if guide and guide.knows(encoded) else None
            if values := self._solved(encoded, guide, effort):
                return values
            if isinstance(guide, BasicGuide) and view.question == "pass":
                return self._passes(guide, view, effort, rng)
            if guide:
                weigh = weighing.best_moves if effort.prune else weighing.every_move
                return weigh(encoded, guide, effort, rng)
        return without_kernel.compare_moves(view, effort, rng, fallback)

    @staticmethod
    def _solved(encoded: EncodedView, guide: Guide | None, effort: Effort) -> dict[Any, float]:
        values = endings.solve(encoded, max(_POSITIONS * effort.samples, _FEWEST_POSITIONS))
        if not (values and guide and effort.prune):
            return values
        # Making a bid may bring later bonuses, which the margin of this deal leaves out.
        if isinstance(guide, BasicGuide) and weighing.stakes_in(encoded, guide).goes_beyond_points:
            return {}
        # Among equal moves, the networks' choice gives the opponents the most room for a mistake.
        lags, (answers, moves) = guide.lags(encoded)[0], encoded.options()
        rated = sorted(zip(moves.tolist(), answers, strict=True), key=lambda p: -lags.get(p[0], 0))
        return {answer: values[answer] for _, answer in rated}

    def _passes(
        self, guide: BasicGuide, view: View, effort: Effort, rng: random.Random
    ) -> dict[Any, float]:
        """Value each card as the best set of cards to pass that includes it."""
        picked, occasion = Counter(view.notes.get("passed", ())), (len(view.history), view.hand)
        planned = Counter(self._pass[1])
        if effort.prune and picked and self._pass[0] == occasion and picked < planned:
            return dict.fromkeys(planned - picked, 0.0)
        sets = passing.value_sets(guide, view, effort, rng)
        ranked = sorted(sets, key=sets.__getitem__)
        self._pass = occasion, ranked[-1]
        values = dict.fromkeys(view.legal, sets[ranked[0]])
        for cards in ranked:
            values |= dict.fromkeys(cards[picked.total() :], sets[cards])
        return values
