"""Computes what the seat to move knows. Features access hidden cards only through this module."""

from cardcore.simulation.kernel import primitives as kernel
from cardcore.simulation.kernel.primitives import (
    RulesRecord,
    StateRecord,
    count,
    inlined,
    linked,
    lowest,
)
from cardcore_bots.search.networks.general.records import Insight


@inlined
def points_in(rules: RulesRecord, trump: int, cards: int) -> int:
    total, cards = 0, cards * rules.has_points
    while cards:
        total += rules.points_under[trump, lowest(cards)]
        cards &= cards - 1
    return total


@inlined
def higher_than(rules: RulesRecord, trump: int, card: int) -> int:
    """Return the cards of the same suit that beat a card."""
    suit = rules.suit_under[trump, rules.kind_under[trump, card]]
    return int(rules.beaters[trump, card, 0] & suit & ~(1 << card))


@inlined
def ranks_in(rules: RulesRecord, trump: int, cards: int, among: int) -> int:
    """Return a bit for each of some cards of one suit, at its count of higher cards in `among`."""
    ranks = 0
    while cards:
        ranks |= 1 << count(higher_than(rules, trump, lowest(cards)) & among)
        cards &= cards - 1
    return ranks


@inlined
def longest_suit(rules: RulesRecord, trump: int, hand: int, suits: int) -> int:
    """Return the hand's longest suit among `suits`. Ties go to the suit with the best card."""
    best, most = 0, -1
    while suits:
        suit = lowest(suits)
        suits &= suits - 1
        own = hand & rules.suit_under[trump, suit]
        merit = 128 * count(own)
        if own:
            merit += 64 - count(higher_than(rules, trump, kernel.highest(own)))
        if merit > most:
            best, most = suit, merit
    return best


@inlined
def tops_among(rules: RulesRecord, trump: int, cards: int) -> int:
    """Return the cards with no suit that beat the suits under every call."""
    found, cards = 0, cards & rules.wild_under[trump] & ~rules.called
    while cards:
        found |= (rules.kind_under[trump, lowest(cards)] == kernel.TOP) << lowest(cards)
        cards &= cards - 1
    return found


@inlined
def copies(cards: int, once: int, twice: int, more: int) -> int:
    """Return how many copies of these cards a multiset contains."""
    total, twice = count(cards & once) + count(cards & twice), cards & twice * (more != 0)
    while twice:
        total += kernel.copies_beyond_two(twice, more, lowest(twice))
        twice &= twice - 1
    return total


@linked
def gain_insight(
    rules: RulesRecord, state: StateRecord, hand: int, twice: int, insight: Insight
) -> None:
    seat = state.actor
    # A state that was made from a view has only the cards that the seat sees, and no order.
    if state.visible == 0 or (state.visible > 0 and state.cards[seat * rules.first_cards] >= 0):
        hand &= kernel.cards_at(state, seat * rules.first_cards, state.visible)
    twice *= state.visible < 0
    insight.hand, insight.twice, insight.held = hand, twice, count(hand) + count(twice)
    own = hand | kernel.discarded_by(state, seat)
    insight.unseen = state.out & ~own | state.out_twice & (~twice if not state.out_more else -1)
    live = insight.unseen
    if rules.first_to_draw >= 0:
        live |= kernel.cards_at(state, state.turned_at, state.turned_end - state.turned_at)
    insight.team = kernel.known_team(rules, state, seat, hand)
    to_come, other, others = 0, seat, insight.others
    others[0] = others[1] = others[2] = -1
    for step in range(1, rules.players - count(state.sitting_out)):
        other = kernel.next_playing(rules, state, other)
        others[2 if step > 2 else step - 1] = other
        if state.move_of[other] == kernel.NO_CARD:
            to_come |= 1 << other
        else:
            live |= 1 << kernel.split(state.move_of[other])[0]
    if others[2] < 0:
        others[1], others[2] = -1, others[1]
    insight.live, insight.to_come = live, to_come
