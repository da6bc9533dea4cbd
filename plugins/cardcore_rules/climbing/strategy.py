"""A fast strategy for climbing: split the hand into few combinations, and shed the low ones."""

from functools import lru_cache

from cardcore_rules.climbing.combinations import Combinations
from cardcore_rules.climbing.hands import (
    BOMB_SHAPE,
    FULL_HOUSE,
    LEVELS,
    NATURAL,
    RUN,
    RUN_KINDS,
    SUITED,
    TOP_LEVEL,
    in_one_suit,
    lowest,
)

Group = tuple[int, int, int, int]
"""A combination as `(lowest level, shape, strength, cards)`. A bomb's level is above all others."""

_HIGH = TOP_LEVEL - 1
"""Cards from this level up are kept for winning rounds."""
_MIDDLE = 8
_FEW_CARDS = 3


class Strategy:
    """Chooses plays from a *plan*, which is a hand split into groups and sorted from the lowest."""

    def __init__(self, combinations: Combinations) -> None:
        self.allowed, self._strength = combinations.allowed, combinations.natural_strength
        self.plan = lru_cache(maxsize=8192)(self._plan)

    def _plan(self, hand: int) -> tuple[Group, ...]:
        allowed, strength = self.allowed, self._strength
        groups: list[Group] = []
        counts = [(hand >> shift & 0xF).bit_count() for shift in range(0, 4 * LEVELS, 4)]
        while allowed.bombs and 4 in counts:
            level = counts.index(4)
            cards, counts[level] = 0xF << 4 * level, 0
            groups.append((LEVELS + level, BOMB_SHAPE, strength(cards), cards))
            hand ^= cards
        for width, shortest in allowed.shortest_runs:
            while counts.count(width) > 1 and (levels := self._best_run(counts, width, shortest)):
                cards = 0
                for level in levels:
                    cards |= lowest(hand & 0xF << 4 * level, width)
                    counts[level] -= width
                suited = width == 1 and allowed.suited_runs and in_one_suit(cards)
                shape = RUN_KINDS[width] + width * len(levels)
                groups.append((levels[0], shape, strength(cards) + SUITED * suited, cards))
                hand ^= cards
        while allowed.full_house and 3 in counts[:_HIGH] and 2 in counts[:_HIGH]:
            three, two = counts.index(3), counts.index(2)
            cards, counts[three], counts[two] = hand & (0xF << 4 * three | 0xF << 4 * two), 0, 0
            groups.append((min(three, two), FULL_HOUSE + 5, 8 * three + NATURAL, cards))
            hand ^= cards
        while hand:
            level = hand.bit_length() - 1 >> 2
            cards = hand & 0xF << 4 * level
            if (size := cards.bit_count()) > allowed.largest_set:
                cards = lowest(cards, size := allowed.largest_set)
            groups.append((level, size, strength(cards), cards))
            hand ^= cards
        return tuple(sorted(groups))

    def _best_run(self, counts: list[int], width: int, shortest: int) -> range | None:
        """Return the levels of the run that saves the most turns, or None if no run saves any."""
        best, most, end = None, 10, self.allowed.highest_in_run + 1
        for low in range(end + 1 - shortest):
            gain, level = 0, low
            while level < end and (count := counts[level]) >= width:
                # Using up a rank saves a turn, but leaving one card of it makes a poor single.
                if count == width:
                    gain += 10 if level < _HIGH else 4
                else:
                    gain -= 3 if count == width + 1 else 1
                level += 1
                if gain > most and level - low >= shortest:
                    best, most = range(low, level), gain
        return best

    def lead(self, plan: tuple[Group, ...], hand: int, rival: int, next_partner: int) -> Group:
        """Return the group to lead.

        `rival` is the size of the smallest opposing hand. `next_partner` is the size of the next
        hand if a partner holds it, and otherwise 0.
        """
        first = plan[0]
        if len(plan) == 1:
            return first
        if first[1] < RUN and not hand & ~self.allowed.wild & ~first[3]:
            size = hand.bit_count()
            if size <= self.allowed.largest_set:
                return first[0], size, 8 * first[0], hand
        if len(plan) == 2 and plan[1][0] >= TOP_LEVEL:
            return plan[1]
        if next_partner in (1, 2):
            for group in plan:
                if group[1] == next_partner and group[0] < _HIGH:
                    return group
        if rival <= 2 and first[1] == rival:
            for group in plan:
                if group[1] != rival and group[1] != BOMB_SHAPE:
                    return group
            return plan[-1]
        return first

    def follow(
        self, plan: tuple[Group, ...], hand: int, shape: int, strength: int, held: int, friend: bool
    ) -> Group | None:
        """Return the group with which to beat a play, or None to pass.

        The player who made that play still holds `held` cards, and is a partner if `friend` is
        true.
        """
        for group in plan:
            if group[1] == shape and group[2] > strength:
                if friend and len(plan) > 2 and (group[0] >= _MIDDLE or shape >= RUN):
                    return None
                return group
        if friend and len(plan) > 1:
            return None
        urgent = 0 < held <= _FEW_CARDS or len(plan) <= 2
        if shape < RUN and (made := self._make_set(plan, hand, shape, strength, urgent)):
            return made
        if plan[-1][1] == BOMB_SHAPE != shape and (urgent or len(plan) <= 3):
            return next(group for group in plan if group[1] == BOMB_SHAPE)
        return None

    def _make_set(
        self, plan: tuple[Group, ...], hand: int, size: int, strength: int, urgent: bool
    ) -> Group | None:
        """Make a set by splitting a larger set, or by adding wild cards to a smaller one."""
        wild = hand & self.allowed.wild
        for level, shape, own, cards in plan:
            if shape >= RUN or own <= strength:
                continue
            if shape > size:
                if urgent or level >= _HIGH:
                    part = lowest(cards, size)
                    if (own := self._strength(part)) > strength:
                        return level, size, own, part
            elif wild and 8 * level > strength and (urgent or size - shape == 1):
                above = wild >> 4 * level + 4 << 4 * level + 4
                if above.bit_count() >= size - shape and (urgent or level < TOP_LEVEL):
                    return level, size, 8 * level, cards | lowest(above, size - shape)
        return None

    def burden(self, hand: int) -> int:
        """Estimate how hard a hand is to shed. The lower a group is, the more it adds."""
        return sum(_HIGH + 1 - min(group[0], LEVELS + 1) + 2 for group in self.plan(hand))
