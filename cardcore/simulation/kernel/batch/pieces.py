"""Writes the pieces of one observation. A differential test compares them with `Encoding`."""

import numpy as np

from cardcore.simulation.kernel import layout
from cardcore.simulation.kernel.batch.knowing import cards_held, first_twin
from cardcore.simulation.kernel.batch.records import NOWHERE, Batch, Setup
from cardcore.simulation.kernel.bits import lowest
from cardcore.simulation.kernel.deal.cards import copies_beyond_two
from cardcore.simulation.kernel.deal.seats import everybody, next_seat
from cardcore.simulation.kernel.deal.tricks import split
from cardcore.simulation.kernel.jit import Bytes, Floats, inlined
from cardcore.simulation.kernel.layout import NO_CARD, RulesRecord, StateRecord


@inlined
def _at(plane: int, setup: Setup, card: int) -> np.uint64:
    """Return a card's index in a plane.

    It is unsigned, which skips the check for a negative index.
    """
    return np.uint64(plane + setup.column[card & layout.BITS - 1])


@inlined
def _write_set(setup: Setup, values: Floats, plane: int, once: int, twice: int, more: int) -> None:
    """Add a multiset of cards to the plane that starts at this place."""
    while once:
        values[_at(plane, setup, lowest(once))] += 1
        once &= once - 1
    while twice:
        card = lowest(twice)
        values[_at(plane, setup, card)] += 1 + copies_beyond_two(twice, more, card)
        twice &= twice - 1


@inlined
def _write_cards(setup: Setup, values: Floats, plane: int, cards: Bytes) -> None:
    for card in cards:
        values[_at(plane, setup, card)] += 1


@inlined
def _picked_by(rules: RulesRecord, state: StateRecord, seat: int) -> int:
    """Return how many cards a seat has picked for the pass."""
    before = (seat - state.dealer - 1) % rules.players * rules.pass_count
    return min(max(state.picked - before, 0), rules.pass_count)


@inlined
def write_own(batch: Batch, row: int, values: Floats) -> None:
    """Write the basic trick-play pieces that are not per seat."""
    setup, places, game, state = batch.setup, batch.places, batch.games[row], batch.states[row]
    rules, viewer = batch.rules[game.kind], state.actor
    if state.visible >= 0:
        first, seen = viewer * rules.first_cards, min(state.visible, rules.first_cards)
        _write_cards(setup, values, places.hand, batch.courses[row].cards[first : first + seen])
    else:
        more = state.more[viewer] if state.twice[viewer] else 0
        _write_set(setup, values, places.hand, state.hand[viewer], state.twice[viewer], more)
    if game.calling != NO_CARD:
        values[places.hand + setup.column[game.calling]] -= 1
    if rules.pass_count:
        picks = state.picks[viewer * rules.pass_count :][: _picked_by(rules, state, viewer)]
        _write_cards(setup, values, places.passed, picks)
        if game.question == layout.PASS and state.visible < 0:
            # In `State`, picked cards stay in the hand until every seat has picked.
            _write_cards(setup, values, places.hand, picks)
    is_tucked = places.under_stock != NOWHERE and batch.courses[row].is_tucked
    plane = places.under_stock if is_tucked else places.aside
    _write_set(setup, values, plane, game.face_up, game.face_up_twice, game.face_up_more)
    values[places.by_question[game.question]] = 1
    if places.by_trump[state.trump] != NOWHERE:
        values[places.by_trump[state.trump]] = 1
    values[places.hand_size] = rules.hand_size / setup.most
    values[places.tricks] = state.tricks_done / setup.most
    values[places.deal] = game.progress


@inlined
def write_seat(batch: Batch, row: int, values: Floats, step: int, owner: int) -> None:
    """Write the basic trick-play pieces for `owner`, which is `step` seats after the viewer."""
    setup, places, seat = batch.setup, batch.seat_places[step], batch.seats[row, owner]
    game, state = batch.games[row], batch.states[row]
    move = state.move_of[owner] if step else game.calling
    if move != NO_CARD:
        card, call = split(move)
        values[places.trick + setup.column[card]] = 1
        if call:
            values[batch.numberings[game.kind].by_call[step, call]] = 1
    _write_set(setup, values, places.played, seat.played, seat.played_twice, seat.played_more)
    watcher = state.actor if step else setup.players
    cards = seat.known * (seat.watchers >> watcher & 1)
    while cards:
        card = lowest(cards)
        values[places.shown + setup.column[card]] = batch.known[row, owner, card, watcher]
        cards &= cards - 1
    values[places.dealt], values[places.leads] = owner == state.dealer, owner == state.leader
    values[places.standing] = seat.standing
    if state.bid[owner] >= 0:
        values[places.bid + state.bid[owner]] = 1
    values[places.won + state.tricks[owner]] = 1
    voids = seat.voids
    while voids:
        values[places.by_void[lowest(voids)]] = 1
        voids &= voids - 1


