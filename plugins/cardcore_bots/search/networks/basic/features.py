"""Computes the policy's input features, from only its own hand and public information.

The hand is passed separately from the state, so that any hand can be tried in a seat.
"""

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
from cardcore_bots.search.networks.basic import slots
from cardcore_bots.search.networks.basic.targets import Target, nil_target, target_for
from cardcore_bots.search.networks.inputs import clear
from cardcore_bots.search.networks.network import INPUTS, SITUATION


@inlined
def target_of(rules: RulesRecord, state: StateRecord, targets: Records, seat: int) -> Target:
    if kernel.keeps_nil(state, seat):
        return nil_target(targets)
    side = rules.side[seat]
    return target_for(rules, targets, state.contract[side], state.won[side], state.tricks_left)


@inlined
def higher_out(rules: RulesRecord, out: int, card: int) -> int:
    return count(rules.above[card] & out & ~rules.wild)


@inlined
def lower_out(rules: RulesRecord, out: int, card: int) -> int:
    return count(rules.suit_cards[rules.kind[card]] & out & (1 << card) - 1)


@inlined
def _chance(higher: int, held: float) -> float:
    """Estimate the chance that a card takes a trick when `higher` better cards are outstanding."""
    return 1 / (1 + held * higher * (0.6 + 0.25 * higher))


@inlined
def still_out(state: StateRecord, hand: int, twice: int) -> int:
    return state.out & ~hand | state.out_twice & ~twice


@linked
def describe_hand(
    rules: RulesRecord, state: StateRecord, hand: int, twice: int, inputs: Floats
) -> None:
    out, trumps, left = still_out(state, hand, twice), state.trumps, state.tricks_left
    unseen = count(state.out) + count(state.out_twice) - count(hand) - count(twice)
    held = ((rules.players - 1) * left - state.place) / max(unseen, 1)
    in_trumps = in_others = 0.0
    top_trumps = top_others = low = voids = winners = 0
    cards = hand & ~rules.wild
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        higher, is_trump = higher_out(rules, out, card), trumps >> card & 1
        copies = 1 + (twice >> card & 1)
        in_trumps += copies * is_trump * _chance(higher, held * 0.4)
        in_others += copies * (1 - is_trump) * _chance(higher, held)
        top_trumps += is_trump * (higher == 0)
        top_others += (1 - is_trump) * (higher == 0)
        low += (1 - is_trump) * (lower_out(rules, out, card) < 3)
    for suit in range(4):
        voids += (hand & rules.suit_cards[suit] == 0) & (suit != state.trump)
    cards = hand & rules.wild
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        winners += (1 + (twice >> card & 1)) * (rules.kind[card] == kernel.TOP)
    called = count(hand & rules.called) + count(twice & rules.called)
    x = slots.of_hand(inputs)
    x.tricks_left, x.few_tricks_left, x.players = left / 6, 2 / left, rules.players / 2 - 2
    x.held_share, x.duties = held * 2 - 1, rules.must_trump + rules.must_beat
    x.no_trump, x.holds_no_trump = trumps == 0, hand & trumps == 0
    x.trump_tricks, x.side_tricks = in_trumps + winners, in_others
    x.trumps, x.trumps_out = count(hand & trumps) / 2, count(out & trumps) / 6
    x.top_trumps, x.top_side_cards, x.low_side_cards = top_trumps, top_others, low / 2
    x.voids, x.jokers, x.wild_out = voids / 2, called, count(out & rules.wild) / 4
    x.jesters = count(hand & rules.wild) + count(twice & rules.wild) - called - winners


@inlined
def _held(inputs: Floats) -> float:
    """Return the chance that an outstanding card is in another hand rather than in the stock."""
    return float((slots.of_hand(inputs).held_share + 1) / 2)


