"""Solves the end of a deal exactly, when a seat can tell where every card lies."""

import math
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Any

import numpy as np

from cardcore.model.limits import MAX_PLAYERS
from cardcore.simulation.kernel import EncodedView
from cardcore.simulation.kernel import primitives as kernel
from cardcore.simulation.kernel.primitives import (
    MOST_MOVES,
    STOCK,
    Floats,
    Ints,
    Record,
    Records,
    RulesRecord,
    StateRecord,
    compiled,
    inlined,
    linked,
)

# Endings with more cards than this are not attempted.
_MOST_CARDS = 20


class Ply(Record):
    """Holds one position on the path from the root, and the best result found in it so far."""

    state: StateRecord
    moves: Annotated[Ints, MOST_MOVES]
    found: int
    tried: int
    margins: Annotated[Floats, MAX_PLAYERS]
    """Each seat's margin after the best move so far."""
    alpha: float
    """The margin that the solving seat is sure of elsewhere."""
    beta: float
    """The margin that its opponents can hold it to."""


@inlined
def _open(rules: RulesRecord, ply: Ply) -> None:
    state, ply.tried, ply.found = ply.state, 0, 0
    if state.tricks_left:
        ply.found = kernel.legal_moves(rules, state, state.hand[state.actor], ply.moves)
    for seat in range(0 if ply.found else rules.players):
        ply.margins[seat] = kernel.margin(rules, state, seat)


@linked
def _solve(rules: RulesRecord, path: Records, seat: int, team: int, budget: int) -> int:
    """Set `path[0]` to the margins under best play by all seats, and return the remaining budget.

    Each seat maximizes its own margin. If there are only two sides, `team` is the side of `seat`,
    which enables alpha–beta pruning. Otherwise it is 0.
    """
    depth, path[0].alpha, path[0].beta = 0, -math.inf, math.inf
    _open(rules, path[0])
    while budget > 0:
        ply = path[depth]
        if ply.tried < ply.found and ply.alpha < ply.beta:
            child = path[depth + 1]
            kernel.copy(ply.state, child.state)
            kernel.apply(rules, child.state, ply.moves[ply.tried])
            child.alpha, child.beta = ply.alpha, ply.beta
            _open(rules, child)
            ply.tried, depth, budget = ply.tried + 1, depth + 1, budget - 1
            continue
        if not depth:
            break
        depth -= 1
        parent, actor = path[depth], path[depth].state.actor
        judge, sign = (seat, 2 * (team >> actor & 1) - 1) if team else (actor, 1)
        if parent.tried == 1 or sign * ply.margins[judge] > sign * parent.margins[judge]:
            for other in range(rules.players):
                parent.margins[other] = ply.margins[other]
        if team and sign > 0:
            parent.alpha = max(parent.alpha, parent.margins[seat])
        elif team:
            parent.beta = min(parent.beta, parent.margins[seat])
    return budget


@compiled
def _solve_each(
    rules: RulesRecord, state: StateRecord, moves: Ints, path: Records, budget: int, values: Floats
) -> bool:
    """Fill in the margin after each move, and return whether the budget of positions was enough."""
    seat, team = state.actor, kernel.team_of(rules, state, state.actor)
    rest = kernel.everybody(rules) ^ team
    team *= kernel.team_of(rules, state, kernel.lowest(rest)) == rest
    for place in range(len(moves)):
        kernel.copy(state, path[0].state)
        kernel.apply(rules, path[0].state, moves[place])
        budget = _solve(rules, path, seat, team, budget)
        values[place] = path[0].margins[seat]
    return budget > 0


def _is_certain(encoded: EncodedView) -> bool:
    """Return whether the hidden cards have only one possible placement, draws and kitty
    included.
    """
    _, cards, owners, allowed = encoded.hidden
    held: dict[int, set[int]] = {}
    for owner, card in zip(owners.tolist(), cards.tolist(), strict=True):
        held.setdefault(owner, set()).add(card)
    tables, stock = encoded.rules.tables, len(held.get(STOCK, ()))
    if tables.first_to_draw is not None and stock > 1:
        return False
    if tables.kitty_for != "nobody" and stock > tables.kitty_size:
        return False
    # Another placement exists exactly if some owners can each take a card from the next, in a
    # cycle.
    takers = {
        owner: [o for o in held if o != owner and any(allowed[o] >> card & 1 for card in own)]
        for owner, own in held.items()
    }
    try:
        TopologicalSorter(takers).prepare()
    except CycleError:
        return False
    return True


def solve(encoded: EncodedView, budget: int) -> dict[Any, float]:
    """Return the margin after each legal move, under best play by all seats.

    The dict is empty unless every card is known and the ending has at most `budget` positions.
    """
    known, rules = encoded.known, encoded.rules.record
    cards = int(known.tricks_left * known.playing - known.place)
    if known.question != kernel.PLAY or cards > _MOST_CARDS or not _is_certain(encoded):
        return {}
    (answers, moves), state = encoded.options(), StateRecord.new()
    kernel.deal(rules, encoded.hidden, state)
    values = np.zeros(len(moves), np.float32)
    if not _solve_each(rules, state, moves, Ply.zeros(cards + 1), budget, values):
        return {}
    # Sort so that a card's best call comes last, and wins in the dict.
    return {answers[place]: float(values[place]) for place in values.argsort(kind="stable")}
