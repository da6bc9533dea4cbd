"""Rates cards to pass with the networks, which learned that only for games where cards score."""

import random
from collections.abc import Iterable

from cardcore import Card, View
from cardcore.simulation.kernel import EncodedView, KernelRules, encode_view
from cardcore_bots.search.networks.basic.ratings import BasicGuide, rated, shortfalls
from cardcore_bots.search.networks.basic.shortlist import LONGEST
from cardcore_bots.search.networks.weights import BasicWeights

_SETS_KEPT = 16


def networks_pass(rules: KernelRules) -> bool:
    return bool(rules.record.scores_cards) and rules.tables.first_bidder is None


def _next_cards(
    encoded: EncodedView, picked: Iterable[Card], weights: BasicWeights
) -> dict[Card, float]:
    """Return each card's value as the next pick, relative to the best, with the best first."""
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


def rate_cards(guide: BasicGuide, view: View, rng: random.Random) -> dict[Card, float]:
    """Return each legal card's value relative to the best, or {} if the networks do not apply."""
    if not (networks_pass(guide.rules) and encode_view(view, rng)):
        return {}
    encoded = EncodedView(guide.rules, view, rng, picks=False)
    picked = view.notes.get("passed", ())
    return _next_cards(encoded, picked, guide.weights) if guide.knows(encoded) else {}


def best_sets(encoded: EncodedView, weights: BasicWeights) -> dict[tuple[Card, ...], float]:
    """Find the best sets to pass by beam search, each with its value relative to the best."""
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
