"""Asks the general networks about a view."""

from cardcore.simulation.kernel import EncodedView, KernelRules
from cardcore.simulation.kernel.primitives import OVER, Ints, Records, StateRecord, compiled
from cardcore_bots.search.networks.general.records import Valuer
from cardcore_bots.search.networks.general.valuing import value_moves, valuer_of
from cardcore_bots.search.networks.weights import GameWeights
from cardcore_bots.search.networks.workspace import Workspace, best_place

# This is enough to rank a card behind the card that dominates it, and too small to display.
_SLIGHT = 1e-6


@compiled
def _value(valuer: Valuer, state: StateRecord, work: Workspace) -> int:
    return value_moves(valuer, state, state.hand[state.actor], state.twice[state.actor], work)


@compiled
def _choose_in_each(
    valuer: Valuer, states: Records, rows: Ints, work: Workspace, moves: Ints
) -> None:
    for row in rows:
        moves[row] = work.moves[best_place(work, _value(valuer, states[row], work))]


class GeneralGuide:
    """Rates moves by the general networks of a game. See `Guide`."""

    def __init__(self, rules: KernelRules, weights: GameWeights) -> None:
        self.player = valuer_of(rules, weights.networks)
        self.scale, self.answers_all = weights.repertoire.scale, True
        self.questions = range(OVER)

    def knows(self, encoded: EncodedView) -> bool:
        return True

    def lags(self, encoded: EncodedView) -> tuple[dict[int, float], set[int]]:
        found = _value(self.player, encoded.known, work := Workspace.new())
        moves, values, stand_ins = (
            own[:found].tolist() for own in (work.moves, work.values, work.stand_ins)
        )
        best = max(values)
        lags = {
            move: (values[place] - best - _SLIGHT * (place - stand_ins[place])) * self.scale
            for place, move in enumerate(moves)
        }
        return lags, {moves[place] for place in stand_ins}

    def best(self, encoded: EncodedView) -> int | None:
        found = _value(self.player, encoded.known, work := Workspace.new())
        return int(work.moves[work.values[:found].argmax()])

    def choose_in_each(self, states: Records, rows: Ints, moves: Ints) -> None:
        _choose_in_each(self.player, states, rows, Workspace.new(), moves)
