"""Computes features for questions before trick play, from the hand and trump after each answer."""

from cardcore.simulation.kernel import primitives as kernel
from cardcore.simulation.kernel.primitives import (
    DECLINE,
    FIRST_CONTRACT,
    NO_SUIT,
    Floats,
    RulesRecord,
    StateRecord,
    count,
    inlined,
    linked,
    lowest,
)
from cardcore_bots.search.networks.general.insight import (
    copies,
    higher_than,
    longest_suit,
    points_in,
    ranks_in,
    tops_among,
)
from cardcore_bots.search.networks.general.records import (
    MOVE,
    OTHERS,
    SITUATION,
    Insight,
    Valuer,
    of_choice,
    of_table,
)
from cardcore_bots.search.networks.inputs import clear


@inlined
def _taker(rules: RulesRecord, state: StateRecord) -> int:
    """The seat that gets the turned card if the actor makes trump now, or a negative number."""
    is_making = state.question == kernel.ORDER or (
        state.question == kernel.NAME and rules.turned_to_maker
    )
    if not is_making or state.turned_at == state.turned_end:
        return -1
    return state.actor if rules.turned_to_maker else state.dealer


@linked
def describe_table(valuer: Valuer, state: StateRecord, insight: Insight, inputs: Floats) -> None:
    rules, x, seat, team = valuer.rules, of_table(inputs), state.actor, insight.team
    clear(inputs, 0, SITUATION)
    turn = (seat - state.dealer - 1) % rules.players
    x.question[min(state.question, len(x.question) - 1)] = 1
    x.position[3 if seat == state.dealer else min(turn, 2)] = 1
    x.hand_size[min(rules.hand_size, len(x.hand_size)) - 1] = 1
    x.players, x.cards, x.leads = (rules.players - 4) / 2, rules.hand_size / 8, turn == 0
    x.dealt_share = 2 * rules.hand_size * rules.players / rules.deck_size
    x.partner_deals, x.turns = (team ^ 1 << seat) >> state.dealer & 1, state.turns[seat] / 2
    x.heard, x.stake = count(state.passed) / 2, state.stake / 2
    x.bid_total, x.discards_due = (
        state.bid_total / rules.hand_size,
        state.discards_due - state.discards_made,
    )
    if state.offer >= 0:
        x.has_offer, x.offer = 1, 4 * (rules.level[state.offer] - rules.level[0]) * valuer.per_level
    if state.declarer >= 0:
        x.declarer, x.declaring_side = seat == state.declarer, team >> state.declarer & 1
    if state.turned >= 0:
        trump = state.proposed if state.proposed < NO_SUIT else state.trump
        x.turned_rank[min(count(higher_than(rules, trump, state.turned)), 6)] = 1
        x.turned_points = rules.points_under[trump, state.turned] * valuer.per_point
        taker = _taker(rules, state)
        if taker >= 0:
            x.takes_turned, x.partner_takes = taker == seat, (team ^ 1 << seat) >> taker & 1
            x.opponent_takes = ~team >> taker & 1
    for place in range(OTHERS):
        other, y = insight.others[place], x.others[place]
        if other < 0:
            continue
        y.partner, y.declarer = team >> other & 1, other == state.declarer
        y.passed, y.turns, y.bid = (
            state.passed >> other & 1,
            state.turns[other] / 2,
            (state.bid[other] + 1) / 3,
        )
        if state.offered[other] >= 0:
            y.offered = 1
            y.level = 4 * (rules.level[state.offered[other]] - rules.level[0]) * valuer.per_level


@inlined
def _power(rules: RulesRecord, trump: int, hand: int) -> float:
    """Estimate how good a trump is for a hand."""
    trumps = hand & rules.suit_under[trump, trump]
    ranks = ranks_in(rules, trump, trumps, -1)
    return count(trumps) + 0.5 * (ranks & 1) + 0.35 * (ranks >> 1 & 1) + 0.2 * (ranks >> 2 & 1)


@inlined
def _best_trump(rules: RulesRecord, hand: int, trumps: int) -> int:
    best, most = NO_SUIT, -1.0
    while trumps:
        power = _power(rules, lowest(trumps), hand)
        if power > most:
            best, most = lowest(trumps), power
        trumps &= trumps - 1
    return best


@inlined
def _trump_after(rules: RulesRecord, state: StateRecord, hand: int, move: int) -> int:
    """Return the trump that an answer leads to or, if that is open, the best trump for this
    hand.
    """
    question = state.question
    if question == kernel.TRUMP:
        return move
    if question == kernel.ORDER:
        return state.proposed
    if question == kernel.NAME:
        others = rules.suits & ~(1 << state.proposed)
        return _best_trump(rules, hand, others) if move == DECLINE else move - kernel.FIRST_SUIT
    if (
        question == kernel.AUCTION
        and move >= FIRST_CONTRACT
        and rules.names[move - FIRST_CONTRACT] >= 0
    ):
        return int(rules.names[move - FIRST_CONTRACT])
    is_open = rules.contracts > 0 and state.trump == NO_SUIT and question != kernel.BID
    return _best_trump(rules, hand, rules.suits) if is_open else state.trump


