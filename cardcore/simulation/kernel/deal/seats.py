"""Determines whose turn it is, and which seats are partners."""

from cardcore.simulation.kernel.jit import inlined
from cardcore.simulation.kernel.layout import RulesRecord, StateRecord


@inlined
def everybody(rules: RulesRecord) -> int:
    return (1 << rules.players) - 1


@inlined
def next_seat(rules: RulesRecord, seat: int) -> int:
    return 0 if seat + 1 == rules.players else seat + 1


@inlined
def first_playing(rules: RulesRecord, state: StateRecord, seat: int) -> int:
    """Return the first seat from this one on that does not sit out. There must be one."""
    while state.sitting_out >> seat & 1:
        seat = next_seat(rules, seat)
    return seat


@inlined
def next_playing(rules: RulesRecord, state: StateRecord, seat: int) -> int:
    return first_playing(rules, state, next_seat(rules, seat))


@inlined
def ask(state: StateRecord, seat: int, question: int) -> bool:
    """Ask a seat a question. Return True, which a step returns to show that it is not finished."""
    state.actor, state.question = seat, question
    return True


@inlined
def declarer_or_eldest(rules: RulesRecord, state: StateRecord) -> int:
    return state.declarer if state.declarer >= 0 else next_seat(rules, state.dealer)


@inlined
def set_against_the_rest(rules: RulesRecord, state: StateRecord, one: int) -> None:
    for seat in range(rules.players):
        state.team[seat] = 1 << one if seat == one else everybody(rules) ^ 1 << one


@inlined
def team_of(rules: RulesRecord, state: StateRecord, seat: int) -> int:
    """Return the seats of a seat's side. If a partner is secret, this looks at every hand."""
    if state.called_card < 0:
        return int(state.team[seat])
    team = 1 << state.declarer
    for other in range(rules.players):
        cards = state.hand[other] | state.played_by[other]
        team |= (cards & rules.same[state.called_card] != 0) << other
    if team == everybody(rules):
        # With no opponent left, each plays alone.
        return 1 << seat
    return team if team >> seat & 1 else everybody(rules) ^ team


@inlined
def known_team(rules: RulesRecord, state: StateRecord, seat: int, hand: int) -> int:
    """Return the seats that a seat with this hand knows to be on its side, including itself."""
    if state.called_card < 0:
        return int(state.team[seat])
    team = 1 << state.declarer
    for other in range(rules.players):
        cards = state.played_by[other] | hand * (other == seat)
        team |= (cards & rules.same[state.called_card] != 0) << other
    if team >> seat & 1:
        return 1 << seat if team == everybody(rules) else team
    return everybody(rules) ^ team if state.played >> state.called_card & 1 else 1 << seat
