"""What the policy is told: its own hand and what everybody has seen, and nothing else."""

from cardcore.kernel import layout as at
from cardcore.kernel.bits import Floats, Ints, compiled, count, highest, inlined, lowest
from cardcore.kernel.referee import after, beaters_of, takes_lead
from cardcore_bots.search.network import INPUTS, SITUATION

# For each (bid, tricks won, tricks left), `aims` holds how many more tricks would score best, what
# missing that by one costs, and what each further trick over or under changes.
NEED, STAKE, OVER, UNDER, AIM_SIZE = range(5)
M = SITUATION


@compiled
def fill_aims(r: Ints, scale: float, aims: Floats) -> None:
    size, sign = r[at.CARDS] + 1, (-1 if r[at.LOWEST_WINS] else 1) / scale
    for start in range(r[at.ROWS] * size):
        row = at.SCORES + start
        for left in range(size - start % size):
            need = 0
            for more in range(left + 1):
                if sign * r[row + more] > sign * r[row + need]:
                    need = more
            aim, best = (start * size + left) * AIM_SIZE, r[row + need]
            over, under = r[row + min(need + 1, left)], r[row + max(need - 1, 0)]
            aims[aim + NEED] = need
            aims[aim + STAKE] = min(max(sign * (best - over), sign * (best - under)), 3)
            aims[aim + OVER] = max(sign * (r[row + left] - over) / max(left - need - 1, 1), -2)
            aims[aim + UNDER] = max(sign * (r[row] - under) / max(need - 1, 1), -2)


@inlined
def _aim(r: Ints, s: Ints, seat: int) -> int:
    side, size = r[at.SIDE + seat], r[at.CARDS] + 1
    return int(((s[at.PROMISED + side] * size + s[at.WON + side]) * size + s[at.LEFT]) * AIM_SIZE)


@inlined
def _higher(r: Ints, out: int, card: int) -> int:
    return count(r[at.ABOVE + card] & out & ~r[at.WILD])


@inlined
def _lower(r: Ints, out: int, card: int) -> int:
    return count(r[at.SUIT_CARDS + r[at.KIND + card]] & out & (1 << card) - 1)


@inlined
def _chance(higher: int, held: float) -> float:
    """Roughly, that a card takes a trick, when so many higher ones are out."""
    return 1 / (1 + held * higher * (0.6 + 0.25 * higher))


@inlined
def held_share(r: Ints, s: Ints, hand: int, twice: int) -> float:
    """How likely a card that is out is to be in another hand, and not in the stock."""
    out = count(s[at.OUT]) + count(s[at.OUT_TWICE]) - count(hand) - count(twice)
    return float(((r[at.PLAYERS] - 1) * s[at.LEFT] - s[at.PLACE]) / max(out, 1))


@inlined
def still_out(s: Ints, hand: int, twice: int) -> int:
    return int(s[at.OUT] & ~hand | s[at.OUT_TWICE] & ~twice)


@compiled
def _describe_hand(r: Ints, s: Ints, hand: int, twice: int, x: Floats) -> None:
    """Inputs 0 to 17, which bids and plays share."""
    out, held, trumps = still_out(s, hand, twice), held_share(r, s, hand, twice), s[at.TRUMPS]
    in_trumps = in_others = 0.0
    top_trumps = top_others = low = 0
    cards = hand & ~r[at.WILD]
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        higher, copies, is_trump = (
            _higher(r, out, card),
            1 + (twice >> card & 1),
            trumps >> card & 1,
        )
        in_trumps += copies * is_trump * _chance(higher, held * 0.4)
        in_others += copies * (1 - is_trump) * _chance(higher, held)
        top_trumps += is_trump * (higher == 0)
        top_others += (1 - is_trump) * (higher == 0)
        low += (1 - is_trump) * (_lower(r, out, card) < 3)
    voids = 0
    for suit in range(4):
        voids += (hand & r[at.SUIT_CARDS + suit] == 0) & (suit != s[at.TRUMP])
    winners = 0
    cards = hand & r[at.WILD]
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        winners += (1 + (twice >> card & 1)) * (r[at.KIND + card] == at.TOP)
    called = count(hand & r[at.CALLED]) + count(twice & r[at.CALLED])
    x[0], x[1], x[2] = s[at.LEFT] / 6, 2 / s[at.LEFT], r[at.PLAYERS] / 2 - 2
    x[3], x[4], x[5] = held * 2 - 1, trumps == 0, r[at.MUST_TRUMP] + r[at.MUST_BEAT]
    x[6], x[7] = in_trumps + winners, in_others
    x[8], x[9] = count(hand & trumps) / 2, count(out & trumps) / 6
    x[10], x[11], x[12], x[13] = top_trumps, top_others, low / 2, voids / 2
    x[14], x[15] = called, count(hand & r[at.WILD]) + count(twice & r[at.WILD]) - called - winners
    x[16], x[17] = count(out & r[at.WILD]) / 4, hand & trumps == 0


