"""Asks the networks which cards to pass. They have learned that only where cards score."""

import random
from collections.abc import Iterable

from cardcore import Card, View
from cardcore.engine import inference
from cardcore.simulation.kernel import EncodedView, KernelRules, kernel_rules
from cardcore_bots.search.ratings import rated, shortfalls
from cardcore_bots.search.shortlist import LONGEST
from cardcore_bots.search.weights import Weights

_SETS_KEPT = 16


def rules_for_passing(view: View) -> KernelRules | None:
    """None unless this is the built-in pass, and the kernel can play on from it."""
    is_built_in = view.question == "pass" and {"pass_step", "pass_count"} <= view.notes.keys()
    rules = kernel_rules(view.rules, view.deal) if is_built_in else None
    is_last = rules and view.phase + 1 >= rules.tables.settled_at
    return (
        rules if is_last and {*view.legal} <= {*view.hand} and inference.is_regular(view) else None
    )


def networks_pass(rules: KernelRules) -> bool:
    return bool(rules.record.scores_cards) and rules.tables.first_bidder is None


def _next_cards(
    encoded: EncodedView, picked: Iterable[Card], weights: Weights
) -> dict[Card, float]:
    """The points by which each card falls short as the next to pick, with the best first."""
    view, rules, state = encoded.view, encoded.rules, encoded.known
    seat, left = view.seat, view.notes["pass_count"]
    whole = hand, twice = int(state.hand[seat]), int(state.twice[seat])
    for card in picked:
        bit = 1 << rules.bit_in(hand, card)
        hand, twice, left = hand & (~bit | twice), twice & ~bit, left - 1
    state.actor, state.hand[seat], state.twice[seat] = seat, hand, twice
    lags = shortfalls(encoded, rated(encoded, weights, left))
    state.hand[seat], state.twice[seat] = whole
    return {rules.cards[bit]: lags[bit] for bit in sorted(lags, key=lambda bit: -lags[bit])}


def rate_cards(view: View, weights: Weights, rng: random.Random) -> dict[Card, float]:
    """The points by which each legal card falls short; empty if the networks cannot tell."""
    if not ((rules := rules_for_passing(view)) and networks_pass(rules)):
        return {}
    encoded = EncodedView(rules, view, rng, view.trump)
    return _next_cards(encoded, view.notes.get("passed", ()), weights)


def best_sets(encoded: EncodedView, weights: Weights) -> dict[tuple[Card, ...], float]:
    """The likeliest whole sets, each with the points by which it falls short. A beam search."""
    picked = (*encoded.view.notes.get("passed", ()),)
    sets: dict[tuple[Card, ...], float] = {(): 0}
    for _ in range(len(picked), encoded.view.notes["pass_count"]):
        longer: dict[tuple[Card, ...], float] = {}
        for cards, lag in [*sets.items()][:LONGEST]:
            for card, more in _next_cards(encoded, picked + cards, weights).items():
                key = (*sorted((*cards, card)),)
                longer[key] = max(longer.get(key, lag + more), lag + more)
        sets = dict(sorted(longer.items(), key=lambda pair: -pair[1])[:_SETS_KEPT])
    return {picked + cards: lag for cards, lag in sets.items()}
