"""Plays rollouts of a view's moves in a given number of sampled deals."""

import random

from cardcore.simulation.kernel import EncodedView
from cardcore.simulation.kernel.primitives import Ints, new_rng
from cardcore_bots.search.lookahead.habits import habits_in, has_odds
from cardcore_bots.search.lookahead.monte_carlo import Outcomes, Task, simulate
from cardcore_bots.search.networks.general.ratings import GeneralGuide
from cardcore_bots.search.networks.guides import Guide
from cardcore_bots.search.networks.workspace import Workspace

# These were tuned on the points lost against a search with ten times the samples.
_SWAPS, _LEAST_SWAPS = 0.7, 4


def sample_outcomes(
    encoded: EncodedView, guide: Guide, moves: Ints, samples: int, rng: random.Random
) -> Outcomes:
    view, hidden, history = encoded.view, encoded.hidden, encoded.history
    cards, habits = int(hidden.known.tricks_left) * view.players, habits_in(encoded, guide)
    heard = int((habits.telling >> history.states["question"][:-1] & 1).sum()) / view.players
    # Share the time between finding good samples and playing them out.
    swaps = int(round(_SWAPS * cards * len(moves) / (heard + 0.5), 6))
    swaps = min(max(swaps, _LEAST_SWAPS), 2 * cards) if heard or has_odds(habits) else 0
    outcomes = Outcomes.empty(samples, len(moves), len(view.rules.sides))
    task = Task(view.seat, hidden, history, habits, moves, swaps, isinstance(guide, GeneralGuide))
    simulate(guide.player, task, new_rng(rng.getrandbits(64)), Workspace.new(), outcomes)
    return outcomes
