"""Side effects of cards and tricks: changing trump, and laying a hand face up."""

from cardcore.simulation.kernel import layout
from cardcore.simulation.kernel.deal.cards import (
    set_trump,
    turn_card,
)
from cardcore.simulation.kernel.deal.seats import (
    next_playing,
)
from cardcore.simulation.kernel.deal.tricks.plays import (
    card_of,
    face_of,
    is_special,
    takes_lead,
)
from cardcore.simulation.kernel.deal.tricks.winners import is_unwon_after, winner_after
from cardcore.simulation.kernel.jit import inlined, linked
from cardcore.simulation.kernel.layout import (
    NO_SUIT,
    TOP,
    RulesRecord,
    StateRecord,
)
from cardcore.simulation.kernel.parts import part


@linked
def _change_trump(rules: RulesRecord, state: StateRecord, rule: int) -> None:
    while rule == layout.TURN_UP and state.top < rules.deck_size:
        turn_card(state)
        suit = rules.kind[state.turned]
        rule = suit if suit < TOP and suit != state.trump else rule
    if 0 <= rule <= NO_SUIT:
        set_trump(rules, state, rule)


@inlined
def _rank_again(rules: RulesRecord, state: StateRecord) -> None:
    """Find the suit led and the strongest card of the trick so far, under a new trump."""
    seat, state.led, state.beaters, state.call_beaters = state.leader, layout.OPEN, -1, -1
    for _ in range(state.place):
        move = state.move_of[seat]
        if state.led == layout.OPEN:
            state.led = rules.leads[state.trump, face_of(move)]
        if takes_lead(state, move):
            beaters = rules.beaters[state.trump, face_of(move)]
            state.strongest, state.beaters, state.call_beaters = seat, beaters[0], beaters[1]
        seat = next_playing(rules, state, seat)


@part(lambda tables: tables.has_twists)
def before_card(rules: RulesRecord, state: StateRecord, move: int) -> int:
    """Apply a play's effects on trump and on `unwon`, and return the trick's new `winner`."""
    is_first = rules.lead_sets_trump and not (state.tricks_done or state.place)
    if is_first and not (state.offer >= 0 and rules.names[state.offer] >= 0):
        set_trump(rules, state, min(rules.kind[card_of(move)], NO_SUIT))
    if rules.sets_trump[face_of(move)] >= 0 and is_special(state, move):
        _change_trump(rules, state, rules.sets_trump[face_of(move)])
        _rank_again(rules, state)
    state.unwon = is_unwon_after(rules, state, move)
    return winner_after(rules, state, move)


@part(lambda tables: tables.has_twists)
def after_last_card(rules: RulesRecord, state: StateRecord) -> None:
    """Apply the effects of a complete trick, before it is taken."""
    seat = state.leader
    for _ in range(state.place):
        move = state.move_of[seat]
        state.taken[state.winner] |= (not state.unwon) << card_of(move)
        if is_special(state, move):
            _change_trump(rules, state, rules.then_trump[face_of(move)])
        seat = next_playing(rules, state, seat)
    if state.offer >= 0 and rules.is_open[state.offer]:
        state.exposed = 1 << state.declarer
