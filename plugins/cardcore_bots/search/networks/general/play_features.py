"""Computes features for a position in trick play, and for each card that may be played."""

from cardcore.simulation.kernel import primitives as kernel
from cardcore.simulation.kernel.primitives import (
    TOP,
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
    of_card,
    of_play,
)
from cardcore_bots.search.networks.inputs import clear


@inlined
def _within(value: float, limit: float) -> float:
    return max(min(value, limit), -limit)


@inlined
def _need(rules: RulesRecord, state: StateRecord, seat: int) -> int:
    """Return how many more tricks a seat's side needs to make its bids."""
    team = state.team[seat]
    return kernel.bids_of(rules, state, team) - kernel.tricks_of(state, team)


@inlined
def _describe_trick(valuer: Valuer, state: StateRecord, insight: Insight, inputs: Floats) -> None:
    rules, x, to_come = valuer.rules, of_play(inputs), insight.to_come
    stock = kernel.stock_size(rules, state) // state.playing if rules.first_to_draw >= 0 else 0
    x.tricks_left, x.few_tricks_left = state.tricks_left / 8, 2 / (1 + state.tricks_left)
    x.held, x.players = insight.held / 6, (state.playing - 4) / 2
    x.stock, x.last_draw, x.draws = min(stock, 4) / 2, stock == 1, stock > 0
    x.leads, x.plays_last, x.no_trump = state.place == 0, to_come == 0, state.trumps == 0
    x.opponents_to_come = count(to_come & ~insight.team) / 2
    x.partners_to_come = count(to_come & insight.team)
    if stock and state.turned_at < state.turned_end:
        bottom = state.cards[state.turned_at]
        x.bottom_points = rules.points_under[state.trump, bottom] * valuer.per_point
        x.bottom_rank = 1 / (1 + count(higher_than(rules, state.trump, bottom) & state.out))
    if not state.place:
        return
    led, best = (
        rules.suit_under[state.trump, state.led],
        kernel.split(state.move_of[state.winner])[0],
    )
    x.can_follow, x.trump_led = insight.hand & led != 0, state.led == state.trump < TOP
    x.led_out, x.trick_points = (
        count(insight.unseen & led) / 4,
        state.trick_points * valuer.per_point,
    )
    x.partner_wins, x.declarer_wins = (
        insight.team >> state.winner & 1,
        state.winner == state.declarer,
    )
    x.winner_trumped, x.winner_wild = (state.trumps & ~led) >> best & 1, state.wild >> best & 1
    x.winner_beaters = 2 / (2 + count(state.beaters & insight.unseen))
    if rules.first_bidder >= 0:
        x.winner_need = _within(_need(rules, state, state.winner), 2) / 2


