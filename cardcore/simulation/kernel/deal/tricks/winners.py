"""Finds the winner of a trick where that is not simply the strongest card."""

from cardcore.simulation.kernel.deal.seats import (
    next_playing,
)
from cardcore.simulation.kernel.deal.tricks.plays import (
    card_of,
    face_of,
    is_among,
    is_special,
    strength_of,
    takes_lead,
)
from cardcore.simulation.kernel.jit import compiled, inlined, linked
from cardcore.simulation.kernel.layout import (
    CALL_SHIFT,
    NO_CARD,
    NOBODY,
    TOP,
    RulesRecord,
    StateRecord,
)


@inlined
def _play_of(state: StateRecord, seat: int, move: int) -> int:
    """Return a seat's play to the trick, assuming that the actor plays `move`."""
    return move if seat == state.actor else int(state.move_of[seat])


@inlined
def repeated_cards(rules: RulesRecord, state: StateRecord, move: int) -> tuple[int, int]:
    """Return the cards in the trick, and those that are in it twice. `move` may be `NO_CARD`."""
    once = twice = 0
    for seat in range(rules.players):
        own = _play_of(state, seat, move)
        if own != NO_CARD:
            twice |= once & rules.same[card_of(own)]
            once |= rules.same[card_of(own)]
    return once, twice


@linked
def _uncancelled_winner(rules: RulesRecord, state: StateRecord, move: int) -> int:
    """Return the winner once equal cards cancel, or `NOBODY` if no card that can win is left."""
    cancelled, seat = repeated_cards(rules, state, move)[1], state.leader
    winner, most, led = NOBODY, 0, TOP
    for _ in range(state.place + 1):
        card = card_of(_play_of(state, seat, move))
        # This applies even after a card that lets any other follow, which may be cancelled.
        led = rules.kind_under[state.trump, card] if led >= TOP else led
        strength = strength_of(rules, state, card, led)
        if strength and not cancelled >> card & 1 and (winner == NOBODY or strength > most):
            winner, most = seat, strength
        seat = next_playing(rules, state, seat)
    return winner


@compiled
def winner_after(rules: RulesRecord, state: StateRecord, move: int) -> int:
    """Return the seat that would be winning the trick after this play, under the same trump.

    If nobody would be winning, return the seat that would lead next.
    """
    if rules.equals_cancel:
        winner = _uncancelled_winner(rules, state, move)
        return state.leader if winner == NOBODY else winner
    winner = state.actor if takes_lead(state, move) else state.strongest
    if not rules.has_catches:
        return winner
    best, seat = _play_of(state, winner, move), state.leader
    cards, calls = rules.catchers[face_of(best), 0] & state.wild, rules.catchers[face_of(best), 1]
    for _ in range((state.place + 1) * is_special(state, best)):
        own = _play_of(state, seat, move)
        if is_among(own, cards, calls):
            winner = seat
            cards &= rules.beaters[state.trump, face_of(own), 0]
            calls &= rules.beaters[state.trump, face_of(own), 1]
        seat = next_playing(rules, state, seat)
    return winner


@inlined
def is_unwon_after(rules: RulesRecord, state: StateRecord, move: int) -> bool:
    """Whether nobody would be winning the trick after this play."""
    if rules.equals_cancel:
        return _uncancelled_winner(rules, state, move) == NOBODY
    destroys = is_among(move, rules.destroyers[0] & state.wild, rules.destroyers[1])
    return destroys or (state.place > 0 and state.unwon != 0)


@inlined
def _answers_to(move: int, cards: int, calls: int) -> bool:
    """Whether a play's card, or what it is played as, is one of these."""
    return bool((cards >> card_of(move) | calls >> (move >> CALL_SHIFT)) & 1)


@compiled
def captured_points(rules: RulesRecord, state: StateRecord, winner: int, move: int) -> int:
    """Return the capture points of the trick's winner so far, once the actor has made this play."""
    points, best = 0, _play_of(state, winner, move)
    for number in range(rules.captures):
        row = rules.capture[number]
        for seat in range(rules.players * _answers_to(best, row[0], row[1])):
            own = _play_of(state, seat, move)
            if seat != winner and own != NO_CARD and _answers_to(own, row[2], row[3]):
                points += row[4]
    return points
