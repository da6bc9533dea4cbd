"""Lists the combinations in a hand.

Every single and every natural set is listed. Other plays that differ only in their suits, or in
which wild cards they use, are represented by one move.
"""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import chain, combinations, permutations, zip_longest
from typing import NamedTuple

from cardcore import Card, Combination
from cardcore_rules.climbing.hands import (
    BOMB,
    FULL_HOUSE,
    JOKER_BITS,
    KIND_NAMES,
    LEVELS,
    NATURAL,
    ONE_SUIT,
    RUN_KINDS,
    SET,
    SUITED,
    TOP_BITS,
    TOP_LEVEL,
    CardBits,
    at_level,
    bits_of,
    in_one_suit,
    level_of,
    lowest,
    shape_of,
    size_of,
    up_to,
)

Needs = list[tuple[int, int]]
"""The `(level, number of cards)` pairs that a play needs."""
BySize = tuple[tuple[Combination, ...], ...]
"""Plays grouped by size: those of one card, then those of two, and so on."""


class Allowed(NamedTuple):
    """Says which combinations a game has."""

    places: tuple[tuple[Card, int], ...]
    """Each card, paired with the index of its bit."""
    wild: int
    largest_set: int
    shortest_runs: tuple[tuple[int, int], ...]
    """A `(cards per rank, minimum number of ranks)` pair for each kind of run."""
    highest_in_run: int
    suited_runs: bool
    full_house: bool
    bombs: bool
    suits_break_ties: bool


