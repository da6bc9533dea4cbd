"""Deals cards at random, subject to constraints on which cards each hand may hold."""

import random
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")


def place(
    cards: Sequence[T],
    counts: Sequence[int],
    may_hold: Callable[[int, T], object],
    rng: random.Random,
) -> tuple[list[list[T]], list[T]]:
    """Return hands of `counts` cards, and the stock. All allowed deals are about equally likely."""
    owners = [seat for seat, count in enumerate(counts) for _ in range(count)]
    owners += [-1] * (len(cards) - len(owners))
    pool = rng.sample(cards, len(cards))

    def fits(slot: int, card: T) -> object:
        return owners[slot] < 0 or may_hold(owners[slot], card)

    def mend(slot: int, start: int, tried: set[int]) -> bool:
        """Find an augmenting path: swap cards along a chain of slots until every one fits."""
        for other in rng.sample(range(len(pool)), len(pool)):
            if other not in tried and fits(slot, pool[other]):
                tried.add(other)
                pool[slot], pool[other] = pool[other], pool[slot]
                if fits(other, pool[other]) or other > start or mend(other, start, tried):
                    return True
                pool[slot], pool[other] = pool[other], pool[slot]
        return False

    mended = False
    for slot in range(len(pool)):
        if not fits(slot, pool[slot]):
            mended = True
            if not mend(slot, slot, {slot}):
                raise ValueError("no deal fits the cards that were played")
    # The repairs bias the deal. Random swaps that respect the constraints remove most of the bias.
    if mended:
        by_seat = [{card for card in cards if may_hold(s, card)} for s in range(len(counts))]
        by_seat.append({*cards})
        allowed, size, uniform = [by_seat[owner] for owner in owners], len(pool), rng.random
        for _ in range(8 * size):
            one, other = int(uniform() * size), int(uniform() * size)
            if pool[other] in allowed[one] and pool[one] in allowed[other]:
                pool[one], pool[other] = pool[other], pool[one]
    dealt = iter(pool)
    return [[next(dealt) for _ in range(count)] for count in counts], [*dealt]
