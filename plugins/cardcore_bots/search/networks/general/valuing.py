"""Values each legal move with the networks of a game."""

from cardcore.simulation.kernel import KernelRules
from cardcore.simulation.kernel import primitives as kernel
from cardcore.simulation.kernel.primitives import (
    Floats,
    Records,
    RulesRecord,
    StateRecord,
    inlined,
    linked,
)
from cardcore_bots.search.networks.general import choice_features, play_features
from cardcore_bots.search.networks.general.insight import gain_insight
from cardcore_bots.search.networks.general.records import (
    DECLARING,
    PLAYING,
    Insight,
    Valuer,
    read_situation,
    score_move,
)
from cardcore_bots.search.networks.workspace import Workspace


def valuer_of(rules: KernelRules, networks: Records) -> Valuer:
    record = rules.record
    points = abs(record.points_under[:, record.deck[: record.deck_size]])
    most, total, level = points.max(), points.sum(1).max(), record.level.max()
    return Valuer(record, networks, *(1 / float(n) if n else 0.0 for n in (most, total, level)))


@inlined
def network_for(state: StateRecord) -> int:
    return PLAYING if state.question == kernel.PLAY else DECLARING


@inlined
def describe_move(
    valuer: Valuer, state: StateRecord, insight: Insight, move: int, inputs: Floats
) -> None:
    if state.question == kernel.PLAY:
        play_features.describe_card(valuer, state, insight, move, inputs)
    else:
        choice_features.describe_choice(valuer, state, insight, move, inputs)


@inlined
def _play_alike(rules: RulesRecord, state: StateRecord, live: int, one: int, other: int) -> bool:
    """Return whether two cards have the same suit and points, with no relevant card between
    them.
    """
    if state.question != kernel.PLAY or max(one, other) >= kernel.CALL:
        return False
    trump, kind = state.trump, rules.kind_under[state.trump, one]
    apart = rules.beaters[trump, one, 0] ^ rules.beaters[trump, other, 0]
    return bool(
        kind == rules.kind_under[trump, other]
        and rules.points_under[trump, one] == rules.points_under[trump, other]
        and not (apart if kind >= kernel.TOP else (apart | 1 << one | 1 << other) & live)
    )


@linked
def value_moves(valuer: Valuer, state: StateRecord, hand: int, twice: int, work: Workspace) -> int:
    """Fill in the legal moves, their values and their stand-ins, and return their count."""
    rules, insight, activations = valuer.rules, work.insight, work.general
    moves, stand_ins, values = work.moves, work.stand_ins, work.values
    found, distinct = kernel.legal_moves(rules, state, hand, moves), 1
    stand_ins[0] = values[0] = 0
    if found == 1:
        return found
    gain_insight(rules, state, hand, twice, insight)
    for place in range(1, found):
        is_alike = _play_alike(rules, state, insight.live, moves[place - 1], moves[place])
        stand_ins[place], values[place] = stand_ins[place - 1] if is_alike else place, 0
        distinct += not is_alike
    if distinct == 1:
        return found
    if state.question == kernel.PLAY:
        play_features.describe_play(valuer, state, insight, activations.inputs)
    else:
        choice_features.describe_table(valuer, state, insight, activations.inputs)
    network = valuer.networks[network_for(state)]
    read_situation(network, activations)
    for place in range(found):
        if stand_ins[place] == place:
            describe_move(valuer, state, insight, moves[place], activations.inputs)
            values[place] = score_move(network, activations)
        else:
            values[place] = values[stand_ins[place]]
    return found