class Combinations:
    """Finds the plays that a hand can make under one game's rules."""

    def __init__(self, allowed: Allowed) -> None:
        self.allowed, self.bits = allowed, CardBits(allowed.places)
        self._levels = sorted(self.bits.rank_names)
        self._set_cards = [
            (0xF << 4 * level, 0xF << 4 * level | allowed.wild >> 4 * level << 4 * level)
            for level in range(LEVELS)
        ]
        """For each level, the mask of its own cards, and that mask plus the usable wild cards."""
        # Whole hands seldom recur, but their parts do, and building a play costs more than a cache
        # look-up.
        self._sets_in, self._set = cache(self._list_sets), cache(self._make_set)
        self._runs_in = lru_cache(maxsize=1 << 14)(self._list_runs)

    def leads(self, hand: int) -> list[Combination]:
        allowed, by_size = self.allowed, zip_longest(*self._sets(hand, 0), fillvalue=())
        found = [*chain.from_iterable(chain.from_iterable(by_size))]
        for width, shortest in allowed.shortest_runs:
            found += self._runs(hand, width, shortest, allowed.highest_in_run + 1)
        if allowed.full_house:
            found += self._full_houses(hand)
        return found + self._bombs(hand) if allowed.bombs else found

    def beating(self, hand: int, target: Combination) -> list[Combination]:
        shape, rank = shape_of(target), target.rank
        size, kind = shape & 63, shape & ~63
        alike: Iterable[Combination] = ()
        if kind == SET:
            levels = self._sets(hand, rank >> 3)
            alike = [move for sets in levels if len(sets) >= size for move in sets[size - 1]]
        elif kind == FULL_HOUSE:
            alike = self._full_houses(hand)
        elif kind != BOMB:
            width = kind // 64
            alike = self._runs(hand, width, size // width, size // width)
        found = [move for move in alike if move.rank > rank]
        if self.allowed.bombs:
            found += [bomb for bomb in self._bombs(hand) if kind != BOMB or bomb.rank > rank]
        return found

    def every(self) -> list[Combination]:
        """Return one play for each action that is possible in this game."""
        return self.leads(self.bits.deck)

    def natural_strength(self, cards: int) -> int:
        top = cards.bit_length() - 1
        return (top >> 2 << 3) + NATURAL + (top & 3 if self.allowed.suits_break_ties else 0)

    def _sets(self, hand: int, low: int) -> list[BySize]:
        """Return the hand's sets at each level from `low` upwards."""
        return [self._sets_in(hand & usable) for own, usable in self._set_cards[low:] if hand & own]

    def _list_sets(self, cards: int) -> BySize:
        """Return the sets that one level's cards can form with the wild cards above them.

        A set ranks as its lowest card, so only higher wild cards may join it.
        """
        own, by_size = at_level(cards, level_of(cards & -cards)), []
        for size in range(1, min(self.allowed.largest_set, cards.bit_count()) + 1):
            is_bomb = size == 4 and self.allowed.bombs
            sets = [] if is_bomb else [*map(sum, combinations(bits_of(own), size))]
            if size > 1 and cards != own:
                kept = lowest(own, size - 1)
                sets.append(kept | lowest(cards ^ own, size - kept.bit_count()))
            by_size.append(tuple([self._set(chosen, SET) for chosen in sets]))
        return tuple(by_size)

    def _make_set(self, chosen: int, kind: int) -> Combination:
        cards, level = self.bits.cards(chosen), level_of(chosen & -chosen)
        name = "single" if len(cards) == 1 else KIND_NAMES[kind]
        if level == level_of(chosen):
            action = f"{name} {' '.join(map(str, cards))}"
            return Combination(cards, name, self.natural_strength(chosen), action=action)
        rank = self.bits.rank_names[level]
        action = f"set of {len(cards)}, {rank}, wild"
        return Combination(cards, name, 8 * level, " ".join([rank] * len(cards)), action)

    def _bombs(self, hand: int) -> list[Combination]:
        fours = hand & hand >> 1 & hand >> 2 & hand >> 3 & ONE_SUIT
        return [self._set(0xF * bit, BOMB) for bit in bits_of(fours)]

    def _runs(self, hand: int, width: int, shortest: int, longest: int) -> list[Combination]:
        """Return the runs of `shortest` to `longest` ranks, with `width` cards of each rank."""
        # A wild two only copies a card, which is of no use in a plain run.
        wild = hand & self.allowed.wild & (JOKER_BITS if width == 1 else -1)
        usable, found = up_to(hand, width), list[Combination]()
        held = (hand | hand >> 1 | hand >> 2 | hand >> 3) & ONE_SUIT
        most_gaps, spare = size_of(wild & JOKER_BITS) // width, size_of(wild)
        end = self.allowed.highest_in_run + 2
        lows = [*range(end)]
        for length in range(shortest, longest + 1):
            span = (1 << 4 * length) - 1
            least_ranks, least_cards = length - most_gaps, width * length - spare
            # A range of ranks that cannot be filled cannot be filled when it is longer either.
            lows = [
                low
                for low in lows
                if size_of(held >> 4 * low & span) >= least_ranks
                and size_of(usable >> 4 * low & span) >= least_cards
                and low + length < end
            ]
            if not lows:
                break
            for low in lows:
                found += self._runs_in(hand & span << 4 * low | wild, width, low, length)
        return found

    def _list_runs(self, hand: int, width: int, low: int, length: int) -> tuple[Combination, ...]:
        """Return the runs over one stretch of ranks."""
        allowed, names, levels = self.allowed, self.bits.rank_names, range(low, low + length)
        if any(level not in names for level in levels):
            return ()
        kind, jokers = KIND_NAMES[RUN_KINDS[width]], hand & allowed.wild & JOKER_BITS
        suited, top = width == 1 and allowed.suited_runs, levels[-1]
        needs, found = [(level, width) for level in levels], []
        action = f"{kind} {names[low]} to {names[top]}"
        for cards in self._natural_runs(hand, needs, mixed=suited):
            shown, strength = self.bits.cards(cards), self.natural_strength(cards)
            suit = f", top {shown[-1].suit}" if allowed.suits_break_ties else ""
            found.append(Combination(shown, kind, strength, action=action + suit))
        found += self._with_wild(hand, needs, kind, 8 * top, action)
        least = max(length - jokers.bit_count(), 1)
        for place in range(4 * suited):
            cards = hand & ONE_SUIT << place
            if size_of(cards) < least:
                continue
            shown = self.bits.cards(cards)
            name = f"{action} in {shown[0].suit}"
            if len(shown) == length:
                strength = SUITED + self.natural_strength(cards)
                found.append(Combination(shown, kind, strength, action=name))
            found += self._with_wild(
                cards | jokers, needs, kind, SUITED + 8 * top, name, str(shown[0].suit)
            )
        return tuple(found)

    def _natural_runs(self, hand: int, needs: Needs, mixed: bool) -> Iterator[int]:
        """Yield the run that uses the lowest suits, or one per top card if suits break ties."""
        *body, (top, width) = needs
        below = sum(lowest(at_level(hand, level), width) for level, _ in body)
        if below.bit_count() < width * len(body):
            return
        tops = at_level(hand, top)
        for card in [*bits_of(tops)][width - 1 :]:
            cards = below | lowest(tops, width - 1) | card
            if mixed and in_one_suit(cards):
                others = (at_level(hand, level) & ~cards for level, _ in body)
                if not (other := lowest(next(filter(None, others), 0), 1)):
                    continue
                cards ^= at_level(cards, level_of(other)) | other
            yield cards
            if not self.allowed.suits_break_ties:
                return

    def _full_houses(self, hand: int) -> Iterator[Combination]:
        names, kind = self.bits.rank_names, KIND_NAMES[FULL_HOUSE]
        jokers = (hand & self.allowed.wild & JOKER_BITS).bit_count()
        levels = [n for n in self._levels if n <= TOP_LEVEL and (jokers > 1 or at_level(hand, n))]
        for three, two in permutations(levels, 2):
            triple, pair = lowest(at_level(hand, three), 3), lowest(at_level(hand, two), 2)
            action = f"{kind} {names[three]} with {names[two]}"
            if (triple | pair).bit_count() == 5:
                cards = self.bits.cards(triple) + self.bits.cards(pair)
                yield Combination(cards, kind, 8 * three + NATURAL, action=action)
            yield from self._with_wild(hand, [(three, 3), (two, 2)], kind, 8 * three, action)

    def _with_wild(
        self, hand: int, needs: Needs, kind: str, strength: int, action: str, suit: str = ""
    ) -> list[Combination]:
        """Return the play that uses the fewest and lowest wild cards, but at least one.

        The list is empty if there is no such play.
        """
        wild = self.allowed.wild
        if not hand & wild:
            return []
        kept = [lowest(at_level(hand, level), count) for level, count in needs]
        natural = sum(part for part in kept)
        spare = hand & wild & ~natural
        if size_of(natural) == sum(count for _, count in needs):
            # The wild card replaces a natural card, preferably of a rank of which the hand has
            # more.
            best, most = -1, -1
            for place, (level, count) in enumerate(needs):
                more = size_of(at_level(hand & ~natural, level))
                may_copy = spare and count > 1 and not kept[place] & wild
                if more > most and (spare & JOKER_BITS or may_copy):
                    best, most = place, more
            if best < 0:
                return []
            freed = kept[best] ^ lowest(kept[best], needs[best][1] - 1)
            kept[best], natural = kept[best] ^ freed, natural ^ freed
        if not natural & ~wild:
            return []
        parts = kept.copy()
        # Only jokers can make up a rank that has no natural card, or stand for twos.
        for only_jokers in (True, False):
            for place, (_, count) in enumerate(needs):
                own = kept[place]
                if only_jokers == (not own or bool(own & wild & TOP_BITS)):
                    added = lowest(
                        spare & JOKER_BITS if only_jokers else spare, count - size_of(own)
                    )
                    if size_of(own | added) < count:
                        return []
                    parts[place], spare = own | added, spare ^ added
        cards = tuple([card for part in parts for card in self.bits.cards(part)])
        ranks = [self.bits.rank_names[level] + suit for level, count in needs for _ in range(count)]
        return [Combination(cards, kind, strength, " ".join(ranks), f"{action}, wild")]


combinations_for = lru_cache(maxsize=32)(Combinations)
