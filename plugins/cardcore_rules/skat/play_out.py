"""Fast rollouts of Skat for search, played by the rule of thumb on bit sets."""

from collections.abc import Sequence

from cardcore import State, View
from cardcore_rules.skat import null_tactics, tactics
from cardcore_rules.skat.card_bits import SkatBits
from cardcore_rules.skat.valuation import NULL


def choose_card(
    bits: SkatBits,
    role: int,
    hand: int,
    legal: int,
    first: int,
    second: int,
    ahead: int,
    behind: int,
) -> int:
    """Return the card that the rule of thumb plays.

    `role` is the seat's offset from the declarer. `tactics` explains the other arguments.
    """
    if not role:
        if bits.trump is NULL:
            return null_tactics.evade(bits, hand, legal, first, second, ahead | behind)
        if first:
            return tactics.declarer_follows(bits, hand, legal, first, second, ahead, behind)
        return tactics.declarer_leads(bits, legal, ahead, behind)
    is_next = role == 2
    declarer, partner = (ahead, behind) if is_next else (behind, ahead)
    if bits.trump is NULL:
        return null_tactics.trap(bits, legal, first, second, declarer, is_next)
    if first:
        return tactics.defender_follows(
            bits, hand, legal, first, second, declarer, partner, is_next
        )
    return tactics.defender_leads(bits, legal, declarer, is_next)


def possible_cards(bits: SkatBits, table: State | View) -> list[int]:
    """Return, for each seat, the cards of the suits that it has never failed to follow."""
    possible, bit = [-1, -1, -1], bits.bit
    tricks = [(trick.seats, trick.cards) for trick in table.tricks]
    for seats, cards in (*tricks, (table.trick_order, table.trick)):
        for place in range(1, len(cards)):
            if not bit[cards[place]] & (suit := bits.suit[bit[cards[0]]]):
                possible[seats[place]] &= ~suit
    return possible


def play_tricks(
    bits: SkatBits,
    hands: list[int],
    possible: list[int],
    skat: int,
    is_hand: bool,
    role: int,
    trick: Sequence[int] = (),
) -> tuple[int, int, int]:
    """Play the remaining tricks, starting with the turn of `role`.

    The lists are indexed by role, so the declarer comes first. Return the declarer's points and
    tricks, and the defenders' tricks, counting only the tricks completed here.
    """
    first, second = (*trick, 0, 0)[:2]
    live, points, won, lost = hands[0] | hands[1] | hands[2] | skat, 0, 0, 0
    suits, beating, worth = bits.suit, bits.beating, bits.points
    while hand := hands[role]:
        card = legal = (hand & suits[first] or hand) if first else hand
        if legal & legal - 1:
            out = live ^ hand if role or is_hand else live ^ hand ^ skat
            ahead, behind = out & possible[role - 2], out & possible[role - 1]
            card = choose_card(bits, role, hand, legal, first, second, ahead, behind)
        hands[role], live = hand ^ card, live ^ card
        if first and not card & suits[first]:
            possible[role] &= ~suits[first]
        if not second:
            first, second, role = first or card, first and card, (role + 1) % 3
            continue
        best, winner = (second, role - 1) if second & beating[first] else (first, role - 2)
        role = role if card & beating[best] else winner % 3
        if role:
            lost += 1
        else:
            points, won = points + worth[first] + worth[second] + worth[card], won + 1
            if bits.trump is NULL:
                break
        first = second = 0
    return points, won, lost