@linked
def describe_play(
    rules: RulesRecord, state: StateRecord, targets: Records, hand: int, twice: int, inputs: Floats
) -> None:
    describe_hand(rules, state, hand, twice, inputs)
    clear(inputs, slots.HAND_INPUTS, SITUATION)
    seat, left, players = state.actor, state.tricks_left, rules.players
    own, later = target_of(rules, state, targets, seat), players - 1 - state.place
    x, need, led = slots.of_play(inputs), own.need, rules.suit_cards[state.led]
    x.leads, x.plays_last, x.seats_to_come = state.place == 0, later == 0, later / 2
    x.needs_none, x.needs_one, x.needs_all = need == 0, need == 1, need == left
    x.need, x.stake, x.over, x.under = min(need, 5) / 2, own.stake, 4 * own.over, 4 * own.under
    x.can_follow, x.led_suit_beaten = hand & led != 0, state.place > 0 and state.beaters & led == 0
    wanted, other = min(own.stake * 2, 1) * need, seat
    for step in range(1, players):
        other = kernel.next_seat(rules, other)
        target = target_of(rules, state, targets, other)
        stake, theirs = min(target.stake * 2, 1), target.need
        wanted += stake * theirs
        wants, avoids = stake * (theirs > 0), stake * (theirs == 0)
        group = x.others[0 if step == 1 else 1 if step == players - 1 else 2]
        group.need += wants * theirs / left * 2
        group.avoiding += avoids
        x.wanting_to_come += wants * (step <= later)
        x.avoiding_to_come += avoids * (step <= later)
        if state.place and other == state.winner:
            x.winner_avoids, x.winner_wants = avoids, wants
            x.winner_needs_all = wants * (theirs == left)
            x.winner_is_partner = rules.side[other] == rules.side[seat]
        x.out_of_trumps += state.not_followed[other] & state.trumps != 0
        if kernel.keeps_nil(state, other):
            x.nils += 2 if rules.side[other] == rules.side[seat] else -2
            x.winner_avoids += 2 * (state.place > 0 and other == state.winner)
    x.excess_need = min(max(wanted - left, -3), 3) / 2
    x.excess_need_sign = min(max(wanted - left, -1), 1)
    x.need_share, x.needs_two = need / left * 2, need == 2


@inlined
def points_of(rules: RulesRecord, cards: int) -> float:
    total, cards = 0, cards & rules.point_cards
    while cards:
        total += rules.points[lowest(cards)]
        cards &= cards - 1
    return total / 6


@linked
def describe_card(
    rules: RulesRecord, state: StateRecord, targets: Records, hand: int, twice: int, move: int,
    inputs: Floats,
) -> None:  # fmt: skip
    (card, call), out, held = kernel.split(move), still_out(state, hand, twice), _held(inputs)
    kind = kernel.named_suit(call) if call >= kernel.HIGH_SUIT else rules.kind[card]
    suit, wins, bit = rules.suit_cards[kind], kernel.takes_lead(state, move), 1 << card
    high, wild = kernel.is_high(call) or kind == kernel.TOP, rules.wild >> card & 1
    mine, is_trump = hand & suit, suit & state.trumps != 0
    higher = higher_out(rules, out, card) * (not high)
    lower = 13 * high if wild else lower_out(rules, out, card)
    above, below = mine & ~(2 * bit - 1), mine & bit - 1
    x = slots.of_card(inputs)
    x.takes_lead, x.trump, x.high, x.low = wins, is_trump, high, wild - high
    x.higher_out, x.is_highest = min(higher, 12) / 4, higher == 0
    x.lower_out, x.is_lowest = lower / 4, lower == 0
    x.win_chance, x.loss_chance = _chance(higher, held), _chance(lower, held)
    x.own_higher, x.own_lower = count(above) / 2, count(below) / 2
    x.own_highest, x.own_lowest, x.singleton = above == 0, below == 0, mine == bit
    # What would be left of the suit: its best and worst card, and this card's neighbours.
    rest = mine & ~bit
    x.rest_win_chance = _chance(higher_out(rules, out, highest(rest)), held) if rest else 0
    x.rest_loss_chance = _chance(lower_out(rules, out, lowest(rest)), held) if rest else 1
    x.gap_below = (lower - lower_out(rules, out, highest(below))) / 4 if below else 0
    x.gap_above = (higher - higher_out(rules, out, lowest(above))) / 4 if above else 0
    x.cheapest_winner = wins and below & state.beaters == 0
    x.highest_loser = not wins and above & ~state.beaters == 0
    # Those still to play: may they beat it, and would they want to?
    led = suit if state.led == kernel.OPEN else rules.suit_cards[state.led]
    beaters = (kernel.beaters_of(rules, state, move) if wins else state.beaters) & out
    each = held / max(rules.players - 1 - state.place / state.tricks_left, 1)
    none_led = _chance(count(out & led), 1.6 * each)
    no_lower = _chance(count(out & led & ~beaters), 1.6 * each)
    following = 1 - _chance(count(beaters & led), 1.6 * each)
    trumping = 1 - _chance(count(beaters & ~led), 1.6 * each)
    safe = stays = 1.0
    voids = trumpers = 0.0
    other, side = state.actor, rules.side[state.actor]
    for _ in range(rules.players - 1 - state.place):
        other = kernel.next_seat(rules, other)
        void = state.not_followed[other] & led != 0
        has_trumps = state.not_followed[other] & state.trumps == 0
        can = trumping * has_trumps if void else following + none_led * trumping * has_trumps
        forced = can * rules.must_trump if void else following * no_lower
        wants = target_of(rules, state, targets, other).need > 0 and rules.side[other] != side
        safe *= 1 - min(can, 1)
        stays *= 1 - min(can if wants else forced, 1)
        voids += void
        trumpers += void * has_trumps * wants
    x.unbeatable, x.stays_winning = 2 * wins * safe, 2 * wins * stays
    x.stays_losing, x.voids_to_come, x.trumpers_to_come = (1 - wins) * stays, voids, trumpers
    x.suit_out, x.void_chance = count(out & suit) / 5, none_led
    x.trump_win_chance = is_trump * _chance(higher, held * 0.4)
    x.points = x.rest_points = x.points_out = 0
    if rules.scores_cards:
        x.points, x.rest_points = rules.points[card] / 4, points_of(rules, rest)
        x.points_out = (
            points_of(rules, out & suit & bit - 1) - points_of(rules, out & suit & -bit) / 4
        )


