"""Tracks the cards that each seat knows to be in each hand, as `Knowledge` does.

A set of *watchers* has a bit for each seat, and one more bit for public knowledge.
"""

from cardcore.simulation.kernel import layout
from cardcore.simulation.kernel.batch.records import Batch, Seat, Setup
from cardcore.simulation.kernel.bits import count, lowest
from cardcore.simulation.kernel.deal.cards import copies_beyond_two, with_card
from cardcore.simulation.kernel.deal.seats import everybody, next_playing, next_seat
from cardcore.simulation.kernel.jit import Bytes, inlined, linked
from cardcore.simulation.kernel.layout import RulesRecord, StateRecord

ALL = -1


@inlined
def first_twin(setup: Setup, card: int) -> int:
    return lowest(setup.twins[setup.column[card]])


@inlined
def cards_held(state: StateRecord, seat: int) -> int:
    """Return the size of a seat's hand, not counting cards that it has picked for a pass."""
    held, twice = count(state.hand[seat]) + count(state.twice[seat]), state.twice[seat]
    while twice:
        held += copies_beyond_two(twice, state.more[seat], lowest(twice))
        twice &= twice - 1
    return held


@inlined
def _watchers(rules: RulesRecord, seats: int) -> int:
    return ALL if seats == everybody(rules) else seats


@inlined
def _seeing(rules: RulesRecord, state: StateRecord, seat: int) -> int:
    """Return the watchers that see the cards that a seat's hand receives."""
    seats = everybody(rules) if state.forehead else 1 << seat
    return _watchers(rules, seats & ~((state.visible == 0) << seat))


@linked
def _note(setup: Setup, seat: Seat, known: Bytes, card: int, watchers: int, change: int) -> None:
    """Record that these watchers see a card enter or leave a hand, or be shown if `change` is 0."""
    card, is_known = first_twin(setup, card), False
    for watcher in range(setup.players + 1):
        if watchers >> watcher & 1:
            known[card, watcher] = max(known[card, watcher] + change, int(change == 0))
        is_known |= known[card, watcher] > 0
    seat.known = seat.known & ~(1 << card) | is_known << card
    seat.watchers |= watchers * (change >= 0)


@inlined
def note(batch: Batch, row: int, owner: int, card: int, watchers: int, change: int) -> None:
    _note(batch.setup, batch.seats[row, owner], batch.known[row, owner], card, watchers, change)


@inlined
def forget(seat: Seat, known: Bytes, watcher: int) -> None:
    cards = seat.known
    while cards:
        known[lowest(cards), watcher] = 0
        cards &= cards - 1


@inlined
def _put_away(batch: Batch, row: int, owner: int, cards: Bytes, held: int, watchers: int) -> int:
    """Remove cards from a hand of `held` cards. Return the watchers that know which they are."""
    known, first = batch.known[row, owner], first_twin(batch.setup, cards[0])
    for watcher in range(batch.setup.players + 1):
        # A watcher that does not see the cards knows them only if the hand held nothing else.
        watchers |= (known[first, watcher] == held) << watcher
        if not watchers >> watcher & 1:
            forget(batch.seats[row, owner], known, watcher)
    for card in cards:
        note(batch, row, owner, card, watchers, -1)
    return watchers


@inlined
def note_discard(batch: Batch, row: int, held: int, is_exposed: bool) -> None:
    """Update the knowledge after a discard from a hand of `held` cards."""
    state, rules = batch.states[row], batch.rules[batch.games[row].kind]
    seat, end = state.discarder, state.discards_at + state.discards_made
    _put_away(batch, row, seat, state.cards[end - 1 : end], held, ALL if is_exposed else 1 << seat)
    if rules.steps[batch.courses[row].step] == layout.MAKING and not rules.discard_turned:
        note(batch, row, seat, state.turned, ALL, 0)


@inlined
def note_pass(batch: Batch, row: int, held: int) -> None:
    """Update the knowledge after a pass between hands of `held` cards."""
    state, rules = batch.states[row], batch.rules[batch.games[row].kind]
    size, knowing = rules.pass_count, batch.scratch.by_seat
    for giver in range(rules.players):
        picks = state.picks[giver * size : (giver + 1) * size]
        knowing[giver] = _put_away(batch, row, giver, picks, held, 1 << giver)
    for giver in range(rules.players):
        taker = (giver + state.pass_step) % rules.players
        seeing = 1 << giver | 1 << taker
        for card in state.picks[giver * size : (giver + 1) * size]:
            note(batch, row, taker, card, knowing[giver] | _watchers(rules, seeing), 1)


