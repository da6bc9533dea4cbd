"""The rule of thumb for card play in a suit game or grand.

Cards are bit sets. `first` and `second` are the cards of the trick, or 0 if they are not yet
played. `ahead` and `behind` are the cards that the next and the previous seat may hold, as far as
this seat knows.
"""

from cardcore_rules.skat.card_bits import SkatBits, highest


def _shed(bits: SkatBits, hand: int, legal: int, out: int) -> int:
    """Return a cheap card to play to a lost trick, avoiding the guard of a ten."""
    if not (side := legal & ~bits.trumps) or not side & ~bits.suit[side & -side]:
        return bits.cheapest(side or legal)
    best, least = 0, 999
    for suit in bits.side_suits:
        if cards := side & suit:
            card, top, length = bits.cheapest(cards), highest(cards), (hand & suit).bit_count()
            higher = (bits.above[top] & out).bit_count()
            cost = 2 * bits.points[card] - length + 6 * (not bits.above[card] & out)
            cost += 10 * (length == 2 and higher == 1 and bits.points[top] >= 10)
            if cost < least:
                best, least = card, cost
    return best


def declarer_leads(bits: SkatBits, hand: int, ahead: int, behind: int) -> int:
    """Draw trumps while that keeps control, cash winners, and then set up the longest suit."""
    out, trumps = ahead | behind, hand & bits.trumps
    theirs = out & bits.trumps
    if trumps == hand:
        return highest(hand) if hand > theirs else bits.cheapest(hand)
    if trumps and theirs:
        own, others = trumps.bit_count(), theirs.bit_count()
        if trumps > theirs and (own > 1 or others == 1):
            return bits.richest(trumps & -highest(theirs))
        if own > 1 and own >= others:
            return bits.cheapest(trumps)
    best, most = 0, -999
    for suit in bits.side_suits:
        if cards := hand & suit:
            card, length = highest(cards), cards.bit_count()
            ruffed = theirs and not (ahead & suit and behind & suit)
            if cards > out & suit and not ruffed:
                worth = 30 + (length if bits.trumps.bit_count() < 5 else -length)
            else:
                # With only one card out above them, the second best drives that out.
                higher = (bits.above[card] & out).bit_count()
                card = highest(cards ^ card) if length > 2 and higher == 1 else bits.cheapest(cards)
                worth = 2 * length - bits.points[card]
            if worth > most:
                best, most = card, worth
    return best


def declarer_follows(
    bits: SkatBits, hand: int, legal: int, first: int, second: int, ahead: int, behind: int
) -> int:
    """Win what is worth winning, and throw losers on the rest."""
    out, suit, points = ahead | behind, bits.suit[first], bits.points[first]
    best = second if second & bits.beating[first] else first
    if not (winners := legal & bits.beating[best]):
        return _shed(bits, hand, legal, out)
    if legal & suit:
        if second:
            return bits.richest(winners)
        masters = winners & -(highest(ahead & suit) or 1)
        if masters and (ahead & suit or not ahead & bits.trumps):
            return bits.richest(masters)
        return bits.cheapest(winners if points >= 10 else legal)
    if second:
        points += bits.points[second]
    elif ahead & suit:
        points += bits.points[bits.richest(ahead & suit)] // 2
    loser = _shed(bits, hand, legal, out)
    if bits.above[loser] & out and not loser & bits.trumps and points + bits.points[loser] < 7:
        return loser
    if second or ahead & suit or not ahead & bits.trumps:
        return bits.richest(winners)
    return bits.cheapest(winners & -highest(ahead & bits.trumps) or winners)


def defender_leads(bits: SkatBits, hand: int, declarer: int, is_next: bool) -> int:
    """Cash winners. Otherwise lead a long suit through the declarer, or a short one up to them."""
    trumps, theirs = hand & bits.trumps, declarer & bits.trumps
    if trumps == hand or (trumps > theirs and theirs.bit_count() == 1):
        return highest(trumps) if trumps > theirs else bits.cheapest(trumps)
    best, most = 0, -999
    for suit in bits.side_suits:
        if cards := hand & suit:
            card, length, others = highest(cards), cards.bit_count(), declarer & suit
            if cards > others and (others or not theirs):
                worth = 30 + length
            else:
                bares_ten = others and length == 2 and bits.points[card] >= 10
                card = bits.cheapest(cards)
                worth = (length if is_next else -length) - bits.points[card] - 8 * bool(bares_ten)
                # A suit that the declarer lacks costs a trump.
                worth += 9 * (not others)
            if worth > most:
                best, most = card, worth
    return best


def defender_follows(
    bits: SkatBits,
    hand: int,
    legal: int,
    first: int,
    second: int,
    declarer: int,
    partner: int,
    is_next: bool,
) -> int:
    """Take the declarer's tricks, and add points to those that the partner is likely to take."""
    suit, side = bits.suit[first], legal & ~bits.trumps
    if is_next and not second:
        # The partner has led, and the declarer plays last.
        theirs = declarer & suit
        if theirs or not declarer & bits.trumps:
            if first > theirs and (theirs.bit_count() > 1 or not declarer & bits.trumps):
                return bits.richest(side or legal)
            if winners := legal & bits.beating[first] & -(highest(theirs) or 1):
                return bits.richest(winners)
        return _shed(bits, hand, legal, declarer)
    best = second if second & bits.beating[first] else first
    if second and (best == first) != is_next:
        return bits.richest(side or legal)
    winners, threats = legal & bits.beating[best], partner & bits.above[best]
    if not second and threats.bit_count() > 1 and (not winners or suit == bits.trumps):
        # The declarer has led a low card, which the partner can probably beat.
        return bits.richest(side or legal)
    return bits.richest(winners) if winners else _shed(bits, hand, legal, declarer)