@compiled
def describe_play(r: Ints, s: Ints, aims: Floats, hand: int, twice: int, x: Floats) -> None:
    _describe_hand(r, s, hand, twice, x)
    seat, left, players = s[at.ACTOR], s[at.LEFT], r[at.PLAYERS]
    own, later = _aim(r, s, seat), players - 1 - s[at.PLACE]
    need = aims[own + NEED]
    x[18], x[19], x[20] = s[at.PLACE] == 0, later == 0, later / 2
    x[21], x[22], x[23], x[24] = need == 0, need == 1, min(need, 5) / 2, need == left
    x[25], x[26], x[27] = aims[own + STAKE], 4 * aims[own + OVER], 4 * aims[own + UNDER]
    x[28] = hand & r[at.SUIT_CARDS + s[at.LED]] != 0
    x[29] = s[at.PLACE] > 0 and s[at.BEATERS] & r[at.SUIT_CARDS + s[at.LED]] == 0
    for place in range(30, M):
        x[place] = 0
    wanted, other = min(aims[own + STAKE] * 2, 1) * need, seat
    for step in range(1, players):
        other = after(r, other)
        aim = _aim(r, s, other)
        stake, theirs = min(aims[aim + STAKE] * 2, 1), aims[aim + NEED]
        wanted += stake * theirs
        keen, shy = stake * (theirs > 0), stake * (theirs == 0)
        slot = 30 if step == 1 else 32 if step == players - 1 else 34
        x[slot] += keen * theirs / left * 2
        x[slot + 1] += shy
        x[36] += keen * (step <= later)
        x[37] += shy * (step <= later)
        if s[at.PLACE] and other == s[at.WINNER]:
            x[38], x[39], x[40] = shy, keen, keen * (theirs == left)
            x[41] = r[at.SIDE + other] == r[at.SIDE + seat]
        x[42] += s[at.VOIDS + other] & s[at.TRUMPS] != 0
        x[43] += s[at.PENALTIES + r[at.SIDE + other]] > 0
    x[44], x[45] = min(max(wanted - left, -3), 3) / 2, min(max(wanted - left, -1), 1)
    x[46] = s[at.TRICK_POINTS] / 5 if r[at.BY_CARDS] else need / left * 2
    x[47] = s[at.PENALTIES + r[at.SIDE + seat]] / 8 if r[at.BY_CARDS] else need == 2


@inlined
def _points(r: Ints, cards: int) -> float:
    total = 0
    while cards:
        total += r[at.POINTS + lowest(cards)]
        cards &= cards - 1
    return total / 6