@inlined
def _known_team(batch: Batch, row: int, values: Floats) -> int:
    """Return the viewer's side as far as it knows, by looking for the called card in its planes."""
    setup, places, state = batch.setup, batch.places, batch.states[row]
    rules, viewer = batch.rules[batch.games[row].kind], int(state.actor)
    owner = viewer
    column, team = setup.column[state.called_card], 1 << int(state.declarer)
    seen = values[places.aside + column] + values[places.discarded + column]
    seen += values[places.under_stock + column]
    for own in batch.seat_places:
        copies = batch.known[row, owner, first_twin(setup, state.called_card), viewer]
        copies = max(copies, values[places.hand + column] * (owner == viewer))
        copies += values[own.played + column]
        team, seen, owner = team | (copies > 0) << owner, seen + copies, next_seat(rules, owner)
    rest = everybody(rules) ^ team
    if team >> viewer & 1:
        return team if rest else 1 << viewer
    return rest if seen >= setup.copies[column] else 1 << viewer


@inlined
def _write_auction(batch: Batch, row: int, values: Floats) -> None:
    places, game, state = batch.places, batch.games[row], batch.states[row]
    rules, contract, owner = (
        batch.rules[game.kind],
        batch.numberings[game.kind].contract,
        state.actor,
    )
    if state.offer >= 0:
        values[places.contract + contract[state.offer]] = 1
    if state.stake > 1:
        values[places.stake + state.stake // 4] = 1
    if state.kitty_left:
        values[places.kitty_left] = 1
    if places.called_card != NOWHERE and state.called_card >= 0:
        values[places.called_card + batch.setup.column[state.called_card]] = 1
    for own in batch.seat_places:
        values[own.declarer] = owner == state.declarer
        if state.offered[owner] >= 0:
            values[own.highest_bid + contract[state.offered[owner]]] = 1
        values[own.has_passed] = state.passed >> owner & 1
        values[own.turns] = state.turns[owner] / (state.turns[owner] + 1)
        owner = next_seat(rules, owner)


@inlined
def write_rest(batch: Batch, row: int, values: Floats) -> None:
    """Write the pieces that only layout 2 has, and those of games that go beyond plain tricks."""
    places, game, state = batch.places, batch.games[row], batch.states[row]
    rules, viewer, is_extended = batch.rules[game.kind], state.actor, places.stock != NOWHERE
    if is_extended:
        if viewer == state.discarder:
            discards = state.cards[state.discards_at :][: state.discards_made]
            _write_cards(batch.setup, values, places.discarded, discards)
        tucked = (state.turned_end - state.turned_at) * batch.courses[row].is_tucked
        values[places.stock] = (rules.deck_size - state.top + tucked) / rules.deck_size
    team = state.team[viewer] if state.called_card < 0 else _known_team(batch, row, values)
    owner = viewer
    for step in range(rules.players):
        own, seat = batch.seat_places[step], batch.seats[row, owner]
        is_partner = step > 0 and team >> owner & 1 != 0
        if own.present != NOWHERE:
            values[own.present], values[own.partner], values[own.total] = 1, is_partner, seat.total
            values[own.takes_passes] = step > 0 and step == state.pass_step
        if is_extended:
            held = cards_held(state, owner) - (step == 0 and game.calling != NO_CARD)
            held += _picked_by(rules, state, owner) if game.question == layout.PASS else 0
            values[own.held], values[own.on_my_side] = held / rules.deck_size, is_partner
            values[own.sits_out], values[own.played_for] = state.sitting_out >> owner & 1, step == 0
            if seat.word != NOWHERE:
                values[own.word + seat.word] = 1
        owner = next_seat(rules, owner)
    if rules.contracts:
        _write_auction(batch, row, values)