@inlined
def _heard(rules: RulesRecord, state: StateRecord) -> int:
    return 0 if rules.sealed else rules.players - state.bids_left


@linked
def describe_auction(
    rules: RulesRecord, state: StateRecord, hand: int, twice: int, inputs: Floats
) -> None:
    describe_hand(rules, state, hand, twice, inputs)
    clear(inputs, slots.HAND_INPUTS, SITUATION)
    seat, players, cards, heard = state.actor, rules.players, rules.hand_size, _heard(rules, state)
    out, held = still_out(state, hand, twice), _held(inputs)
    is_open = rules.first_lead == kernel.HIGHEST_BIDDER or rules.first_lead == kernel.HOLDER
    leader = -1 if is_open else kernel.first_leader(rules, state)
    x = slots.of_auction(inputs)
    x.heard, x.bids_last, x.hook = heard / 2, heard == players - 1, rules.hook
    x.leads, x.has_partner = leader == seat, rules.sides < players
    x.seats_from_leader = (seat - leader) % players / 2 if leader >= 0 else -1
    if heard:
        x.excess_bids = (state.bid_total - heard * cards / players) / cards**0.5 * 2
        x.previous_bid = state.bid[(seat - 1) % players] / cards**0.5
        x.leaders_bid = max(state.bid[leader], 0) / cards**0.5 if leader >= 0 else 0
        for other in range(players):
            x.zero_bids += (state.bid[other] == 0) / 2
            x.highest_bid = max(x.highest_bid, state.bid[other] / cards**0.5)
    trumps = hand & state.trumps
    x.lowest_trump = lower_out(rules, out, lowest(trumps)) / 5 if trumps else 0
    for place in range(min(len(x.best_trumps), count(trumps))):
        x.best_trumps[place] = 2 - higher_out(rules, out, highest(trumps)) / 7
        trumps ^= 1 << highest(trumps)
    # The side suits, longest first.
    others = hand & ~rules.wild & ~state.trumps
    for place in range(len(x.side_suits)):
        longest, suit = 0, x.side_suits[place]
        for kind in range(4):
            own = others & rules.suit_cards[kind]
            if count(own) > count(longest):
                longest = own
        if longest:
            others ^= longest
            rest, lower = longest ^ 1 << highest(longest), lower_out(rules, out, lowest(longest))
            suit.length, suit.lowest = count(longest) / 2, lower / 5
            suit.best_wins = 2 * _chance(higher_out(rules, out, highest(longest)), held)
            suit.second_wins = (
                2 * _chance(higher_out(rules, out, highest(rest)), held) if rest else 0
            )
            suit.lowest_loses = 2 * _chance(lower, held)


@linked
def describe_bid(
    rules: RulesRecord, state: StateRecord, targets: Records, bid: int, inputs: Floats
) -> None:
    clear(inputs, SITUATION, INPUTS)
    cards, heard = rules.hand_size, _heard(rules, state)
    x, hand = slots.of_bid(inputs), slots.of_hand(inputs)
    x.one_hot[min(bid, 5)] = 1
    x.tricks, x.share, x.all_tricks = bid / 2, 2 * bid / cards, bid == cards
    surplus = bid - 0.8 * hand.trump_tricks - 0.5 * hand.side_tricks - 0.5 * hand.jokers
    x.surplus, x.distance = min(max(surplus, -4), 4), min(abs(surplus), 4)
    x.over_trumps = min(max(bid - hand.trump_tricks, -4), 4) / 2
    # The tricks that this bid leaves to those who have not been heard.
    spare, unheard = cards - bid - state.bid_total * (heard > 0), rules.players - 1 - heard
    slack = min(max(spare - unheard * cards / rules.players, -4), 4)
    x.slack, x.slack_size, x.slack_sign = slack / 2, abs(slack) / 2, min(max(slack, -1), 1)
    x.overbid, x.even, x.one_spare = spare < 0, spare == 0, spare == 1
    contract = bid + state.contract[rules.side[state.actor]] * (heard > 0)
    target = target_for(rules, targets, contract, 0, cards)
    x.stake, x.over, x.under = target.stake, 4 * target.over, 4 * target.under
    x.extra_need, x.risk = min(max(target.need - bid, -2), 2), x.stake * x.distance
