"""Runs an auction in which the seats raise or pass, and the calling of the declarer's partner."""

from cardcore.simulation.kernel import layout
from cardcore.simulation.kernel.bits import count, lowest
from cardcore.simulation.kernel.deal.cards import discarded_by, set_trump
from cardcore.simulation.kernel.deal.seats import ask, everybody, next_seat, set_against_the_rest
from cardcore.simulation.kernel.jit import Ints, inlined
from cardcore.simulation.kernel.layout import (
    DECLINE,
    DOUBLE,
    FIRST_CONTRACT,
    REDOUBLE,
    RulesRecord,
    StateRecord,
)
from cardcore.simulation.kernel.parts import part, with_step


@inlined
def _may_bid(rules: RulesRecord, state: StateRecord, seat: int, contract: int) -> bool:
    if state.offer < 0:
        return bool(rules.after[contract] < 0)
    height = rules.height[state.offer]
    may_match = rules.dealer_may_match and seat == state.dealer != state.declarer
    is_closed = rules.double_is_final and state.stake > 1
    is_higher = rules.height[contract] + may_match > height >= rules.after[contract]
    return bool(is_higher and not is_closed)


@inlined
def _doubling(rules: RulesRecord, state: StateRecord, seat: int) -> int:
    """Return the move with which a seat may raise the stake, or else `DECLINE`."""
    if not rules.may_double or state.offer < 0:
        return DECLINE
    if rules.side[seat] == rules.side[state.declarer]:
        return REDOUBLE if state.stake == 2 else DECLINE
    return DOUBLE if state.stake == 1 else DECLINE


@inlined
def _out(rules: RulesRecord, state: StateRecord) -> int:
    """Return the seats that may no longer bid."""
    out = state.sitting_out | state.passed * (rules.pass_is_final or state.offer < 0)
    for seat in range(rules.players):
        out |= (state.turns[seat] == rules.rounds) << seat
    return out


@part(with_step("auction"))
def legal_calls(rules: RulesRecord, state: StateRecord, moves: Ints) -> int:
    """Write the legal calls to `moves`, and return their count."""
    is_last = state.offer < 0 and count(_out(rules, state)) == rules.players - 1
    moves[0], found = DECLINE, int(not (rules.last_must_bid and is_last))
    for contract in range(rules.contracts):
        moves[found] = FIRST_CONTRACT + contract
        found += _may_bid(rules, state, state.actor, contract)
    moves[found] = _doubling(rules, state, state.actor)
    return int(found + (moves[found] != DECLINE))


@inlined
def _close(rules: RulesRecord, state: StateRecord) -> None:
    won = state.offer
    if won < 0:
        if not rules.plays_if_all_pass:
            state.sitting_out = everybody(rules)
            while rules.steps[state.step + 1] != layout.PLAYING:
                state.step += 1
        return
    state.level, state.value = rules.level[won], rules.value[won]
    if rules.names[won] >= 0:
        set_trump(rules, state, rules.names[won])
    if rules.alone[won]:
        state.sitting_out |= state.team[state.declarer] ^ 1 << state.declarer


@part(with_step("auction"))
def ask_for_call(rules: RulesRecord, state: StateRecord, seat: int) -> bool:
    """Ask the first seat from this one on that can do more than pass, or end the auction."""
    out = _out(rules, state)
    for _ in range(rules.players):
        if seat == state.last_to_act:
            break
        if not out >> seat & 1:
            if _doubling(rules, state, seat) != DECLINE:
                return ask(state, seat, layout.AUCTION)
            for contract in range(rules.contracts - 1, -1, -1):
                if _may_bid(rules, state, seat, contract):
                    return ask(state, seat, layout.AUCTION)
        seat = next_seat(rules, seat)
    _close(rules, state)
    return False


@part(with_step("auction"))
def call(rules: RulesRecord, state: StateRecord, move: int) -> bool:
    seat = state.actor
    state.turns[seat] += 1
    if move == DECLINE:
        state.passed |= 1 << seat
    elif move < FIRST_CONTRACT:
        state.last_to_act, state.stake = seat, 2 * state.stake
    else:
        state.last_to_act = state.declarer = seat
        state.offer, state.stake = move - FIRST_CONTRACT, 1
        state.offered[seat] = state.offer
    return ask_for_call(rules, state, next_seat(rules, seat))


@inlined
def legal_partners(rules: RulesRecord, state: StateRecord, hand: int) -> int:
    """Return a bit for each card of which the declarer has no copy."""
    left, own, found = rules.all_cards, hand | discarded_by(state, state.declarer), 0
    while left:
        copies = rules.same[lowest(left)]
        found |= (not copies & own) << lowest(left)
        left &= ~copies
    return found


@part(with_step("partner"))
def find_partner(rules: RulesRecord, state: StateRecord) -> bool:
    if state.declarer < 0:
        return False
    set_against_the_rest(rules, state, state.declarer)
    if state.offer >= 0 and rules.alone[state.offer]:
        return False
    state.called_card = rules.partner_card
    return rules.partner_is_called and ask(state, state.declarer, layout.PARTNER)
