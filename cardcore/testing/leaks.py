"""Detects information leaks in a view, by redealing the hidden cards and repeating the moves."""

import random
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from cardcore.engine.state import State, next_cards
from cardcore.engine.view import View
from cardcore.model.cards import Card
from cardcore.model.moves import Move

_FIELDS = (
    *("question", "legal", "leader", "won", "tricks", "trick", "calls", "plays", "to_beat"),
    *("turned", "trump", "bids", "announcement", "sides", "called", "sitting_out", "acting_for"),
    "held",
)


def find_leak(steps: Sequence[tuple[State, Move]], seat: int, rng: random.Random) -> str:
    """Return the name of a note or view field that depends on cards hidden from `seat`, or "".

    `steps` holds the states of one deal so far, each with the move that was made in it.
    """
    first, last = steps[0][0], steps[-1][0]
    named = " ".join(str(move) for _, move in steps[:-1])
    seen = {
        card for state, _ in steps for cards in _seen(state.view(seat)).values() for card in cards
    }
    deck = next_cards(first)
    other = first.copy()
    other.legal = ()
    other.next_deal(_redeal(deck, {c for c in deck if c in seen or str(c) in named}, rng))
    # If the redeal asks other seats or shows other cards, the seat may legitimately tell the two
    # deals apart.
    for state, move in steps:
        if (other.actor, other.question, other.leader) != (
            state.actor,
            state.question,
            state.leader,
        ):
            return ""
        if _seen(other.view(seat)) != _seen(state.view(seat)):
            return ""
        if state is not last:
            if move not in other.legal:
                return ""
            other.apply(move)
    real, redealt = _told(last.view(seat)), _told(other.view(seat))
    meant = {name for phase in last.deal.phases for name in phase.reveals}
    return min((k for k in {*real, *redealt} - meant if real.get(k) != redealt.get(k)), default="")


def _seen(view: View) -> dict[str, Sequence[Card]]:
    known = {pile: [card for card in cards if card] for pile, cards in view.piles.items()}
    return {pile: cards for pile, cards in known.items() if cards} | {
        "": [view.turned] if view.turned else []
    }


def _told(view: View) -> dict[str, Any]:
    return {**view.notes, **view.details, **{name: getattr(view, name) for name in _FIELDS}}


def _redeal(deck: Sequence[Card], fixed: set[Card], rng: random.Random) -> list[Card]:
    """Shuffle all cards except `fixed`, either freely or within suits to keep the plays legal."""
    by_suit, redealt = rng.random() < 0.5, [*deck]
    groups = defaultdict(list)
    for place, card in enumerate(deck):
        if card not in fixed:
            groups[by_suit and card.suit].append(place)
    for places in groups.values():
        for place, source in zip(places, rng.sample(places, len(places)), strict=True):
            redealt[place] = deck[source]
    return redealt
