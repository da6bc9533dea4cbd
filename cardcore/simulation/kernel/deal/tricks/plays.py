"""Decodes a play into its card and its call, and ranks it."""

from cardcore.simulation.kernel.jit import inlined
from cardcore.simulation.kernel.layout import (
    BITS,
    CALL,
    CALL_SHIFT,
    HIGH,
    HIGH_SUIT,
    LOW_SUIT,
    TOP,
    RulesRecord,
    StateRecord,
)


@inlined
def split(move: int) -> tuple[int, int]:
    """Return a play's card and its call."""
    return move & CALL - 1, move >> CALL_SHIFT


@inlined
def face_of(move: int) -> int:
    return BITS + (move >> CALL_SHIFT) if move >= CALL else move


@inlined
def is_among(move: int, cards: int, calls: int) -> bool:
    """Whether a play's face is one of these."""
    return bool((calls >> (move >> CALL_SHIFT) if move >= CALL else cards >> move) & 1)


@inlined
def named_suit(call: int) -> int:
    """Return the suit that a joker's call names."""
    return (call - HIGH_SUIT) % 4


@inlined
def is_high(call: int) -> bool:
    """Return whether a joker's call is high."""
    return call == HIGH or HIGH_SUIT <= call < LOW_SUIT


@inlined
def beaters_of(rules: RulesRecord, state: StateRecord, move: int) -> int:
    """Return the cards that would beat this play, if it were the strongest in the trick."""
    return int(rules.beaters[state.trump, face_of(move), 0])


@inlined
def takes_lead(state: StateRecord, move: int) -> bool:
    """Whether this play would be the strongest in the trick so far, if no cards cancelled."""
    return is_among(move, state.beaters, state.call_beaters)


@inlined
def calls_for(rules: RulesRecord, state: StateRecord, card: int) -> int:
    """Return a bit for each call allowed with a card now. If there are any, one must be made."""
    if not (rules.called & state.wild) >> card & 1:
        return 0
    return int(rules.calls[card, int(state.place == 0)])


@inlined
def card_of(move: int) -> int:
    return move & CALL - 1


@inlined
def is_special(state: StateRecord, move: int) -> bool:
    """Whether a play's card has no suit under this trump, so that its face counts."""
    return bool(state.wild >> card_of(move) & 1)


@inlined
def strength_of(rules: RulesRecord, state: StateRecord, card: int, led: int) -> int:
    """Return a card's strength as in `Deck.strength`, ignoring faces."""
    kind = rules.kind_under[state.trump, card]
    counts = (kind >= TOP) | (kind == led) | (kind == state.trump)
    return int(rules.strength_under[state.trump, card] * counts)
