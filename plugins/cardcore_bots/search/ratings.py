"""Asks the networks about a view."""

import random
from collections.abc import Callable
from typing import Any

from cardcore import Rules, State, View
from cardcore.simulation.kernel import EncodedView, KernelRules, encode_view
from cardcore.simulation.kernel.primitives import CALL, Ints, Records
from cardcore_bots.search.policy import Scorer
from cardcore_bots.search.shortlist import (
    BID_TEMPERATURE,
    PLAY_TEMPERATURE,
    Rating,
    choose_in_each,
    rate,
)
from cardcore_bots.search.targets import targets_of
from cardcore_bots.search.weights import Weights, WeightsFile, load_weights

# Enough to put a card behind the one that stands in for it, and too little to show.
_SLIGHT = 1e-4


def policy_for(rules: KernelRules, weights: Weights) -> Scorer:
    return Scorer(rules.record, targets_of(rules)[0], weights.small)


def rated(encoded: EncodedView, weights: Weights, to_pass: int = 0) -> Rating:
    """`to_pass` is how many cards are still to be picked for a pass."""
    rating = Rating.new()
    if to_pass:
        rating.work.to_pass, rating.work.pass_step = to_pass, encoded.view.notes["pass_step"]
    rate(policy_for(encoded.rules, weights), weights.large, encoded.known, rating)
    return rating


def shortfalls(encoded: EncodedView, rating: Rating) -> dict[int, float]:
    """For every legal move of the kernel, the points by which it is behind the best."""
    shortlist, found, scale = rating.shortlist, rating.found, targets_of(encoded.rules)[1]
    size = shortlist.size
    listed = dict(
        zip(shortlist.moves[:size].tolist(), shortlist.values[:size].tolist(), strict=True)
    )
    moves, logits = rating.work.moves[:found].tolist(), rating.work.values[:found].tolist()
    best, worst, top = max(listed.values()), min(listed.values()), max(logits)
    temperature = BID_TEMPERATURE if encoded.view.question == "bid" else PLAY_TEMPERATURE
    values = {}
    for place, stand_in in enumerate(rating.stand_ins[:found].tolist()):
        if (value := listed.get(moves[stand_in])) is None:
            value = min(best + temperature * (logits[stand_in] - top), worst - _SLIGHT)
        values[moves[place]] = (value - best) * scale - _SLIGHT * (place - stand_in)
    return values


def distinct_moves(rating: Rating) -> set[int]:
    """The legal moves for which no other stands in."""
    return {*rating.work.moves[rating.stand_ins[: rating.found]].tolist()}


def can_rate(view: View) -> bool:
    """Not in a deal in which the hand is unseen."""
    return bool(view.hand) or view.question == "call"


def rate_answers(view: View, file: WeightsFile, rng: random.Random) -> dict[Any, float]:
    """Empty unless the networks can answer the view's question."""
    if not (can_rate(view) and (encoded := encode_view(view, rng))):
        return {}
    values = shortfalls(encoded, rated(encoded, load_weights(file)))
    answers, moves = encoded.options()
    # Of a card's calls, the best comes last, and so stays.
    pairs = zip(answers, map(values.__getitem__, moves.tolist()), strict=True)
    return dict(sorted(pairs, key=lambda pair: pair[1]))


def best_answer(view: View, file: WeightsFile, rng: random.Random) -> Any:
    """The best of `rate_answers`, found more quickly; None if there is none."""
    if view.question == "call":
        return next(reversed(rate_answers(view, file, rng)), None)
    if not (view.hand and (encoded := encode_view(view, rng))):
        return None
    weights, rules = load_weights(file), encoded.rules
    move = rate(policy_for(rules, weights), weights.large, encoded.known, Rating.new())
    return move if view.question == "bid" else rules.cards[move % CALL]


def choose_moves(
    rules: KernelRules, file: WeightsFile, states: Records, rows: Ints, moves: Ints
) -> None:
    weights = load_weights(file)
    choose_in_each(policy_for(rules, weights), weights.large, states, rows, Rating.new(), moves)


def warm_up(rules: Rules, evaluate: Callable[[View], object]) -> None:
    """Have each compiled function called once, by the questions up to the kernel's first."""
    state, rng = State(rules), random.Random(0)
    state.next_deal()
    while state.legal:
        view = state.view(state.actor)
        if view.question == "pass" and not view.notes.get("passed"):
            evaluate(view)
        elif view.hand and encode_view(view, rng):
            evaluate(view)
            return
        state.apply(state.legal[0])
