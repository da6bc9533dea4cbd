"""The rule of thumb for card play in a null game. `tactics` explains the arguments."""

from cardcore_rules.skat.card_bits import SkatBits, each_bit, highest, lowest


def exposure(cards: int, out: int) -> int:
    """Return by how many cards the others can underplay a holding in one suit. 0 is safe."""
    below = ((out & card - 1).bit_count() - place for place, card in enumerate(each_bit(cards)))
    return max(below, default=0)


def evade(bits: SkatBits, hand: int, legal: int, first: int, second: int, out: int) -> int:
    """As declarer, play just under the trick, or discard from the most exposed suit."""
    suits = [suit for suit in bits.side_suits if legal & suit]
    if not first:

        def danger(suit: int) -> tuple[int, int]:
            under = (out & suit & lowest(legal & suit) - 1).bit_count()
            return max(under - 1, 0) + 9 * (not out & suit), -(out & suit).bit_count()

        return lowest(legal & min(suits, key=danger))
    if legal & bits.suit[first]:
        best = second if second & bits.beating[first] else first
        return highest(legal & best - 1) or lowest(legal)
    return highest(legal & max(suits, key=lambda suit: exposure(hand & suit, out & suit)))


def trap(bits: SkatBits, legal: int, first: int, second: int, declarer: int, is_next: bool) -> int:
    """As defender, stay under the declarer, and get rid of short suits."""
    if not first or not legal & bits.suit[first]:

        def promise(suit: int) -> tuple[bool, int]:
            low, theirs = lowest(legal & suit), declarer & suit
            escapes = 0 if first else (theirs & low - 1).bit_count()
            return theirs > low, -escapes - 2 * (legal & suit).bit_count()

        cards = legal & max((suit for suit in bits.side_suits if legal & suit), key=promise)
        return highest(cards) if first else lowest(cards)
    best = second if second & bits.beating[first] else first
    if is_next and not second:
        can_be_caught = declarer & bits.above[first]
        return highest(legal & first - 1) or lowest(legal) if can_be_caught else highest(legal)
    is_declarers = not second or (best == first) == is_next
    return highest(legal & best - 1 if is_declarers else 0) or highest(legal)