@compiled
def describe_card(
    r: Ints, s: Ints, aims: Floats, hand: int, twice: int, move: int, x: Floats
) -> None:
    card, call, out, held = move & 63, move >> 6, still_out(s, hand, twice), (x[3] + 1) / 2
    kind = (call - at.HIGH_SUIT) % 4 if call >= at.HIGH_SUIT else r[at.KIND + card]
    suit, wins, bit = r[at.SUIT_CARDS + kind], takes_lead(s, move), 1 << card
    high = call == at.HIGH or at.HIGH_SUIT <= call < at.LOW_SUIT or kind == at.TOP
    wild = r[at.WILD] >> card & 1
    mine, is_trump = hand & suit, suit & s[at.TRUMPS] != 0
    higher = _higher(r, out, card) * (not high)
    lower = 13 * high if wild else _lower(r, out, card)
    above, below = mine & ~(2 * bit - 1), mine & bit - 1
    x[M], x[M + 1], x[M + 2], x[M + 3] = wins, is_trump, high, wild - high
    x[M + 4], x[M + 5], x[M + 6] = min(higher, 12) / 4, higher == 0, _chance(higher, held)
    x[M + 7], x[M + 8], x[M + 9] = lower / 4, lower == 0, _chance(lower, held)
    x[M + 10], x[M + 11], x[M + 12], x[M + 13] = (
        count(above) / 2,
        count(below) / 2,
        above == 0,
        below == 0,
    )
    x[M + 14] = mine == bit
    # What would be left of the suit: its best and worst card, and this card's neighbours.
    rest = mine & ~bit
    x[M + 15] = _chance(_higher(r, out, highest(rest)), held) if rest else 0
    x[M + 16] = _chance(_lower(r, out, lowest(rest)), held) if rest else 1
    x[M + 17] = (lower - _lower(r, out, highest(below))) / 4 if below else 0
    x[M + 18] = (higher - _higher(r, out, lowest(above))) / 4 if above else 0
    x[M + 19] = wins and below & s[at.BEATERS] == 0
    x[M + 20] = not wins and above & ~s[at.BEATERS] == 0
    # Those still to play: may they beat it, and would they want to?
    led = suit if s[at.LED] == at.OPEN else r[at.SUIT_CARDS + s[at.LED]]
    beaters = (beaters_of(r, s, move) if wins else s[at.BEATERS]) & out
    each = held / max(r[at.PLAYERS] - 1 - s[at.PLACE] / s[at.LEFT], 1)
    none_led = _chance(count(out & led), 1.6 * each)
    no_lower = _chance(count(out & led & ~beaters), 1.6 * each)
    following = 1 - _chance(count(beaters & led), 1.6 * each)
    trumping = 1 - _chance(count(beaters & ~led), 1.6 * each)
    safe = stays = 1.0
    voids = ruffers = 0.0
    other = s[at.ACTOR]
    for _ in range(r[at.PLAYERS] - 1 - s[at.PLACE]):
        other = after(r, other)
        aim, void = _aim(r, s, other), s[at.VOIDS + other] & led != 0
        has_trumps = s[at.VOIDS + other] & s[at.TRUMPS] == 0
        can = trumping * has_trumps if void else following + none_led * trumping * has_trumps
        forced = can * r[at.MUST_TRUMP] if void else following * no_lower
        keen = aims[aim + NEED] > 0 and r[at.SIDE + other] != r[at.SIDE + s[at.ACTOR]]
        safe *= 1 - min(can, 1)
        stays *= 1 - min(can if keen else forced, 1)
        voids += void
        ruffers += void * has_trumps * keen
    x[M + 21], x[M + 22], x[M + 23] = 2 * wins * safe, 2 * wins * stays, (1 - wins) * stays
    x[M + 24], x[M + 25] = voids, ruffers
    x[M + 26], x[M + 27] = count(out & suit) / 5, none_led
    x[M + 28] = is_trump * _chance(higher, held * 0.4)
    x[M + 29] = x[M + 30] = x[M + 31] = 0
    if r[at.BY_CARDS]:
        x[M + 29], x[M + 30] = r[at.POINTS + card] / 4, _points(r, rest)
        x[M + 31] = _points(r, out & suit & bit - 1) - _points(r, out & suit & ~(bit - 1)) / 4


@inlined
def _heard(r: Ints, s: Ints) -> int:
    return 0 if r[at.SEALED] else r[at.PLAYERS] - s[at.WAITING]