@inlined
def _describe_aims(valuer: Valuer, state: StateRecord, insight: Insight, inputs: Floats) -> None:
    rules, x, seat, team = valuer.rules, of_play(inputs), state.actor, insight.team
    own, rest = kernel.tricks_of(state, team), kernel.everybody(rules) ^ team
    x.own_tricks, x.their_tricks = own / 4, (state.tricks_done - own) / 4
    if state.declarer >= 0:
        is_declaring = team >> state.declarer & 1
        x.declarer, x.declaring_side = seat == state.declarer, is_declaring
        x.alone, x.value = state.sitting_out != 0, min(state.level * valuer.per_level * 4, 2)
        is_of_tricks = rules.contracts > 0 and state.level <= rules.hand_size
        level = state.level if is_of_tricks else rules.hand_size // 2 + 1
        need = level - (own if is_declaring else state.tricks_done - own)
        x.contract, x.no_contract = level / rules.hand_size, level == 0
        x.declarer_need = _within(need, 4) / 2
        x.declarer_slack = _within(state.tricks_left - need + 1, 4) / 2
    if rules.first_bidder >= 0:
        need = _need(rules, state, seat)
        x.need, x.needs_none, x.needs_one = _within(need, 6) / 2, need == 0, need == 1
        x.needs_all, x.overshot = need >= state.tricks_left, need < 0
        x.bid_zero = state.bid[seat] == 0
        excess = -state.tricks_left
        for other in range(rules.players):
            excess += max(state.bid[other] - state.tricks[other], 0)
        x.excess_need = _within(excess, 4) / 2
    if rules.has_points:
        put_away = points_in(rules, state.trump, kernel.discarded_by(state, seat))
        ours, theirs = kernel.points_of(rules, state, team), kernel.points_of(rules, state, rest)
        x.points_put_away = 4 * put_away * valuer.per_total
        ours += put_away * (rules.kitty_for == kernel.FOR_DECLARER)
        x.own_points, x.their_points = 3 * ours * valuer.per_total, 3 * theirs * valuer.per_total
        x.own_near_half = _within(10 * ours * valuer.per_total - 5, 1.5)
        x.their_near_half = _within(10 * theirs * valuer.per_total - 5, 1.5)
        x.points_held = points_in(rules, state.trump, insight.hand) * valuer.per_point / 2
        x.points_out = 2 * points_in(rules, state.trump, insight.unseen) * valuer.per_total


@inlined
def _describe_others(valuer: Valuer, state: StateRecord, insight: Insight, inputs: Floats) -> None:
    rules, led = valuer.rules, valuer.rules.suit_under[state.trump, state.led]
    for place in range(OTHERS):
        seat, x = insight.others[place], of_play(inputs).others[place]
        if seat < 0:
            continue
        possible = insight.unseen & ~state.not_followed[seat]
        x.partner, x.declarer = insight.team >> seat & 1, seat == state.declarer
        x.to_come, x.void = insight.to_come >> seat & 1, led != 0 and possible & led == 0
        x.no_trumps, x.offered = possible & state.trumps == 0, state.offered[seat] >= 0
        if rules.first_bidder >= 0:
            x.need = _within(state.bid[seat] - state.tricks[seat], 3) / 2
            x.zero = state.bid[seat] == state.tricks[seat]
        elif not rules.contracts:
            x.need = state.turns[seat] / 2


@inlined
def _describe_hand(valuer: Valuer, state: StateRecord, insight: Insight, inputs: Floats) -> None:
    rules, x, trump, hand = valuer.rules, of_play(inputs), state.trump, insight.hand
    suits, unseen = rules.suits & ~(1 << trump), insight.unseen
    for place in range(4):
        if place and not suits:
            break
        number = longest_suit(rules, trump, hand, suits) if place else trump
        suits &= ~(1 << number)
        suit = rules.suit_under[trump, number]
        own, ranks = hand & suit, ranks_in(rules, trump, hand & suit, unseen)
        x.suits[place].length, x.suits[place].out = count(own) / 2, count(unseen & suit) / 4
        x.suits[place].best = 1 / (1 + lowest(ranks)) if own else 0
        if place:
            x.winners += ranks & 1
            x.losers += own != 0 and ranks >> count(unseen & suit) & 1
            x.voids += not own
        elif ranks & ranks - 1:
            x.second_trump = 2 / (1 + lowest(ranks & ranks - 1))
    x.trump_points_held = points_in(rules, trump, hand & state.trumps) * valuer.per_point
    x.trump_points_out = points_in(rules, trump, unseen & state.trumps) * valuer.per_point / 2
    x.side_points = 2 * x.points_held - x.trump_points_held
    if state.wild:
        tops = tops_among(rules, trump, -1)
        lows, more = (
            state.wild & ~tops & ~rules.called,
            state.more[state.actor] * (insight.twice != 0),
        )
        x.tops_held = copies(tops, hand, insight.twice, more)
        x.lows_held = copies(lows, hand, insight.twice, more)
        x.calls_held = copies(rules.called & state.wild, hand, insight.twice, more)
        x.tops_out = (copies(tops, state.out, state.out_twice, state.out_more) - x.tops_held) / 4
        x.lows_out = (copies(lows, state.out, state.out_twice, state.out_more) - x.lows_held) / 4


