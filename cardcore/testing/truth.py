"""Checks views and samples against the true location of the cards."""

import random
from collections import Counter

from cardcore.engine.inference import ruled_out
from cardcore.engine.state import State
from cardcore.engine.view import View
from cardcore.model.cards import Card
from cardcore.model.events import Moved
from cardcore.model.piles import audiences, hand_of, holder_of
from cardcore.simulation import placement


def piles_of(state: State) -> dict[str, tuple[Card, ...]]:
    return {pile: state.pile(pile) for pile in audiences(state.deal.piles, state.rules.players)}


def false_belief(view: View, state: State) -> str:
    """Return the first requirement that a seat's view of this state violates, or ""."""
    can_see = audiences(state.deal.piles, view.players) | view.knowledge.exposed
    hidden = Counter[Card]()
    for pile, cards in piles_of(state).items():
        seen, audience, holder = view.pile(pile), can_see[pile], holder_of(pile)
        known = Counter(card for card in seen if card)
        hidden += Counter(cards) - known
        if holder is not None and not known <= Counter(cards):
            return "a card shown in a hand must be there"
        if len(seen) != len(cards):
            return f"a view must count the cards of the pile '{pile}'"
        if holder is None and any(own not in (None, c) for own, c in zip(seen, cards, strict=True)):
            return f"a card known to be in the pile '{pile}' must be in its place"
        is_open = (audience is None or view.seat in audience) and holder != view.seat
        if is_open and None in seen:
            return f"a seat that can see the pile '{pile}' must know its cards"
        if not _fits(view, pile, cards):
            return f"a view must rule out no card that is in the pile '{pile}'"
    if any(isinstance(e, Moved) and e.cards and not e.is_seen_by(view.seat) for e in view.events):
        return "a seat must not be told the cards of a move that it did not see"
    for seat, barred in enumerate(ruled_out(view)):
        if not barred.isdisjoint(state.pile(hand_of(seat))):
            return "`voids` must name no card that is held"
    return "" if hidden == Counter(view.unseen) else "`unseen` must be just the hidden cards"


def _fits(view: View, pile: str, cards: tuple[Card, ...]) -> bool:
    """Return whether each of a pile's unknown cards fits one of the view's slots for that pile."""
    barred = [slot for slot in view.knowledge.slots(pile) if isinstance(slot, frozenset)]
    unknown = [*(Counter(cards) - Counter(view.knowledge.known(pile))).elements()]
    try:
        if any(barred):
            rng = random.Random(0)
            placement.place(unknown, [1] * len(barred), lambda n, c: c not in barred[n], rng)
    except ValueError:
        return False
    return True


def false_sample(view: View, sample: State) -> str:
    """Return the first requirement that a sample of this view violates, or ""."""
    cards = Counter(card for pile in piles_of(sample).values() for card in pile)
    if cards != Counter(view.rules.deck.cards):
        return "a sample must deal every card once"
    if sample.view(view.seat) != view:
        return "a sample must give the view that it came from"
    for seat in range(view.players):
        other = sample.view(seat)
        if mistake := false_belief(other, sample):
            return f"in a sample, {mistake}"
        remembered = {*map(id, other.events)}
        if any(event.seen_by is None and id(event) not in remembered for event in view.events):
            return "in a sample, every seat must remember what all have seen"
    return ""