@compiled
def describe_auction(r: Ints, s: Ints, hand: int, twice: int, x: Floats) -> None:
    _describe_hand(r, s, hand, twice, x)
    seat, players, cards, heard = s[at.ACTOR], r[at.PLAYERS], r[at.CARDS], _heard(r, s)
    out, held, leader = still_out(s, hand, twice), (x[3] + 1) / 2, s[at.FIRST_LEADER]
    for place in range(18, M):
        x[place] = 0
    x[18], x[19], x[20] = heard / 2, heard == players - 1, r[at.HOOK]
    x[21], x[22] = leader == seat, (seat - leader) % players / 2 if leader >= 0 else -1
    if heard:
        x[23] = (s[at.BID_TOTAL] - heard * cards / players) / cards**0.5 * 2
        x[24] = s[at.BID + (seat - 1) % players] / cards**0.5
        x[25] = max(s[at.BID + leader], 0) / cards**0.5 if leader >= 0 else 0
        for other in range(players):
            x[26] += (s[at.BID + other] == 0) / 2
            x[27] = max(x[27], s[at.BID + other] / cards**0.5)
    x[28] = r[at.SIDES] < players
    trumps = hand & s[at.TRUMPS]
    x[29] = _lower(r, out, lowest(trumps)) / 5 if trumps else 0
    for place in range(30, 33):
        if trumps:
            x[place] = 2 - _higher(r, out, highest(trumps)) / 7
            trumps ^= 1 << highest(trumps)
    # The side suits, longest first.
    others = hand & ~r[at.WILD] & ~s[at.TRUMPS]
    for slot in range(33, M, 5):
        longest = 0
        for suit in range(4):
            own = others & r[at.SUIT_CARDS + suit]
            if count(own) > count(longest):
                longest = own
        if longest:
            others ^= longest
            second = longest ^ 1 << highest(longest)
            x[slot], x[slot + 1] = count(longest) / 2, _lower(r, out, lowest(longest)) / 5
            x[slot + 2] = 2 * _chance(_higher(r, out, highest(longest)), held)
            x[slot + 3] = 2 * _chance(_higher(r, out, highest(second)), held) if second else 0
            x[slot + 4] = 2 * _chance(_lower(r, out, lowest(longest)), held)


@compiled
def describe_bid(r: Ints, s: Ints, aims: Floats, bid: int, x: Floats) -> None:
    cards, heard, size = r[at.CARDS], _heard(r, s), r[at.CARDS] + 1
    for place in range(M, INPUTS):
        x[place] = 0
    x[M + min(bid, 5)] = 1
    x[M + 6], x[M + 7], x[M + 8] = bid / 2, 2 * bid / cards, bid == cards
    surplus = min(max(bid - 0.8 * x[6] - 0.5 * x[7] - 0.5 * x[14], -4), 4)
    x[M + 9], x[M + 10], x[M + 11] = surplus, abs(surplus), min(max(bid - x[6], -4), 4) / 2
    # The tricks that this bid leaves to those who have not been heard.
    spare, unheard = cards - bid - s[at.BID_TOTAL] * (heard > 0), r[at.PLAYERS] - 1 - heard
    room = min(max(spare - unheard * cards / r[at.PLAYERS], -4), 4)
    x[M + 12], x[M + 13], x[M + 14] = room / 2, abs(room) / 2, min(max(room, -1), 1)
    x[M + 15], x[M + 16], x[M + 17] = spare < 0, spare == 0, spare == 1
    promised = bid + s[at.PROMISED + r[at.SIDE + s[at.ACTOR]]] * (heard > 0)
    aim = (promised * size * size + cards) * AIM_SIZE
    x[M + 18], x[M + 19], x[M + 20] = aims[aim + STAKE], 4 * aims[aim + OVER], 4 * aims[aim + UNDER]
    x[M + 21], x[M + 22] = min(max(aims[aim + NEED] - bid, -2), 2), x[M + 18] * x[M + 10]
