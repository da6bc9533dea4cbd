"""Settles trump: by a turned card, a cycle, a seat's choice, or the two rounds of `makers`."""

from cardcore.simulation.kernel import layout
from cardcore.simulation.kernel.deal.bids import highest_bidder
from cardcore.simulation.kernel.deal.cards import give_turned, set_trump, turn_card
from cardcore.simulation.kernel.deal.exchanges import ask_for_discards
from cardcore.simulation.kernel.deal.seats import ask, everybody, next_seat, set_against_the_rest
from cardcore.simulation.kernel.jit import inlined
from cardcore.simulation.kernel.layout import DECLINE, FIRST_SUIT, NO_SUIT, RulesRecord, StateRecord
from cardcore.simulation.kernel.parts import part, with_step


@inlined
def _suit_of(rules: RulesRecord, card: int) -> int:
    return int(min(rules.kind[card], NO_SUIT))


@inlined
def _ask_for_trump(rules: RulesRecord, state: StateRecord, rule: int) -> bool:
    if rule == layout.DECLARER_CHOOSES:
        is_named = state.offer >= 0 and rules.names[state.offer] >= 0
        return state.declarer >= 0 and not is_named and ask(state, state.declarer, layout.TRUMP)
    if rules.after_cards and state.visible < 0:
        state.visible = rules.after_cards
    seat = state.dealer if rule == layout.DEALER_CHOOSES else next_seat(rules, state.dealer)
    seat = highest_bidder(rules, state) if rule == layout.BIDDER_CHOOSES else seat
    return ask(state, seat, layout.TRUMP)


@part(with_step("trump"))
def settle_trump(rules: RulesRecord, state: StateRecord, rule: int) -> bool:
    """Follow a trump rule until trump is set or a seat is asked. Return whether a seat is asked."""
    while rule == layout.TURN_UP or rule == layout.LAST_CARD:
        if rule == layout.LAST_CARD:
            state.turned = state.cards[(state.dealer + 1) * rules.first_cards - 1]
            state.last_card = state.turned
            state.shown[state.dealer] |= 1 << state.turned
        elif state.top == rules.deck_size:
            rule = rules.fallback
            continue
        else:
            turn_card(state)
        rule = rules.if_turned[state.turned]
    if rule == layout.OWN_SUIT:
        set_trump(rules, state, _suit_of(rules, state.turned))
    elif rule == layout.CALLED_CARD:
        if state.called_card >= 0:
            set_trump(rules, state, _suit_of(rules, state.called_card))
    elif rule < NO_SUIT:
        set_trump(rules, state, rule)
    elif rule > NO_SUIT:
        return _ask_for_trump(rules, state, rule)
    return False


@inlined
def choose_trump(rules: RulesRecord, state: StateRecord, trump: int) -> bool:
    # Hands hidden for a blind bid stay hidden.
    state.visible = -1 if state.visible else 0
    return settle_trump(rules, state, trump)


@inlined
def cycle_trump(rules: RulesRecord, state: StateRecord) -> None:
    turn = state.number
    if rules.cycle_start >= 0:
        turn = turn % rules.deals - rules.cycle_start
    set_trump(rules, state, rules.cycle[turn % rules.cycle_length])


@inlined
def start_making(rules: RulesRecord, state: StateRecord) -> bool:
    state.proposed = state.trump
    set_trump(rules, state, NO_SUIT)
    question = layout.NAME if state.proposed == NO_SUIT else layout.ORDER
    return ask(state, next_seat(rules, state.dealer), question)


@inlined
def legal_names(rules: RulesRecord, state: StateRecord) -> int:
    """Return a bit for each legal move in the second round of `makers`."""
    suits = (rules.suits & ~(1 << state.proposed)) << FIRST_SUIT
    is_stuck = rules.stick_the_dealer and state.actor == state.dealer and suits != 0
    return suits | (not is_stuck) << DECLINE


@inlined
def offer_alone(rules: RulesRecord, state: StateRecord) -> bool:
    may = rules.may_go_alone and rules.sides < rules.players
    return may and ask(state, state.declarer, layout.ALONE)


@inlined
def _make(rules: RulesRecord, state: StateRecord, trump: int) -> bool:
    state.declarer = maker = state.actor
    set_trump(rules, state, trump)
    if rules.sides == rules.players > 2:
        set_against_the_rest(rules, state, maker)
    is_taken = rules.turned_to_maker or state.question == layout.ORDER
    if is_taken and state.turned_at < state.turned_end:
        state.discarder = taker = maker if rules.turned_to_maker else state.dealer
        state.turned_end -= 1
        give_turned(state, taker, state.turned_end)
        if rules.first_cards == rules.hand_size:
            if rules.discard_turned:
                state.shown[taker] = 0
            return ask_for_discards(state, taker, state.turned_end, 1)
    return offer_alone(rules, state)


@part(with_step("makers"))
def speak_on_trump(rules: RulesRecord, state: StateRecord, move: int) -> bool:
    """Apply a move in either round of `makers`."""
    seat, is_first = state.actor, state.question == layout.ORDER
    state.turns[seat] += 1
    if move != DECLINE:
        return _make(rules, state, state.proposed if is_first else move - FIRST_SUIT)
    if seat != state.dealer:
        return ask(state, next_seat(rules, seat), state.question)
    if is_first:
        return ask(state, next_seat(rules, seat), layout.NAME)
    state.sitting_out = everybody(rules)
    return False


@inlined
def go_alone(state: StateRecord, move: int) -> bool:
    state.sitting_out = (state.team[state.actor] ^ 1 << state.actor) * (move != DECLINE)
    return False
