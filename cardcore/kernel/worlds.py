"""Samples of the hidden cards. `cards[i]` lies with `owners[i]`: a seat, or the stock."""

from cardcore.kernel import layout as at
from cardcore.kernel.bits import Ints, Rng, below, compiled, inlined, lowest
from cardcore.kernel.referee import apply, copy, give, legal_cards

STOCK = at.SEATS


@compiled
def retrace(r: Ints, states: Ints, moves: Ints, allowed: Ints) -> None:
    """Fill in the state before each move and after the last, from `states[0]`.

    `allowed` loses each card that, had a seat held it, would have made one of its plays illegal.
    """
    for number in range(len(moves)):
        s, move = states[number], moves[number]
        others = 0 if s[at.WAITING] else allowed[s[at.ACTOR]] & s[at.OUT]
        while others:
            other = 1 << lowest(others)
            others ^= other
            if not legal_cards(r, s, other | 1 << (move & 63)) >> (move & 63) & 1:
                allowed[s[at.ACTOR]] &= ~other
        copy(s, states[number + 1])
        apply(r, states[number + 1], move)


@inlined
def swap(cards: Ints, owners: Ints, allowed: Ints, one: int, other: int) -> bool:
    """Exchange two cards, unless that contradicts the play."""
    first, second = cards[one], cards[other]
    if allowed[owners[one]] >> second & allowed[owners[other]] >> first & 1:
        cards[one], cards[other] = second, first
        return True
    return False


@compiled
def shuffle(cards: Ints, owners: Ints, allowed: Ints, rng: Rng) -> None:
    """One Fisher–Yates pass; or, under constraints, swaps that keep all deals equally likely."""
    free = True
    for place in range(len(cards)):
        for owner in range(at.SEATS):
            free &= bool(allowed[owner] >> cards[place] & 1)
    if free:
        for place in range(1, len(cards)):
            swap(cards, owners, allowed, place, below(rng, place + 1))
    else:
        for _ in range(6 * len(cards)):
            swap(cards, owners, allowed, below(rng, len(cards)), below(rng, len(cards)))


@compiled
def deal(known: Ints, cards: Ints, owners: Ints, s: Ints) -> None:
    copy(known, s)
    for place in range(len(cards)):
        if owners[place] != STOCK:
            give(s, owners[place], cards[place])
