"""The rules of a deal, over bit sets. A differential test holds them to those of `State`."""

from cardcore.kernel import layout as at
from cardcore.kernel.bits import Ints, compiled, highest, inlined, lowest


@inlined
def after(r: Ints, seat: int) -> int:
    return 0 if seat + 1 == r[at.PLAYERS] else seat + 1


@inlined
def copy(source: Ints, target: Ints) -> None:
    for place in range(at.STATE_SIZE):
        target[place] = source[place]


@inlined
def give(s: Ints, seat: int, card: int) -> None:
    s[at.TWICE + seat] |= s[at.HAND + seat] & 1 << card
    s[at.HAND + seat] |= 1 << card


@inlined
def legal_cards(r: Ints, s: Ints, hand: int) -> int:
    followers = hand & r[at.SUIT_CARDS + s[at.LED]]
    if not r[at.DUTIES]:
        return followers | hand & r[at.WILD] if followers else hand
    return _with_duties(r, s, hand, followers)


@compiled
def _with_duties(r: Ints, s: Ints, hand: int, followers: int) -> int:
    cards = hand
    if s[at.LED] < at.TOP:
        duty = 1 << highest(followers) if followers and s[at.PLAY_TOP] else followers
        trumps = hand & s[at.TRUMPS]
        if not duty and r[at.MUST_TRUMP] and (r[at.MUST_UNDERTRUMP] or trumps & s[at.BEATERS]):
            duty = trumps
        duty = duty or hand
        if r[at.MUST_BEAT]:
            duty = duty & s[at.BEATERS] & ~r[at.WILD] or duty
        cards = duty | hand & r[at.WILD]
    first_trick, barred = s[at.LEFT] == r[at.CARDS], 0
    if first_trick:
        barred = r[at.FIRST_TRICK_BARS]
    if not s[at.PLACE]:
        if first_trick and hand & r[at.OPENING]:
            cards = r[at.OPENING]
        if not s[at.BROKEN]:
            barred |= r[at.HELD_BACK]
    return cards & ~barred or cards


@inlined
def barred_bid(r: Ints, s: Ints) -> int:
    """Negative if every bid is allowed."""
    return r[at.CARDS] - s[at.BID_TOTAL] if r[at.HOOK] and s[at.WAITING] == 1 else -1


@compiled
def legal_moves(r: Ints, s: Ints, hand: int, moves: Ints) -> int:
    """Fill `moves`, and give their number."""
    found = 0
    if s[at.WAITING]:
        for bid in range(r[at.CARDS] + 1):
            moves[found] = bid
            found += bid != barred_bid(r, s)
        return found
    cards = legal_cards(r, s, hand)
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        if not r[at.CALLED] >> card & 1:
            moves[found] = card
            found += 1
        elif s[at.PLACE] or not r[at.NAMES_SUIT]:
            moves[found], moves[found + 1] = card + at.CALL * at.HIGH, card + at.CALL * at.LOW
            found += 2
        else:
            for call in range(at.HIGH_SUIT, at.LOW_SUIT + 4):
                moves[found] = card + at.CALL * call
                found += r[at.SUIT_CARDS + (call - at.HIGH_SUIT) % 4] != 0
    return found


@inlined
def beaters_of(r: Ints, s: Ints, move: int) -> int:
    """The cards that would beat this move, if it were winning the trick."""
    card, call = move & 63, move >> 6
    if call == 0 or call == at.LOW:
        kind = r[at.KIND + card]
        return int(
            r[at.ABOVE + card] | (s[at.TRUMPS] if kind != s[at.TRUMP] and kind < at.TOP else 0)
        )
    if call == at.HIGH:
        return 0
    named = r[at.SUIT_CARDS + (call - at.HIGH_SUIT) % 4]
    return int(s[at.TRUMPS] | named if call >= at.LOW_SUIT else s[at.TRUMPS] & ~named)


@inlined
def takes_lead(s: Ints, move: int) -> bool:
    return bool((s[at.BEATERS] >> (move & 63) & 1) | (move >> 6 == at.HIGH) != 0)