@inlined
def _note_draw(batch: Batch, row: int, seat: int, watchers: int) -> None:
    course = batch.courses[row]
    if course.top < batch.rules[batch.games[row].kind].deck_size:
        if watchers:
            note(batch, row, seat, course.cards[course.top], watchers, 1)
        course.top += 1
    elif course.turned_at < course.turned_end:
        note(batch, row, seat, course.cards[course.turned_at], ALL, 1)
        course.turned_at += 1


@inlined
def _note_stock(batch: Batch, row: int) -> None:
    state, course, game = batch.states[row], batch.courses[row], batch.games[row]
    course.top, course.turned_at, course.turned_end = state.top, state.turned_at, state.turned_end
    once = twice = more = 0
    for place in range(state.turned_at, state.turned_end):
        once, twice, more = with_card(once, twice, more, int(course.cards[place]))
    game.face_up, game.face_up_twice, game.face_up_more = once, twice, more


@inlined
def note_draws(batch: Batch, row: int) -> None:
    """Update the knowledge after any draws that follow a trick."""
    state, course, rules = batch.states[row], batch.courses[row], batch.rules[batch.games[row].kind]
    if state.top == course.top and state.turned_at == course.turned_at:
        return
    seat = next_playing(rules, state, state.winner) if rules.first_to_draw else state.winner
    for _ in range(state.playing):
        _note_draw(batch, row, seat, ALL if state.forehead else 0)
        batch.seats[row, seat].ruled_out = batch.seats[row, seat].voids = 0
        seat = next_playing(rules, state, seat)
    _note_stock(batch, row)


@inlined
def _note_fill(batch: Batch, row: int, rules: RulesRecord, state: StateRecord) -> None:
    seat = state.dealer
    for _ in range(rules.players):
        seat = next_seat(rules, seat)
        has_turned = seat == state.discarder and not state.discards_due
        for _ in range(rules.hand_size - rules.first_cards - has_turned):
            _note_draw(batch, row, seat, _seeing(rules, state, seat))


@inlined
def _note_foreheads(batch: Batch, row: int, rules: RulesRecord, state: StateRecord) -> None:
    for seat in range(rules.players):
        watchers, cards, twice = _seeing(rules, state, seat), state.hand[seat], state.twice[seat]
        for watcher in range(rules.players + 1):
            if watchers >> watcher & 1:
                forget(batch.seats[row, seat], batch.known[row, seat], watcher)
        while cards:
            card = lowest(cards)
            for _ in range(
                1 + (twice >> card & 1) + copies_beyond_two(twice, state.more[seat], card)
            ):
                note(batch, row, seat, card, watchers, 1)
            cards &= cards - 1


@linked
def note_steps(batch: Batch, row: int) -> None:
    """Update the knowledge for the steps before trick play that ran since the last question."""
    state, course, rules = batch.states[row], batch.courses[row], batch.rules[batch.games[row].kind]
    if state.turned_end < course.turned_end:
        course.turned_end = state.turned_end
        note(batch, row, state.discarder, state.turned, ALL, 1)
    while course.step < state.step:
        course.step += 1
        step = rules.steps[course.step]
        course.is_tucked |= step == layout.TUCKING
        if step == layout.SETTLING and state.last_card >= 0:
            note(batch, row, state.dealer, state.last_card, ALL, 0)
        elif step == layout.FILLING:
            _note_fill(batch, row, rules, state)
        elif step == layout.SHOWING:
            _note_foreheads(batch, row, rules, state)
    is_taking = rules.steps[state.step] == layout.TAKING and state.question == layout.DISCARD
    if is_taking and not state.discards_made:
        watchers = ALL if rules.kitty_shown else _seeing(rules, state, state.declarer)
        for card in course.cards[state.kitty_at : state.kitty_at + rules.kitty_size]:
            note(batch, row, state.declarer, card, watchers, 1)
    _note_stock(batch, row)
