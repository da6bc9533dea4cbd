"""Deals played out at random, or by a rule of thumb."""

from cardcore.kernel import layout as at
from cardcore.kernel.bits import Ints, Rng, below, compiled, count, inlined, lowest, nth
from cardcore.kernel.referee import (
    apply,
    barred_bid,
    bid,
    copy,
    give,
    legal_cards,
    legal_moves,
    play,
    score,
    start_play,
    takes_lead,
)
from cardcore.kernel.worlds import deal, shuffle


@inlined
def _random_deal(r: Ints, s: Ints, rng: Rng) -> None:
    while s[at.WAITING]:
        barred = barred_bid(r, s)
        tricks = below(rng, r[at.CARDS] + (barred < 0))
        bid(r, s, tricks + (0 <= barred <= tricks))
    while s[at.LEFT]:
        cards = legal_cards(r, s, s[at.HAND + s[at.ACTOR]])
        move = nth(cards, below(rng, count(cards)))
        if r[at.CALLED] >> move & 1:
            call = at.HIGH + below(rng, 2)
            while not s[at.PLACE] and r[at.NAMES_SUIT] and call < at.HIGH_SUIT:
                named = below(rng, 8)
                call = at.HIGH_SUIT + named if r[at.SUIT_CARDS + named % 4] else call
            move += at.CALL * call
        play(r, s, move)


@inlined
def deal_afresh(r: Ints, start: Ints, deck: Ints, turn_up: bool, s: Ints, rng: Rng) -> None:
    """Shuffle and deal into `s`, from a `start` with empty hands."""
    copy(start, s)
    size, players = r[at.CARDS], r[at.PLAYERS]
    for place in range(min(size * players + 1, len(deck))):
        other = place + below(rng, len(deck) - place)
        deck[place], deck[other] = deck[other], deck[place]
    for seat in range(players):
        for place in range(seat * size, (seat + 1) * size):
            give(s, seat, deck[place])
    if turn_up and size * players < len(deck):
        turned = deck[size * players]
        s[at.TRUMP] = min(r[at.KIND + turned], at.NO_TRUMP)
        s[at.TRUMPS] = r[at.SUIT_CARDS + s[at.TRUMP]]
        s[at.OUT] &= ~(1 << turned) | s[at.OUT_TWICE]
        s[at.OUT_TWICE] &= ~(1 << turned)
    if not s[at.WAITING]:
        start_play(r, s)


@compiled
def random_deals(
    r: Ints, start: Ints, deck: Ints, deals: int, s: Ints, rng: Rng, totals: Ints
) -> None:
    """Deal, turn trump, bid, play and score, all at random. Each seat's scores go to `totals`."""
    for _ in range(deals):
        deal_afresh(r, start, deck, True, s, rng)
        _random_deal(r, s, rng)
        for seat in range(r[at.PLAYERS]):
            totals[seat] += score(r, s, r[at.SIDE + seat])


@inlined
def _height(r: Ints, s: Ints, move: int) -> int:
    card, call = move & 63, move >> 6
    if call:
        return 200 if call == at.HIGH or at.HIGH_SUIT <= call < at.LOW_SUIT else -100
    kind = r[at.KIND + card]
    return int(64 * (kind == s[at.TRUMP] or kind == at.TOP) - count(r[at.ABOVE + card] & s[at.OUT]))


@compiled
def _rule_of_thumb(r: Ints, s: Ints, moves: Ints) -> int:
    """Bid the high cards. Then take tricks while one more would pay, and otherwise duck."""
    hand, side = s[at.HAND + s[at.ACTOR]], r[at.SIDE + s[at.ACTOR]]
    found = legal_moves(r, s, hand, moves)
    winners = 0
    while hand and s[at.WAITING]:
        height = _height(r, s, lowest(hand)) + count(r[at.WILD] & r[at.ABOVE + lowest(hand)])
        winners += height >= 58 or height == 0
        hand &= hand - 1
    sign = -1 if r[at.LOWEST_WINS] else 1
    keen = sign > 0 and r[at.BY_CARDS] != 0
    row = at.SCORES + s[at.PROMISED + side] * (r[at.CARDS] + 1) + s[at.WON + side]
    for more in range(0 if r[at.BY_CARDS] else s[at.LEFT] + 1):
        keen |= sign * r[row + more] > sign * r[row]
    best, most = moves[0], -(1 << 30)
    for place in range(found):
        move = moves[place]
        if s[at.WAITING]:
            merit = -abs(move - winners)
        else:
            height = _height(r, s, move)
            merit = 1000 + height if takes_lead(s, move) == keen else -height
        if merit > most:
            best, most = move, merit
    return int(best)


@compiled
def rollouts(
    r: Ints, known: Ints, cards: Ints, owners: Ints, allowed: Ints, moves: Ints, samples: int,
    at_random: bool, rng: Rng, scratch: Ints, totals: Ints,
) -> None:  # fmt: skip
    """Try every move on the same samples, adding each seat's scores to `totals[move]`."""
    world, s, choices = scratch[0], scratch[1], scratch[2]
    for _ in range(samples):
        shuffle(cards, owners, allowed, rng)
        deal(known, cards, owners, world)
        for place in range(len(moves)):
            copy(world, s)
            apply(r, s, moves[place])
            if at_random:
                _random_deal(r, s, rng)
            while s[at.LEFT]:
                apply(r, s, _rule_of_thumb(r, s, choices))
            for seat in range(r[at.PLAYERS]):
                totals[place, seat] += score(r, s, r[at.SIDE + seat])