@inlined
def play(r: Ints, s: Ints, move: int) -> None:
    seat, card, call = s[at.ACTOR], move & 63, move >> 6
    bit, kind, led = 1 << card, r[at.KIND + card], s[at.LED]
    s[at.HAND + seat] &= ~bit | s[at.TWICE + seat]
    s[at.TWICE + seat] &= ~bit
    s[at.OUT] &= ~bit | s[at.OUT_TWICE]
    s[at.OUT_TWICE] &= ~bit
    s[at.VOIDS + seat] |= r[at.SUIT_CARDS + led] * ((kind != led) & (kind < at.TOP))
    s[at.LED] = kind if led == at.OPEN else led
    # Arithmetic, not a branch: who takes the lead is as good as random to the processor.
    takes = -int(takes_lead(s, move))
    s[at.BEATERS] ^= (s[at.BEATERS] ^ beaters_of(r, s, move)) & takes
    s[at.WINNER] ^= (s[at.WINNER] ^ seat) & takes
    if call >= at.HIGH_SUIT:
        s[at.LED], s[at.PLAY_TOP] = (call - at.HIGH_SUIT) % 4, call < at.LOW_SUIT
    if r[at.BY_CARDS]:
        s[at.TRICK_POINTS] += r[at.POINTS + card]
        s[at.PENALTY_TOTAL] += max(r[at.POINTS + card], 0)
        s[at.BROKEN] |= r[at.BREAKERS] & bit
    s[at.PLACE] += 1
    s[at.ACTOR] = after(r, seat)
    if s[at.PLACE] == r[at.PLAYERS]:
        side = r[at.SIDE + s[at.WINNER]]
        s[at.WON + side] += 1
        s[at.TAKEN + side] += s[at.TRICK_POINTS]
        s[at.PENALTIES + side] += s[at.PENALTY_TOTAL]
        s[at.LEFT] -= 1
        s[at.ACTOR] = s[at.WINNER]
        s[at.PLACE] = s[at.PLAY_TOP] = s[at.TRICK_POINTS] = s[at.PENALTY_TOTAL] = 0
        s[at.LED], s[at.BEATERS] = at.OPEN, -1


@compiled
def start_play(r: Ints, s: Ints) -> None:
    leader, seat = s[at.FIRST_LEADER], s[at.FIRST_BIDDER]
    best = seat
    for _ in range(r[at.PLAYERS] if leader < 0 else 0):
        if leader == at.HOLDER and s[at.HAND + seat] & r[at.OPENING]:
            best = seat
        if leader == at.HIGHEST_BIDDER and s[at.BID + seat] > s[at.BID + best]:
            best = seat
        seat = after(r, seat)
    s[at.ACTOR] = best if leader < 0 else leader


@inlined
def bid(r: Ints, s: Ints, tricks: int) -> None:
    seat = s[at.ACTOR]
    s[at.BID + seat] = tricks
    s[at.PROMISED + r[at.SIDE + seat]] += tricks
    s[at.BID_TOTAL] += tricks
    s[at.WAITING] -= 1
    s[at.ACTOR] = after(r, seat)
    if not s[at.WAITING]:
        start_play(r, s)


@compiled
def apply(r: Ints, s: Ints, move: int) -> None:
    if s[at.WAITING]:
        bid(r, s, move)
    else:
        play(r, s, move)


@compiled
def score(r: Ints, s: Ints, side: int) -> int:
    if not r[at.BY_CARDS]:
        return int(r[at.SCORES + s[at.PROMISED + side] * (r[at.CARDS] + 1) + s[at.WON + side]])
    lot = most = 0
    for other in range(r[at.SIDES] if r[at.MOON] else 0):
        lot += s[at.PENALTIES + other]
        most = max(most, s[at.PENALTIES + other])
    if lot != most:
        return int(s[at.TAKEN + side])
    return int(s[at.TAKEN + side] + (-lot if s[at.PENALTIES + side] else lot))


@compiled
def margin(r: Ints, s: Ints, seat: int, rivalry: float) -> float:
    """Points better than `rivalry` times the mean of the other sides."""
    total = 0
    for side in range(r[at.SIDES]):
        total += score(r, s, side)
    own = score(r, s, r[at.SIDE + seat])
    return float(
        (own - rivalry * (total - own) / (r[at.SIDES] - 1)) * (-1 if r[at.LOWEST_WINS] else 1)
    )
