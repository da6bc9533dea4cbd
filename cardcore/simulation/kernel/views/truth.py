"""Converts a whole `State`, including its hidden cards, to the kernel's state."""

import random
from collections import Counter, defaultdict

from cardcore.engine import inference
from cardcore.engine.state import State
from cardcore.model.cards import Card
from cardcore.model.piles import DISCARDS, STOCK
from cardcore.simulation.kernel.layout import StateRecord
from cardcore.simulation.kernel.views.encoding import KITTY, encode_view
from cardcore.simulation.kernel.views.hidden import deal


def encode_state(state: State) -> StateRecord | None:
    """Encode a whole state, or return None where `encode_view` would.

    The other seats' sealed bids and picks for a pass are not copied, and are made again.
    """
    view = state.view(state.actor)
    if (encoded := encode_view(view, random.Random(0))) is None:
        return None
    hidden, spare, seats = encoded.hidden, defaultdict[Card, list[int]](list), range(view.players)
    for bit in hidden.cards.tolist():
        spare[encoded.rules.cards[bit]].append(bit)
    cards: list[Card] = []
    for seat, known in zip(seats, inference.known_hands(view), strict=True):
        cards += (Counter(state.pile(seat)) - Counter(known)).elements()
    for pile in KITTY, *(f"{DISCARDS} {seat}" for seat in seats if seat != view.seat), STOCK:
        cards += state.pile(pile) if pile in view.piles else ()
    hidden.cards[:] = [spare[card].pop() for card in cards]
    deal(encoded.rules.record, hidden, whole := StateRecord.new())
    return whole
