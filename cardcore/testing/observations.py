"""Finds facts that a seat knows but that its observation leaves out."""

import random
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import numpy as np

from cardcore.engine.state import State
from cardcore.engine.view import View
from cardcore.model.piles import TRICK, holder_of
from cardcore.rl.encoding import encoding_of

_MOST_ANSWERS = 4


def find_unobserved(state: State, other: View, rng: random.Random) -> str:
    """Return a fact that differs between two positions with the same observation, or "".

    This compares the positions that different answers lead to. Those may differ in many facts at
    once, so it also changes one fact at a time, to its value in those positions or in `other`, a
    view from any point of the game.
    """
    encoding = encoding_of(state.rules, 1)
    values = np.empty(encoding.features, np.float32)
    answered = [*_answered(state, rng)]
    others = [other, *[twin.view(state.actor) for twin in answered]]
    positions = [state, *answered, *_altered(state, others, encoding.is_open)]
    positions += _with_other_tops(state) if encoding.is_open else ()
    waiting = (state.actor + rng.randrange(1, other.players)) % other.players
    # The standard pieces do not tell a waiting seat which phase has begun, as its notes may.
    for seat in (state.actor, waiting) if encoding.is_open else (state.actor,):
        seen: dict[bytes, View] = {}
        for position in positions:
            encoding.write_pieces(view := position.view(seat), values)
            if (alike := seen.setdefault(values.tobytes(), view)) is not view:
                ours, theirs = _facts(view), _facts(alike)
                names = [name for name in ours | theirs if ours.get(name) != theirs.get(name)]
                if names:
                    return names[0]
    return ""


def _facts(view: View) -> dict[str, Any]:
    return {
        **{f"the pile '{name}'": cards for name, cards in view.piles.items()},
        **{f"the note '{key}'": value for key, value in view.notes.items()},
        **{f"the detail '{key}'": value for key, value in view.details.items()},
        "trump": view.trump,
        "the bids": view.bids,
        "the sides": {frozenset(side) for side in view.sides},
        "the called cards": {*view.called},
        "who sits out": {*view.sitting_out},
    }


def _answered(state: State, rng: random.Random) -> Iterator[State]:
    for move in rng.sample(state.legal, min(len(state.legal), _MOST_ANSWERS)):
        twin = state.copy()
        twin.apply(move)
        if twin.legal:
            yield twin


def _altered(state: State, others: Iterable[View], everything: bool) -> Iterator[State]:
    """Yield copies of the state, each with one fact changed to its value in another view.

    In a game with only standard pieces, most facts follow from others and cannot change alone, so
    they are changed only if `everything` is true.
    """
    view, fields = (
        state.view(state.actor),
        ("trump", "bids", *("sides", "sitting_out") * everything),
    )

    def terms(source: View) -> Iterator[tuple[Any, str, Any]]:
        yield from ((setattr, field, getattr(source, field)) for field in fields)
        if everything:
            yield from ((State.note, *item) for item in source.notes.items())
            yield from ((State.keep, *item) for item in source.details.items())

    tried = [*terms(view)]
    for term in chain([(setattr, "trump", None)], *map(terms, others)):
        if term not in tried:
            tried.append(term)
            change, name, value = term
            change(twin := state.copy(), name, value)
            yield twin


def _with_other_tops(state: State) -> Iterator[State]:
    """Yield copies in which the top card of one pile is revealed, or moved to the bottom if
    known.
    """
    for pile, cards in state.view(state.actor).piles.items():
        if cards and pile != TRICK and holder_of(pile) is None:
            twin = state.copy()
            if cards[0] is None:
                twin.show(pile, state.pile(pile)[:1])
            else:
                twin.move(pile, pile, 1, bottom=True)
            yield twin
