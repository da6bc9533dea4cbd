"""Chooses the cards to pass, by playing rollouts after many candidate sets.

There are too many sets to try them all, so a linear model predicts the margin from a set's cards
and the suits that it shortens. Each round tries the sets that may be best under that model. Where
the networks can rate sets, only their best sets are tried, and the model corrects their ratings.
"""

import random
from collections import Counter
from itertools import combinations
from math import comb
from typing import Any, NamedTuple

import numpy as np

from cardcore import Card, View
from cardcore.simulation.kernel import EncodedView
from cardcore.simulation.kernel import primitives as kernel
from cardcore.simulation.kernel.primitives import HiddenCards, Ints, Rng
from cardcore_bots.search.lookahead.effort import Effort
from cardcore_bots.search.lookahead.exchange import Pass, hand_over, pick, pick_rest
from cardcore_bots.search.lookahead.monte_carlo import Outcomes, finish
from cardcore_bots.search.networks.basic.pass_ratings import best_sets, networks_pass
from cardcore_bots.search.networks.basic.ratings import BasicGuide
from cardcore_bots.search.networks.basic.scorer import Scorer
from cardcore_bots.search.networks.workspace import Workspace

_MOST_SETS, _SETS_A_ROUND, _DEALS_A_ROUND = 400, 8, 12
# The deals to sample for each unit of `samples`.
_EFFORT = 1.75
# Typical effects, in units of the scale, of one card, of one suit feature, and of luck.
_CARD_WORTH, _SUIT_WORTH, _LUCK = 0.15, 0.08, 0.6
# The factor applied to those effects, and to the effort, when the networks have rated the sets.
_AFTER_RATING = 0.25


class _Task(NamedTuple):
    """Describes the sets that one seat must try, and where they are passed."""

    seat: int
    hidden: HiddenCards
    sets: Ints
    """The cards of each candidate."""
    passing: Pass


@kernel.compiled
def _simulate(policy: Scorer, task: _Task, rng: Rng, work: Workspace, outcomes: Outcomes) -> None:
    rules, dealt, state, passing = policy.rules, work.sample, work.trial, task.passing
    for sample in range(len(outcomes.points)):
        kernel.shuffle(task.hidden, rng)
        kernel.deal(rules, task.hidden, dealt)
        for seat in range(rules.players):
            if seat != task.seat:
                pick_rest(policy, dealt, passing, seat, 0, rng, work)
        for number in range(len(task.sets)):
            kernel.copy(dealt, state)
            for place in range(task.sets.shape[1]):
                pick(state, passing, task.seat, place, task.sets[number, place])
            hand_over(rules, state, passing)
            finish(policy, task.seat, work, outcomes, sample, number)


def _candidates(view: View, rng: random.Random) -> list[tuple[Card, ...]]:
    """Return complete sets to pass, each including the cards already picked."""
    picked = view.notes.get("passed", ())
    free = [*(Counter(view.hand) - Counter(picked)).elements()]
    more = view.notes["pass_count"] - len(picked)
    if comb(len(free), more) <= _MOST_SETS:
        sets = [*combinations(free, more)]
    else:
        sets = [tuple(sorted(rng.sample(free, more))) for _ in range(_MOST_SETS)]
    return [(*picked, *cards) for cards in dict.fromkeys(sets)]


def _features(sets: list[tuple[Card, ...]], view: View) -> Any:
    """Return each set's features, scaled by typical effect: its cards, and its count in
    each suit.
    """
    cards, ranking = [*dict.fromkeys(view.hand)], view.deck.ranking
    held = (np.array(sets)[:, :, None] == np.array(cards)).sum(1)
    columns = [_CARD_WORTH * held]
    for suit in dict.fromkeys(ranking[card].suit for card in cards):
        taken = held[:, [ranking[card].suit == suit for card in cards]].sum(1, keepdims=True)
        columns.append(_SUIT_WORTH * (taken == np.arange(1, len(sets[0]) + 1)))
    return np.hstack(columns)


def value_sets(
    guide: BasicGuide, view: View, effort: Effort, rng: random.Random
) -> dict[tuple[Card, ...], float]:
    """Return the model's expected margin after passing each set."""
    rules, scale = guide.rules, guide.scale
    encoded = EncodedView(rules, view, rng, picks=False)
    if networks_pass(rules):
        lags, doubt = best_sets(encoded, guide.weights), _AFTER_RATING
    else:
        lags, doubt = dict.fromkeys(_candidates(view, rng), 0.0), 1.0
    sets, prior = [*lags], np.array([*lags.values()]) / scale
    hand = int(encoded.known.hand[view.seat])
    bit = {card: rules.bit_in(hand, card) for card in view.hand}
    bits = np.array([[bit[card] for card in cards] for cards in sets], np.int64)
    features, draws = doubt * _features(sets, view), np.random.default_rng(rng.getrandbits(64))
    precision, evidence = np.eye(features.shape[1]), np.zeros(features.shape[1])
    passing = Pass(view.notes["pass_step"], np.zeros((view.players, bits.shape[1]), np.int64))
    policy, luck = guide.player, kernel.new_rng(rng.getrandbits(64))
    work, rounds = Workspace.new(), []
    for size in effort.batches(doubt * _EFFORT, _DEALS_A_ROUND):
        # Thompson sampling: the best set under each of several plausible fits.
        root = np.linalg.cholesky(precision)
        noise = np.linalg.solve(root.T, draws.standard_normal((len(root), _SETS_A_ROUND)))
        fits = np.linalg.solve(precision, evidence)[:, None] + noise
        tried: list[int] = []
        for column in (prior[:, None] + features @ fits).round(6).T[: len(sets)]:
            column[tried] = -np.inf
            tried.append(int(column.argmax()))
        outcomes = Outcomes.empty(size, len(tried), len(view.rules.sides))
        task = _Task(view.seat, encoded.hidden, bits[tried], passing)
        _simulate(policy, task, luck, work, outcomes)
        margins = outcomes.margins.mean(0, dtype=np.float64) / scale
        # All the sets of a round share the same deals, so only their differences are informative.
        apart = features[tried] - features[tried].mean(0)
        precision += size * apart.T @ apart / _LUCK**2
        evidence += size * apart.T @ (margins - prior[tried]) / _LUCK**2
        rounds.append((tried, margins))
    values = prior + features @ np.linalg.solve(precision, evidence)
    values += np.mean([margins - values[tried] for tried, margins in rounds])
    return dict(zip(sets, (scale * values).round(6).tolist(), strict=True))
