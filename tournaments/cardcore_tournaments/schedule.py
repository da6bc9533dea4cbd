"""Who sits where in each block. It depends on the seed and the season alone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, count, islice

from cardcore.seeds import shuffled
from cardcore_tournaments.terms import Terms

# The books on who met whom are kept for a stint of about this many blocks, so that a resumed run
# need not go back further.
_STINT = 2000
_CANDIDATES = 24


@dataclass(frozen=True)
class Season:
    """A stretch of blocks with one field. A new one starts when a bot is benched."""

    start: int
    field: Sequence[int]
    stop: int | None = None
    weights: Sequence[float] | None = None
    """How often each bot of the field plays, from 0 to 1."""


def tables(terms: Terms, season: Season, first: int) -> Iterator[tuple[int, ...]]:
    """The entrant in each seat, for each block of the season from `first` on."""
    if terms.schedule == "paired":
        yield from _paired(terms, first)
        return
    fixed = [bot for bot in terms.featured if bot in season.field and terms.schedule == "gauntlet"]
    rest = len(season.field) - len(fixed) or 1
    length = -(-_STINT // rest) * rest
    for start in count(first - (first - season.start) % length, length):
        groups = _groups(terms, season, start, fixed)
        stop = min(start + length, season.stop or start + length)
        for block, group in islice(
            zip(range(start, stop), groups, strict=False), max(first - start, 0), None
        ):
            yield seat(terms, group, block)
        if stop == season.stop:
            return


def _paired(terms: Terms, first: int) -> Iterator[tuple[int, ...]]:
    """The new bot and then the old one, in the same seat among the same opponents."""
    new, old = terms.featured
    field = [n for n, bot in enumerate(terms.bots) if n not in terms.featured and not bot.error]
    own = terms.sides[0]
    for block in count(first):
        others = shuffled(field, terms.seed, "field", block // 2)
        opponents = (others[place % len(others)] for place in count())
        bot = old if block % 2 else new
        yield tuple(bot if place in own else next(opponents) for place in range(terms.players))


def _groups(terms: Terms, season: Season, start: int, fixed: list[int]) -> Iterator[Sequence[int]]:
    field, seats = season.field, terms.players
    if len(field) <= seats:
        # The first in the order get the extra copies, so each has its turn at being first.
        for block in count(start, len(field)):
            order = shuffled(field, terms.seed, "order", block)
            yield from (order[turn:] + order[:turn] for turn in range(len(field)))
    met: Counter[tuple[int, int]] = Counter()
    passes, waiting = _passes(terms, season, start, fixed), list[list[int]]()
    while True:
        group = [*fixed]
        while len(group) < seats:
            # Nobody plays again until all of the earliest pass have, unless they are seated here.
            place = 0
            while True:
                if place == len(waiting):
                    waiting.append(next(passes))
                free = (bot for bot in waiting[place] if bot not in group)
                if candidates := list(islice(free, _CANDIDATES)):
                    break
                place += 1
            bot = min(
                candidates, key=lambda bot: sum([met.get((bot, other), 0) for other in group])
            )
            waiting[place].remove(bot)
            waiting = [line for line in waiting if line]
            group.append(bot)
        for one, other in combinations(group, 2):
            met[one, other] = met[other, one] = met[one, other] + 1
        yield group


def _passes(terms: Terms, season: Season, start: int, fixed: list[int]) -> Iterator[list[int]]:
    """The field, shuffled again and again. A bot of weight 0.5 is in every second pass."""
    weights = dict(zip(season.field, season.weights or [1.0] * len(season.field), strict=True))
    order = shuffled(season.field, terms.seed, "credit", start)
    credit = {bot: place / len(order) for place, bot in enumerate(order)}
    for number in count():
        due = []
        for bot in season.field:
            credit[bot] += weights[bot]
            if credit[bot] >= 1 and bot not in fixed:
                credit[bot] -= 1
                due.append(bot)
        yield list(shuffled(due, terms.seed, f"pass {start}", number))


def seat(terms: Terms, group: Sequence[int], block: int) -> tuple[int, ...]:
    """Deal the bots out to the sides. Copies fill what is left, as partners where they can be."""
    sides = terms.sides
    if len(group) == terms.players:
        return shuffled(group, terms.seed, "seats", block)
    teams = [group[n :: len(sides)] or [group[n % len(group)]] for n in range(len(sides))]
    table = [0] * terms.players
    for side, team in zip(sides, shuffled(teams, terms.seed, "seats", block), strict=True):
        for place, chair in enumerate(side):
            table[chair] = team[place % len(team)]
    return tuple(table)
