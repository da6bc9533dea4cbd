"""Writes the observations and masks of a whole batch."""

import numpy as np

from cardcore.simulation.kernel.batch.asking import write_mask
from cardcore.simulation.kernel.batch.pieces import write_own, write_rest, write_seat
from cardcore.simulation.kernel.batch.records import NOWHERE, Batch
from cardcore.simulation.kernel.batch.streaming import LINE, fetch, finish, move_line
from cardcore.simulation.kernel.deal.seats import next_seat
from cardcore.simulation.kernel.jit import Bytes, Floats, Ints, compiled, inlined
from cardcore.simulation.kernel.layout import StateRecord

_READ = StateRecord.layout.fields["points"][1]  # type: ignore[index]
"""The number of leading bytes of a state that an observation usually reads."""


@inlined
def _move_out(draft: Floats, start: int, end: int, observations: Floats, moved: int) -> int:
    """Flush the draft's complete cache lines in this range, and return the index after them."""
    while start + LINE <= end:
        move_line(draft, start, observations, moved + start)
        start += LINE
    return start


@compiled
def _observe(
    batch: Batch, draft: Floats, observations: Floats, masks: Bytes, to_move: Ints
) -> None:
    """Build each row in `draft`, following the unflushed remainder of the previous row.

    The cache lines are flushed a few at a time, so that the memory writes overlap with the
    computation.
    """
    features, moved, left = len(observations) // len(to_move), 0, 0
    has_rest = batch.places.stock != NOWHERE or batch.seat_places[0].present != NOWHERE
    for row in range(len(to_move)):
        fetch(batch.states[min(row + 1, len(to_move) - 1)], _READ)
        rules, state = batch.rules[batch.games[row].kind], batch.states[row]
        values, mask, owner, done = draft[left:], masks[row], state.actor, 0
        # The planes are needed to tell who is known to be a secret partner.
        keeps_planes = rules.contracts > 0 and state.called_card >= 0
        write_own(batch, row, values)
        for step in range(rules.players):
            write_seat(batch, row, values, step, owner)
            end = 0 if keeps_planes else left + batch.seat_places[step].trick
            done = _move_out(draft, done, end, observations, moved)
            owner = next_seat(rules, owner)
        if has_rest:
            write_rest(batch, row, values)
        for place in range(len(mask)):
            mask[place] = 0
        done = _move_out(draft, done, left + batch.places.deal, observations, moved)
        write_mask(batch, row, mask)
        done = _move_out(draft, done, left + features, observations, moved)
        to_move[row], moved, left = state.actor, moved + done, left + features - done
        for place in range(LINE):
            draft[place], draft[done + place] = draft[done + place], 0
    for place in range(left):
        observations[moved + place] = draft[place]
    finish()


def _on_a_line(size: int) -> Floats:
    memory = np.empty(size + LINE, np.float32)
    return memory[-memory.ctypes.data // memory.itemsize % LINE :][:size]


def observe(batch: Batch, features: int, actions: int) -> tuple[Floats, Bytes, Ints]:
    """Return new arrays of the observations, the masks and the seats to move."""
    size, draft = len(batch.games), _on_a_line(features + 2 * LINE)
    draft.fill(0)
    observations = _on_a_line(size * features)
    masks, to_move = np.empty((size, actions), np.int8), np.empty(size, np.int64)
    _observe(batch, draft, observations, masks, to_move)
    return observations.reshape(size, features), masks, to_move
