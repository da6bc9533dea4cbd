"""Writes observations and masks. A differential test holds them to those of `Encoding`."""

import numpy as np
from numpy.typing import NDArray

from cardcore.rl.compiled import records
from cardcore.rl.compiled.records import NO_CARD, Batch, Match, Records, Seat, Setup
from cardcore.rl.compiled.streaming import LINE, finish, move_line
from cardcore.simulation.kernel import primitives as kernel
from cardcore.simulation.kernel.primitives import (
    Floats,
    Ints,
    RulesRecord,
    StateRecord,
    compiled,
    inlined,
)

Mask = NDArray[np.int8]
_SUITS, _CALLS = 4, 10


@inlined
def _count_in(setup: Setup, values: Floats, plane: int, once: int, twice: int) -> None:
    """Add a set of cards to the plane that starts at this place."""
    while once:
        values[plane + setup.column[kernel.lowest(once)]] += 1
        once &= once - 1
    while twice:
        values[plane + setup.column[kernel.lowest(twice)]] += 1
        twice &= twice - 1


@inlined
def _count_dealt(
    setup: Setup, game: Match, values: Floats, plane: int, first: int, cards: int
) -> None:
    for place in range(first, first + cards):
        values[plane + setup.column[game.cards[place]]] += 1


@compiled
def _write_shown(
    setup: Setup, rules: RulesRecord, game: Match, seats: Records, values: Floats, plane: int,
    owner: int,
) -> None:  # fmt: skip
    """Write the cards that were shown to be in a hand, less those that it has played."""
    viewer, size = game.actor, rules.hand_size
    holder = (game.dealer + game.pass_step * game.has_passed) % rules.players
    giver = (owner - game.pass_step) % rules.players
    if game.forehead and owner != viewer:
        _count_dealt(setup, game, values, plane, owner * size, size)
    elif game.last_card != NO_CARD and owner == holder:
        values[plane + setup.column[game.last_card]] = 1
    elif game.has_passed and (giver == viewer or rules.players == 2):
        # At a table of two, everybody knows what the viewer was passed as well.
        _count_in(setup, values, plane, seats[giver].passed, seats[giver].passed_twice)
    else:
        return
    for column in range(plane, plane + setup.cards):
        values[column] = max(values[column] - values[column - setup.cards], 0)


@inlined
def _write_own(
    setup: Setup, rules: RulesRecord, state: StateRecord, game: Match, seat: Seat, values: Floats
) -> None:
    """Write the planes of the hand, the cards aside and the cards passed."""
    if game.visible >= 0:
        _count_dealt(setup, game, values, 0, game.actor * rules.hand_size, game.visible)
    else:
        _count_in(setup, values, 0, state.hand[game.actor], state.twice[game.actor])
    if game.calling != NO_CARD:
        values[setup.column[game.calling]] -= 1
    _count_in(setup, values, setup.cards, game.aside, game.aside_twice)
    _count_in(setup, values, 2 * setup.cards, seat.passed, seat.passed_twice)


@inlined
def _write_table(
    setup: Setup, rules: RulesRecord, state: StateRecord, game: Match, values: Floats
) -> int:
    """Write the numbers that belong to no seat, and give the place after them."""
    at = (3 + 3 * setup.seats) * setup.cards
    values[at + game.question] = 1
    at += records.NO_QUESTION
    if state.trump < _SUITS:
        values[at + state.trump] = 1
    at += _SUITS
    values[at] = rules.hand_size / setup.most
    values[at + 1] = (rules.hand_size - state.tricks_left) / setup.most
    values[at + 2] = game.progress
    return at + 3


