"""Fast rollouts of climbing games for search, played by the rule of thumb on bit sets."""

from collections.abc import Sequence

from cardcore_rules.climbing.strategy import Strategy


def finishing_order(
    strategy: Strategy,
    hands: list[int],
    side_of: Sequence[int],
    seat: int,
    target: tuple[int, int, int] | None,
    barred: set[int] | None,
) -> list[int]:
    """Play on from the turn of `seat`, and return the remaining seats in finishing order.

    `target` is the seat, shape and strength of the play to beat. `barred` holds the seats that have
    passed, or is None if players may play again after passing.
    """
    players, order, follow = len(hands), [], strategy.follow
    plans, held = [*map(strategy.plan, hands)], [hand.bit_count() for hand in hands]
    owner, shape, strength = target or (-1, 0, 0)
    left = players - held.count(0)
    while True:
        if seat == owner:
            owner = -1
            if barred:
                barred.clear()
        if (hand := hands[seat]) and not (barred and seat in barred):
            plan, side = plans[seat], side_of[seat]
            if owner >= 0:
                group = follow(plan, hand, shape, strength, held[owner], side_of[owner] == side)
            else:
                group = strategy.lead(plan, hand, *neighbours(held, side_of, seat))
            if group:
                owner, (_, shape, strength, cards) = seat, group
                hands[seat] = hand = hand ^ cards
                held[seat] -= shape & 63
                if not hand:
                    order.append(seat)
                    if (left := left - 1) == 1:
                        return [*order, held.index(max(held))]
                elif group in plan:
                    place = plan.index(group)
                    plans[seat] = plan[:place] + plan[place + 1 :]
                else:
                    plans[seat] = strategy.plan(hand)
            elif barred is not None:
                barred.add(seat)
        seat = (seat + 1) % players


def neighbours(held: Sequence[int], side_of: Sequence[int], seat: int) -> tuple[int, int]:
    """Return the size of the smallest opposing hand, and of the next hand if a partner holds it."""
    rival, partner, side = 99, -1, side_of[seat]
    for other in range(seat + 1 - len(held), seat):
        if count := held[other]:
            if side_of[other] != side and count < rival:
                rival = count
            if partner < 0:
                partner = count if side_of[other] == side else 0
    return rival, partner
