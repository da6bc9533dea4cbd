"""Scores a deal that is over."""

from cardcore.simulation.kernel.bits import count
from cardcore.simulation.kernel.deal.formulas import is_made, run
from cardcore.simulation.kernel.deal.seats import team_of
from cardcore.simulation.kernel.deal.table_scores import bags, card_score, table_score
from cardcore.simulation.kernel.deal.variables import LARGEST
from cardcore.simulation.kernel.jit import compiled, inlined
from cardcore.simulation.kernel.layout import RulesRecord, StateRecord


@inlined
def _score(rules: RulesRecord, state: StateRecord, seat: int, made: int) -> int:
    if rules.formula.size:
        return run(rules, state, rules.formula, seat, made)
    if rules.scores_cards:
        return card_score(rules, state, rules.side[seat])
    return table_score(rules, state, rules.side[seat])


@compiled
def score(rules: RulesRecord, state: StateRecord, seat: int) -> int:
    return _score(rules, state, seat, is_made(rules, state))


@inlined
def worth(rules: RulesRecord, state: StateRecord, seat: int) -> float:
    """Return a seat's score, including the expected cost of its side's bags."""
    return float(score(rules, state, seat) + rules.per_bag * bags(state, rules.side[seat]))


@compiled
def margin(rules: RulesRecord, state: StateRecord, seat: int) -> float:
    """Return a seat's lead over the mean of its opponents, including bags."""
    team, made, lead = team_of(rules, state, seat), is_made(rules, state), 0.0
    for other in range(rules.players):
        if other == seat or not team >> other & 1:
            points = _score(rules, state, other, made) + rules.per_bag * bags(
                state, rules.side[other]
            )
            lead += points if other == seat else -points / (rules.players - count(team))
    return float(rules.sign * lead)


@compiled
def carried_after(rules: RulesRecord, state: StateRecord) -> int:
    """Return the next deal's `carried`. A deal in which nobody played passes its own value on."""
    if not rules.carry.size:
        return 0
    if not state.playing:
        return state.carried
    most, made = 0, is_made(rules, state)
    for seat in range(rules.players):
        most = max(most, run(rules, state, rules.carry, seat, made))
    return min(most, LARGEST)