@inlined
def _write_seat(
    setup: Setup, rules: RulesRecord, state: StateRecord, game: Match, seat: Seat, values: Floats,
    block: int, step: int, owner: int,
) -> None:  # fmt: skip
    """Write the planes and the block of the seat `owner`, which is `step` seats on."""
    plane, at = (3 + 3 * step) * setup.cards, block + step * setup.seat_width
    if seat.card != NO_CARD:
        values[plane + setup.column[seat.card]] = 1
    _count_in(setup, values, plane + setup.cards, seat.played, seat.played_twice)
    values[at], values[at + 1] = owner == game.dealer, owner == game.leader
    values[at + 2] = seat.standing
    at += 3
    if state.bid[owner] >= 0:
        values[at + state.bid[owner]] = 1
    values[at + setup.most + 1 + seat.won] = 1
    at += 2 * (setup.most + 1)
    for suit in range(_SUITS):
        cards = rules.suit_cards[suit]
        values[at + suit] = (cards != 0) & (cards & ~seat.ruled_out == 0)
    at += _SUITS
    if seat.call:
        values[at + seat.call - kernel.HIGH] = 1
    at += _CALLS
    if setup.layout_version == 2:
        values[at] = 1
        values[at + 1] = step > 0 and rules.side[owner] == rules.side[game.actor]
        values[at + 2] = step > 0 and step == game.pass_step
        values[at + 3] = (seat.total / (abs(seat.total) + setup.total_scale) + 1) / 2


@inlined
def _write_mask(setup: Setup, game: Match, mask: Mask) -> None:
    legal, first = game.legal, setup.first_action[game.question]
    of_cards = game.question == records.PLAY or game.question == records.PASS
    while legal:
        answer = kernel.lowest(legal)
        mask[setup.column[answer] if of_cards else first + answer] = 1
        legal &= legal - 1


@inlined
def _move_out(draft: Floats, start: int, end: int, observations: Floats, moved: int) -> int:
    """Move the draft's whole lines between these places, and give the place after them."""
    while start + LINE <= end:
        move_line(draft, start, observations, moved + start)
        start += LINE
    return start


@compiled
def _observe(batch: Batch, draft: Floats, observations: Floats, masks: Mask, to_move: Ints) -> None:
    """Make each row in `draft`, after what is left of the last.

    Its lines are moved out a few at a time, so that memory takes them while the work goes on.
    """
    setup, features, moved, left = batch.setup, len(observations) // len(to_move), 0, 0
    for row in range(len(to_move)):
        game, state, seats = batch.games[row], batch.states[row], batch.seats[row]
        rules, values, mask, owner = batch.rules[game.kind], draft[left:], masks[row], game.actor
        _write_own(setup, rules, state, game, seats[owner], values)
        block, done = _write_table(setup, rules, state, game, values), 0
        for step in range(rules.players):
            plane = (3 + 3 * step) * setup.cards
            _write_seat(setup, rules, state, game, seats[owner], values, block, step, owner)
            if game.forehead or game.has_passed or game.last_card != NO_CARD:
                _write_shown(setup, rules, game, seats, values, plane + 2 * setup.cards, owner)
            done = _move_out(draft, done, left + plane, observations, moved)
            owner = kernel.next_seat(rules, owner)
        for place in range(len(mask)):
            mask[place] = 0
        done = _move_out(draft, done, left + block, observations, moved)
        _write_mask(setup, game, mask)
        done = _move_out(draft, done, left + features, observations, moved)
        to_move[row], moved, left = game.actor, moved + done, left + features - done
        for place in range(LINE):
            draft[place], draft[done + place] = draft[done + place], 0
    for place in range(left):
        observations[moved + place] = draft[place]
    finish()


def _on_a_line(size: int) -> Floats:
    memory = np.empty(size + LINE, np.float32)
    return memory[-memory.ctypes.data // memory.itemsize % LINE :][:size]


def observe(batch: Batch, features: int, actions: int) -> tuple[Floats, Mask, Ints]:
    """New arrays of the observations, the masks and the seats to move."""
    size, draft = len(batch.games), _on_a_line(features + 2 * LINE)
    draft.fill(0)
    observations = _on_a_line(size * features)
    masks, to_move = np.empty((size, actions), np.int8), np.empty(size, np.int64)
    _observe(batch, draft, observations, masks, to_move)
    return observations.reshape(size, features), masks, to_move