@linked
def describe_play(valuer: Valuer, state: StateRecord, insight: Insight, inputs: Floats) -> None:
    clear(inputs, 0, SITUATION)
    _describe_trick(valuer, state, insight, inputs)
    _describe_aims(valuer, state, insight, inputs)
    _describe_others(valuer, state, insight, inputs)
    _describe_hand(valuer, state, insight, inputs)


@inlined
def _holds_none(cards: int, among: int, held: int) -> float:
    """Estimate the chance that `held` cards drawn from `among` include none of `cards`."""
    size, wanted = count(among), count(cards & among)
    chance = 1.0
    for drawn in range(min(wanted, 5)):
        chance *= max(size - held - drawn, 0) / (size - drawn)
    return chance * chance if wanted > 7 else chance


@inlined
def _beats(
    rules: RulesRecord, state: StateRecord, insight: Insight, seat: int, led: int, beaters: int
) -> float:
    """Estimate the chance that a seat can play one of `beaters`, if the cards in `led`
    follow suit.
    """
    possible, held = insight.unseen & ~state.not_followed[seat], insight.held
    shown = state.shown[seat] & insight.unseen
    free = beaters & (led | state.wild) if led and rules.must_follow else beaters
    if shown & free:
        return 1.0
    fails = _holds_none(free, possible, held)
    if beaters & ~free & possible:
        is_void = 0.0 if shown & led else _holds_none(led, possible, held)
        can_trump = 1.0 if shown & beaters else 1 - _holds_none(beaters & ~free, possible, held)
        fails = max(fails - is_void * can_trump, 0.0)
    return 1 - fails


@inlined
def _describe_chances(
    valuer: Valuer, state: StateRecord, insight: Insight, move: int, inputs: Floats
) -> None:
    rules, x, trump, card = valuer.rules, of_card(inputs), state.trump, kernel.split(move)[0]
    winner, is_strongest = kernel.winner_after(rules, state, move), kernel.takes_lead(state, move)
    x.wins, x.side_wins = winner == state.actor, insight.team >> winner & 1
    if rules.captures:
        x.captured = kernel.captured_points(rules, state, winner, move) * valuer.per_point
    stake = state.trick_points * valuer.per_point + x.points + x.captured
    x.trick_gain = stake if x.side_wins else -stake
    kind = rules.leads[trump, kernel.face_of(move)] if state.led == kernel.OPEN else state.led
    led, suit = (
        rules.suit_under[trump, kind],
        rules.suit_under[trump, rules.kind_under[trump, card]],
    )
    beaters = kernel.beaters_of(rules, state, move) if is_strongest else state.beaters
    beaters = (beaters | rules.called & state.wild) & insight.unseen * (insight.to_come != 0)
    x.beaters, x.trump_beaters = min(count(beaters & led), 6) / 2, min(count(beaters & ~led), 8) / 4
    x.unbeatable, keeps, helps = beaters == 0, 1.0, 1.0
    for seat in range(rules.players * (beaters != 0)):
        if insight.to_come >> seat & 1:
            chance = _beats(rules, state, insight, seat, led, beaters)
            if insight.team >> seat & 1:
                helps *= 1 - chance
            else:
                keeps *= 1 - chance
            x.shown_beater += state.shown[seat] & beaters != 0
            for place in range(OTHERS):
                x.others[place].beats += chance * (insight.others[place] == seat)
    x.opponents_beat, x.partners_beat, x.keeps = 1 - keeps, 1 - helps, keeps * x.side_wins
    for place in range(OTHERS):
        seat, other = insight.others[place], x.others[place]
        if seat >= 0 and suit:
            played = state.played_by[seat] & suit
            other.void = insight.unseen & suit & ~state.not_followed[seat] == 0
            other.played = count(played) / 2
            other.played_higher = played & higher_than(rules, trump, card) != 0


