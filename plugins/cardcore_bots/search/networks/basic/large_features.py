"""Computes the large networks' extra features: the whole hand, and each seat's play."""

from cardcore.simulation.kernel import primitives as kernel
from cardcore.simulation.kernel.primitives import (
    Floats,
    Records,
    RulesRecord,
    StateRecord,
    count,
    highest,
    inlined,
    linked,
    lowest,
)
from cardcore_bots.search.networks import network
from cardcore_bots.search.networks.basic import slots
from cardcore_bots.search.networks.basic.features import (
    higher_out,
    lower_out,
    points_of,
    still_out,
    target_of,
)
from cardcore_bots.search.networks.inputs import clear


@inlined
def _group(rules: RulesRecord, step: int) -> tuple[int, float]:
    """Return the group of the seat `step` ahead (self, next, previous or rest), and its share of
    it.
    """
    if step <= 1 or step == rules.players - 1:
        return min(step, 2), 1.0
    return 3, 1 / (rules.players - 3)


@inlined
def _nearness(cards_between: int) -> float:
    return 2 / (1 + 0.35 * cards_between)


@inlined
def _top_cards(rules: RulesRecord) -> int:
    """Return the three highest cards of each suit."""
    cards = 0
    for kind in range(4):
        cards |= rules.suit_cards[kind] & ~(rules.suit_cards[kind] >> 3)
    return cards


@linked
def _describe_suits(
    rules: RulesRecord, state: StateRecord, hand: int, out: int, inputs: Floats
) -> None:
    described, suits = 0, slots.of_table(inputs).suits
    for place in range(len(suits)):
        kind, most = 0, -1
        for other in range(4):
            own = hand & rules.suit_cards[other]
            strength = 64 - higher_out(rules, out, highest(own)) if own else 0
            order = 1 << 20 if other == state.trump else 128 * count(own) + strength
            if order > most and not described >> other & 1:
                kind, most = other, order
        described |= 1 << kind
        x, suit = suits[place], rules.suit_cards[kind]
        cards = hand & suit
        x.length, x.out, x.is_led = count(cards) / 2, count(out & suit) / 6, kind == state.led
        for seat in range(rules.players):
            x.voids += seat != state.actor and state.not_followed[seat] & suit != 0
        if not cards:
            continue
        x.points = points_of(rules, cards) if rules.scores_cards else 0
        x.best = _nearness(higher_out(rules, out, highest(cards)))
        x.lowest = _nearness(lower_out(rules, out, lowest(cards)))
        if count(cards) > 1:
            lower = cards ^ 1 << highest(cards)
            x.next_lowest = _nearness(lower_out(rules, out, lowest(cards & cards - 1)))
            x.second = _nearness(higher_out(rules, out, highest(lower)))
            if count(cards) > 2:
                x.third = _nearness(higher_out(rules, out, highest(lower ^ 1 << highest(lower))))


@linked
def describe_table(
    rules: RulesRecord, state: StateRecord, targets: Records, hand: int, twice: int, inputs: Floats
) -> None:
    clear(inputs, network.SITUATION, len(inputs))
    out, table = still_out(state, hand, twice), slots.of_table(inputs)
    _describe_suits(rules, state, hand, out, inputs)
    is_open = not (rules.sealed and state.bids_left)
    tops = _top_cards(rules)
    for step in range(rules.players):
        seat = (state.actor + step) % rules.players
        group, share = _group(rules, step)
        x, side, played = table.seats[group], rules.side[seat], state.played_by[seat]
        has_bid = is_open and state.bid[seat] >= 0
        x.bid += share * (min(state.bid[seat], 6) / 2 if has_bid else -1)
        if not state.bids_left:
            target = target_of(rules, state, targets, seat)
            x.need += share * min(target.need, 4) / 2
            x.stake += share * min(target.stake, 2)
            x.over_bid += share * (has_bid and kernel.bags(state, side) > 0)
        x.no_trumps += share * (state.not_followed[seat] & state.trumps != 0)
        for kind in range(4):
            x.voids += share * (state.not_followed[seat] & rules.suit_cards[kind] != 0)
        x.trumps_played += share * count(played & state.trumps)
        x.tops_played += share * count(played & tops) / 2
        x.taken += share * (
            state.penalties[side] / 8 if rules.scores_cards else state.won[side] / 2
        )
    table.hand_size = rules.hand_size / 6
    table.tricks_played = (rules.hand_size - state.tricks_left) / 4
    if rules.score_rows > 1 and not state.bids_left:
        table.excess_bids = min(max(state.bid_total - rules.hand_size, -4), 4) / 2
    if state.place:
        table.beaters_out = _nearness(count(state.beaters & out))


@linked
def describe_detail(
    rules: RulesRecord, state: StateRecord, hand: int, move: int, inputs: Floats
) -> None:
    """Write the extra features of a card.

    A bid's only extra feature is the small network's rating.
    """
    x, card = slots.of_detail(inputs), kernel.split(move)[0]
    suit, seat = rules.suit_cards[rules.kind[card]], state.actor
    x.length, x.rank = count(hand & suit) / 2, count(suit & rules.above[card]) / 6
    for step in range(1, rules.players):
        seat = kernel.next_seat(rules, seat)
        group, share = _group(rules, step)
        other, played = x.others[group - 1], state.played_by[seat] & suit
        other.void += share * (state.not_followed[seat] & suit != 0)
        other.played += share * count(played) / 2
        other.played_higher += share * (played & rules.above[card] != 0)
        other.only_lower += share * (played != 0 and played & rules.above[card] == 0)
