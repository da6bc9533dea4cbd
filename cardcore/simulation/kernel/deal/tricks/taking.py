"""Plays cards to tricks, and counts the tricks."""

from cardcore.simulation.kernel import layout
from cardcore.simulation.kernel.deal.cards import (
    draw,
    stock_size,
    take,
    take_out,
)
from cardcore.simulation.kernel.deal.formulas import holds_for_any
from cardcore.simulation.kernel.deal.seats import (
    next_playing,
)
from cardcore.simulation.kernel.deal.table_scores import helps_bid
from cardcore.simulation.kernel.deal.tricks.plays import (
    card_of,
    face_of,
    takes_lead,
)
from cardcore.simulation.kernel.deal.tricks.twists import after_last_card, before_card
from cardcore.simulation.kernel.deal.tricks.winners import captured_points
from cardcore.simulation.kernel.jit import inlined
from cardcore.simulation.kernel.layout import (
    CALL,
    CALL_SHIFT,
    NO_CARD,
    OPEN,
    TOP,
    RulesRecord,
    StateRecord,
)
from cardcore.simulation.kernel.parts import part


@part(lambda tables: tables.has_extras)
def _after_trick(rules: RulesRecord, state: StateRecord) -> None:
    if rules.first_to_draw >= 0 and stock_size(rules, state) >= state.playing:
        seat = next_playing(rules, state, state.winner) if rules.first_to_draw else state.winner
        for _ in range(state.playing):
            draw(rules, state, seat)
            seat = next_playing(rules, state, seat)
    if rules.until.size and state.tricks_left and holds_for_any(rules, state, rules.until):
        state.tricks_left = 0


@part(lambda tables: tables.captures)
def _add_captures(rules: RulesRecord, state: StateRecord, move: int) -> None:
    state.trick_points += captured_points(rules, state, state.winner, move)


@inlined
def _count_trick(rules: RulesRecord, state: StateRecord, move: int) -> None:
    winner, side = state.winner, rules.side[state.winner]
    if helps_bid(rules, state, winner):
        state.won[side] += 1
    else:
        state.nil_tricks[side] += 1
    state.tricks[winner] += 1
    state.takers |= 1 << winner
    if rules.has_points:
        if rules.captures:
            _add_captures(rules, state, move)
        state.points[winner] += state.trick_points
        state.card_points[side] += state.trick_points
        state.penalties[side] += state.trick_penalties
        state.trick_points = state.trick_penalties = 0
        state.lost_penalties *= not rules.carry_over


@inlined
def _lose_trick(rules: RulesRecord, state: StateRecord) -> None:
    """End a trick that nobody wins. Points that carry over stay at stake in the next trick."""
    if rules.carry_over:
        state.lost_penalties = state.trick_penalties
    else:
        state.lost_penalties += state.trick_penalties
        state.trick_points = state.trick_penalties = 0


@inlined
def _end_trick(rules: RulesRecord, state: StateRecord, move: int) -> None:
    if rules.has_twists:
        after_last_card(rules, state)
    if state.unwon:
        _lose_trick(rules, state)
    else:
        _count_trick(rules, state, move)
    state.tricks_left -= 1
    state.tricks_done += 1
    state.actor = state.leader = state.winner
    state.must_play_top = False
    state.place = 0
    state.led, state.beaters, state.call_beaters = OPEN, -1, -1
    for seat in range(len(state.move_of)):
        state.move_of[seat] = NO_CARD
    if rules.has_extras:
        _after_trick(rules, state)
    if not state.tricks_left:
        state.question = layout.OVER


@inlined
def play(rules: RulesRecord, state: StateRecord, move: int) -> None:
    winner = before_card(rules, state, move) if rules.has_twists else 0
    seat, card, face = state.actor, card_of(move), face_of(move)
    trump, led = state.trump, state.led
    kind = rules.kind_under[trump, card]
    take(state, seat, card)
    take_out(state, card)
    strays = (kind != led) & (kind < TOP) & rules.must_follow
    state.not_followed[seat] |= rules.suit_under[trump, led] * strays
    state.led = rules.leads[trump, face] if led == OPEN else led
    # This is branchless, because the processor cannot predict who takes the lead.
    takes = -int(takes_lead(state, move))
    state.beaters ^= (state.beaters ^ rules.beaters[trump, face, 0]) & takes
    state.call_beaters ^= (state.call_beaters ^ rules.beaters[trump, face, 1]) & takes
    state.strongest ^= (state.strongest ^ seat) & takes
    state.winner = winner if rules.has_twists else state.strongest
    if move >= CALL and not state.place:
        state.must_play_top = bool(rules.demanding >> (move >> CALL_SHIFT) & 1)
    if rules.has_points:
        state.trick_points += rules.points_under[trump, card]
        state.trick_penalties += max(rules.points_under[trump, card], 0)
    state.move_of[seat] = move
    state.played |= 1 << card
    state.played_by[seat] |= 1 << card
    state.place += 1
    if state.place == state.playing:
        _end_trick(rules, state, move)
    else:
        state.actor = next_playing(rules, state, seat)