@inlined
def _describe_suits(rules: RulesRecord, trump: int, hand: int, live: int, inputs: Floats) -> None:
    """Write the features of the hand's suits. The hand's cards are ranked among those in `live`."""
    x, trumps = of_choice(inputs), hand & rules.suit_under[trump, trump]
    ranks = ranks_in(rules, trump, trumps, live)
    x.no_trump, x.trumps = rules.suit_under[trump, trump] == 0, count(trumps) / 2
    x.low_trumps = count(ranks >> len(x.trump_ranks))
    for rank in range(len(x.trump_ranks)):
        x.trump_ranks[rank] = ranks >> rank & 1
        x.trump_tricks += (ranks >> rank & 1) * (0.9 - 0.09 * rank)
    suits = rules.suits & ~(1 << trump)
    for place in range(min(count(suits), len(x.suits))):
        number = longest_suit(rules, trump, hand, suits)
        suits &= ~(1 << number)
        suit, y = rules.suit_under[trump, number], x.suits[place]
        ranks = ranks_in(rules, trump, hand & suit, live)
        y.length, y.first, y.second, y.third = (
            count(hand & suit) / 2,
            ranks & 1,
            ranks >> 1 & 1,
            ranks >> 2 & 1,
        )
        y.lowest = 1 - kernel.highest(ranks) / count(suit) if ranks else 0
        x.side_tricks += 0.8 * y.first + 0.4 * y.second + 0.15 * y.third
        x.voids += not ranks


@inlined
def _describe_special(
    rules: RulesRecord, state: StateRecord, trump: int, hand: int, twice: int, inputs: Floats
) -> None:
    x, wild, more = (
        of_choice(inputs),
        rules.wild_under[trump],
        state.more[state.actor] * (twice != 0),
    )
    tops = tops_among(rules, trump, -1)
    x.tops, x.calls = (
        copies(tops, hand, twice, more),
        copies(wild & rules.called, hand, twice, more),
    )
    x.lows = copies(wild, hand, twice, more) - x.tops - x.calls
    own = tops & hand
    while own:
        rank = count(rules.beaters[trump, lowest(own), 0] & ~(1 << lowest(own)))
        x.top_ranks[min(rank, 3)] += copies(own & -own, hand, twice, more)
        x.best_top = max(x.best_top, 1 / (1 + rank))
        own &= own - 1


@inlined
def _describe_level(valuer: Valuer, state: StateRecord, move: int, inputs: Floats) -> None:
    """Write the features that compare a bid or contract with the tricks that the hand promises."""
    rules, x = valuer.rules, of_choice(inputs)
    tricks = x.trump_tricks + 0.4 * x.low_trumps + x.side_tricks + 0.9 * x.tops + 0.5 * x.calls
    if state.question == kernel.BID:
        x.level, x.all_tricks, step = move / 4, move == rules.hand_size, move
        x.surplus = (move - tricks * min(4 / rules.players, 1.5)) / 2
    else:
        contract = move - FIRST_CONTRACT
        level = rules.level[contract]
        x.level, x.alone = 4 * (level - rules.level[0]) * valuer.per_level, rules.alone[contract]
        x.all_tricks, step = contract == rules.contracts - 1, min(contract, level)
        x.rise = min(contract - state.offer - 1, 4) / 2
        x.surplus = (level * valuer.per_level * rules.hand_size - tricks - rules.hand_size / 4) / 2
    x.surplus = max(min(x.surplus, 3), -3)
    x.distance = abs(x.surplus)
    if step < len(x.small_level):
        x.small_level[step] = 1


@linked
def describe_choice(
    valuer: Valuer, state: StateRecord, insight: Insight, move: int, inputs: Floats
) -> None:
    rules, x, question = valuer.rules, of_choice(inputs), state.question
    hand, twice, live = insight.hand, insight.twice, state.out
    clear(inputs, SITUATION, SITUATION + MOVE)
    gives_card = question == kernel.PASS or question == kernel.DISCARD
    if gives_card:
        hand, twice = hand & (~(1 << move) | twice), twice & ~(1 << move)
    trump = _trump_after(rules, state, hand, move)
    if gives_card or question == kernel.PARTNER:
        suit = rules.suit_under[trump, rules.kind_under[trump, move]]
        x.card_trump, x.card_length = rules.kind_under[trump, move] == trump, count(hand & suit) / 2
        x.card_rank = 2 / (2 + count(rules.beaters[trump, move, 0] & (suit or -1)))
        x.card_points = rules.points_under[trump, move] * valuer.per_point
    else:
        x.declines = move == DECLINE and question != kernel.BID and question != kernel.TRUMP
    taker = _taker(rules, state)
    if taker >= 0:
        live |= 1 << state.turned
        hand |= (taker == state.actor) << state.turned
    _describe_suits(rules, trump, hand, live, inputs)
    if hand & rules.wild_under[trump]:
        _describe_special(rules, state, trump, hand, twice, inputs)
    x.points = points_in(rules, trump, hand) * valuer.per_point / 2
    if state.proposed < NO_SUIT:
        trumps, proposed = (
            rules.suit_under[trump, trump],
            rules.suit_under[state.proposed, state.proposed],
        )
        x.next_to_proposed = trump != state.proposed and trumps & proposed != 0
        others = rules.suits & ~(1 << trump) & ~(1 << state.proposed)
        x.best_other = _power(rules, _best_trump(rules, hand, others), hand) / 2
    if question == kernel.BID or (question == kernel.AUCTION and move >= FIRST_CONTRACT):
        _describe_level(valuer, state, move, inputs)
    x.doubles = question == kernel.AUCTION and DECLINE < move < FIRST_CONTRACT