@inlined
def _describe_in_suit(
    valuer: Valuer, state: StateRecord, insight: Insight, card: int, inputs: Floats
) -> None:
    rules, x, trump = valuer.rules, of_card(inputs), state.trump
    suit, higher = (
        rules.suit_under[trump, rules.kind_under[trump, card]],
        higher_than(rules, trump, card),
    )
    out, rest = insight.unseen & suit, insight.hand & suit & ~(1 << card)
    above, below = count(out & higher), count(out & ~higher)
    x.higher_out, x.is_highest = min(above, 8) / 3, above == 0
    x.lower_out, x.is_lowest = min(below, 8) / 3, below == 0
    x.own_higher, x.own_lower = count(rest & higher) / 2, count(rest & ~higher) / 2
    x.own_highest, x.own_lowest = rest & higher == 0, rest & ~higher == 0
    x.singleton, x.length = rest == 0, count(rest) / 3
    x.suit_out, x.suit_played = count(out) / 4, count(state.played & suit) / 4
    x.rank, x.rank_in_deck[min(count(higher), 9)] = count(higher) / count(suit), 1
    x.suit_points_out = points_in(rules, trump, out) * valuer.per_point / 2
    x.points_above = points_in(rules, trump, out & higher) * valuer.per_point
    x.rest_points = points_in(rules, trump, rest) * valuer.per_point
    ranks = ranks_in(rules, trump, rest, out)
    if ranks:
        x.rest_best = 1 / (1 + lowest(ranks))
        x.rest_second = 2 / (1 + lowest(ranks & ranks - 1)) if ranks & ranks - 1 else 0
        if ranks >> above:
            x.gap_below = min(lowest(ranks >> above), 6) / 3
        if ranks & (1 << above) - 1:
            x.gap_above = min(above - kernel.highest(ranks & (1 << above) - 1), 6) / 3
    if state.place:
        wins = state.beaters >> card & 1
        x.cheapest_winner = wins and rest & ~higher & state.beaters == 0
        x.highest_loser = not wins and rest & higher & ~state.beaters == 0


@inlined
def _describe_special(
    rules: RulesRecord, state: StateRecord, insight: Insight, move: int, inputs: Floats
) -> None:
    x, face = of_card(inputs), kernel.face_of(move)
    beaters = kernel.beaters_of(rules, state, move)
    x.low = beaters & ~state.wild & ~state.trumps != 0
    x.top, x.is_call = 1 - x.low, move >= kernel.CALL
    x.trump_call = rules.leads[state.trump, face] == state.trump < TOP
    x.higher_out = min(copies(beaters & insight.unseen, -1, state.out_twice, state.out_more), 8) / 3
    x.is_highest = beaters & insight.unseen == 0
    x.own_higher = count(beaters & insight.hand & state.wild) / 2
    x.catchers_out = count(rules.catchers[face, 0] & insight.unseen)
    for number in range(rules.captures):
        row = rules.capture[number]
        if kernel.is_among(move, row[0], row[1]):
            x.prey_out += count(row[2] & insight.unseen)


@linked
def describe_card(
    valuer: Valuer, state: StateRecord, insight: Insight, move: int, inputs: Floats
) -> None:
    rules, x, card = valuer.rules, of_card(inputs), kernel.split(move)[0]
    clear(inputs, SITUATION, SITUATION + MOVE)
    x.trump, x.follows = state.trumps >> card & 1, rules.kind_under[state.trump, card] == state.led
    x.points = rules.points_under[state.trump, card] * valuer.per_point
    if state.wild >> card & 1:
        _describe_special(rules, state, insight, move, inputs)
    else:
        _describe_in_suit(valuer, state, insight, card, inputs)
    _describe_chances(valuer, state, insight, move, inputs)
