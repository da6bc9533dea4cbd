"""Counts the honours: points for sets of cards that a seat has played, or a side has taken."""

from cardcore.simulation.kernel.bits import lowest
from cardcore.simulation.kernel.deal.cards import strongest_of, weakest_of
from cardcore.simulation.kernel.deal.seats import team_of
from cardcore.simulation.kernel.jit import Ints, inlined
from cardcore.simulation.kernel.layout import RulesRecord, StateRecord
from cardcore.simulation.kernel.parts import part

_POINTS, _CARDS, _IS_TAKEN, _HIGHEST_TRUMP, _LOWEST_TRUMP = range(5)
_IMPOSSIBLE = 0


@inlined
def _wanted(rules: RulesRecord, state: StateRecord, honour: Ints) -> int:
    """Return the cards that make up an honour in this deal. No card counts twice."""
    cards, trumps = honour[_CARDS], state.played & state.trumps
    for end in range(_HIGHEST_TRUMP, _LOWEST_TRUMP + 1):
        if honour[end]:
            is_highest = end == _HIGHEST_TRUMP
            card = (
                strongest_of(rules, state, trumps)
                if is_highest
                else weakest_of(rules, state, trumps)
            )
            if not trumps or cards & rules.same[card]:
                return _IMPOSSIBLE
            cards |= 1 << card
    return int(cards)


@part(lambda tables: any(tables.honours.values()))
def honours_of(rules: RulesRecord, state: StateRecord, seats: int) -> int:
    """Return the honour points so far of `seats`, which must be whole sides."""
    total = 0
    for number in range(rules.honours[state.trump]):
        honour = rules.honour[state.trump, number]
        wanted, left = _wanted(rules, state, honour), seats
        while left and wanted != _IMPOSSIBLE:
            seat = lowest(left)
            group = team_of(rules, state, seat) if honour[_IS_TAKEN] else 1 << seat
            left &= ~group
            own, missing = 0, wanted
            for other in range(rules.players):
                cards = state.taken[other] if honour[_IS_TAKEN] else state.played_by[other]
                own |= cards * (group >> other & 1)
            while missing and own & rules.same[lowest(missing)]:
                missing &= missing - 1
            total += honour[_POINTS] * (not missing)
    return total
