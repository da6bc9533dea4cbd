"""Computes the policy's features for games where the cards themselves score, such as Hearts."""

from cardcore.simulation.kernel import primitives as kernel
from cardcore.simulation.kernel.primitives import (
    Floats,
    RulesRecord,
    StateRecord,
    count,
    highest,
    inlined,
    linked,
    lowest,
)
from cardcore_bots.search.networks.basic import slots
from cardcore_bots.search.networks.basic.features import (
    describe_hand,
    higher_out,
    lower_out,
    still_out,
)
from cardcore_bots.search.networks.inputs import clear
from cardcore_bots.search.networks.network import SITUATION


@inlined
def _describe_sweeps(rules: RulesRecord, state: StateRecord, inputs: Floats) -> None:
    """Write the features that say who can still take every penalty."""
    x, own = slots.of_points(inputs), rules.side[state.actor]
    takers = taker = 0
    for side in range(rules.sides):
        if state.penalties[side]:
            takers, taker = takers + 1, side
    if takers > 1 or not (rules.sweep_own or rules.sweep_others):
        return
    progress = takers + state.penalties[taker] / 13
    if not takers or taker == own:
        x.may_sweep, x.sweeping = 1, progress
        return
    x.other_sweeping, seat = progress, state.actor
    x.winner_sweeping = progress * (state.place > 0 and rules.side[state.winner] == taker)
    for _ in range(rules.players - 1 - state.place):
        seat = kernel.next_seat(rules, seat)
        x.sweeper_to_come += progress * (rules.side[seat] == taker)


@inlined
def _describe_suits(rules: RulesRecord, hand: int, out: int, inputs: Floats) -> None:
    """Write the features that say how well the hand can avoid tricks, or take them all."""
    x, others = slots.of_points(inputs), rules.players - 1
    for kind in range(4):
        suit = rules.suit_cards[kind]
        cards, rest = hand & suit, count(out & suit)
        if not cards:
            continue
        lower = lower_out(rules, out, lowest(cards))
        x.exits += lower < 2 and lower < rest
        # Each round draws a card from every other hand, low ones at worst.
        risk, losers, length, rounds = 0.0, 0, count(cards), 0
        while cards:
            card = lowest(cards)
            cards &= cards - 1
            below = lower_out(rules, out, card)
            risk = max(risk, (below - (others - 0.5) * rounds) / 4)
            rounds += 1
            losers += rest - below > 1.5 * (length - rounds)
        x.risk += risk / 2
        x.worst_risk = max(x.worst_risk, risk)
        if count(suit & rules.penalty_cards) > 1:
            x.costly_losers += losers
            x.best_penalty = 2 / (1 + higher_out(rules, out, highest(hand & suit)))
        else:
            x.losers += losers / 3


@linked
def describe_points(
    rules: RulesRecord, state: StateRecord, hand: int, twice: int, inputs: Floats
) -> None:
    describe_hand(rules, state, hand, twice, inputs)
    clear(inputs, slots.HAND_INPUTS, SITUATION)
    x, out, side = slots.of_points(inputs), still_out(state, hand, twice), rules.side[state.actor]
    later, led = rules.players - 1 - state.place, rules.suit_cards[state.led]
    x.leads, x.plays_last, x.seats_to_come = state.place == 0, later == 0, later / 2
    x.can_follow = hand & led != 0
    x.winner_is_partner = state.place > 0 and rules.side[state.winner] == side
    x.trick_points, x.trick_costs = state.trick_points / 5, state.trick_penalties > 0
    x.penalties = state.penalties[side] / 8
    x.penalties_held = count(hand & rules.penalty_cards) / 3
    x.penalties_out = count(out & rules.penalty_cards) / 6
    if (hand | out) & rules.costliest:
        card = lowest((hand | out) & rules.costliest)
        suit = rules.suit_cards[rules.kind[card]]
        x.holds_costliest, x.costliest_out = hand >> card & 1, out >> card & 1
        x.guards = min(count(hand & suit & (1 << card) - 1), 5) / 2
        x.above_costliest = count(hand & suit & rules.above[card])
        x.costliest_suit_out, x.costliest_suit_led = count(out & suit) / 5, suit == led
    _describe_sweeps(rules, state, inputs)
    _describe_suits(rules, hand, out, inputs)
