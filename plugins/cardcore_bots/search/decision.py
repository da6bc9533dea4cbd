"""Sends each question to the search that suits it."""

import random
from collections import Counter
from typing import Any

import numpy as np

from cardcore import Bot, Card, Suit, View
from cardcore.simulation.kernel import EncodedView, KernelRules, encode_view, kernel_rules_at
from cardcore_bots.search import passing, weighing, without_kernel
from cardcore_bots.search.effort import Effort
from cardcore_bots.search.monte_carlo import NO_MOVE
from cardcore_bots.search.pass_ratings import rules_for_passing
from cardcore_bots.search.sampling import sample_outcomes
from cardcore_bots.search.stakes import margins_of
from cardcore_bots.search.weights import WeightsFile, load_weights


class Decider:
    """Evaluates one seat's moves, and keeps the pass that it has chosen until that is complete."""

    def __init__(self, file: WeightsFile) -> None:
        load_weights(file)
        self._file = file
        self._pass: tuple[object, tuple[Card, ...]] = None, ()
        """The deal and hand for which it was chosen, and its cards."""

    def evaluate(
        self, view: View, effort: Effort, rng: random.Random, fallback: Bot
    ) -> dict[Any, float]:
        """The value of each move that was not dropped; empty if the view cannot be sampled."""
        if encoded := encode_view(view, rng):
            weigh = weighing.best_moves if effort.prune else weighing.every_move
            return weigh(encoded, effort, load_weights(self._file), rng)
        if rules := kernel_rules_at(view):
            return self._trumps(rules, view, effort, rng)
        if rules := rules_for_passing(view):
            return self._passes(rules, view, effort, rng)
        return without_kernel.compare_moves(view, effort, rng, fallback)

    def _trumps(
        self, rules: KernelRules, view: View, effort: Effort, rng: random.Random
    ) -> dict[Any, float]:
        """Play the deal out under each trump, from the same seed."""
        seed, values, play_on = rng.getrandbits(64), {}, np.array([NO_MOVE], np.int64)
        part = effort._replace(seconds=effort.seconds and effort.seconds / len(view.legal))
        weights = load_weights(self._file)
        for trump in view.legal:
            same = random.Random(seed)
            encoded = EncodedView(rules, view, same, trump if isinstance(trump, Suit) else None)
            sizes = part.batches(1, weighing.BATCH)
            batches = (sample_outcomes(encoded, play_on, n, weights, same) for n in sizes)
            points = np.concatenate([outcomes.points for outcomes in batches])
            values[trump] = float(margins_of(view, points).mean())
        return values

    def _passes(
        self, rules: KernelRules, view: View, effort: Effort, rng: random.Random
    ) -> dict[Any, float]:
        """Each card is worth what the best set with it is."""
        picked, occasion = Counter(view.notes.get("passed", ())), (len(view.history), view.hand)
        planned = Counter(self._pass[1])
        if effort.prune and picked and self._pass[0] == occasion and picked < planned:
            return dict.fromkeys(planned - picked, 0.0)
        sets = passing.value_sets(rules, view, effort, load_weights(self._file), rng)
        ranked = sorted(sets, key=sets.__getitem__)
        self._pass = occasion, ranked[-1]
        values = dict.fromkeys(view.legal, sets[ranked[0]])
        for cards in ranked:
            values |= dict.fromkeys(cards[picked.total() :], sets[cards])
        return values
