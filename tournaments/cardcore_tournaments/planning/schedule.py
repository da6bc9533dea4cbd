"""Decides who sits where in each block, from the run's spec and the period alone."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, count, cycle, islice

from cardcore.model.seeds import shuffled
from cardcore_tournaments.planning.run_spec import RunSpec

# The count of which bots have met is reset after about this many blocks, so that a resumed run
# never has to recompute more than that.
_RECOUNT_BLOCKS = 2000
_CANDIDATES = 24


@dataclass(frozen=True)
class Period:
    """A range of blocks with one field of bots and one set of weights. Benching a bot ends it."""

    start: int
    field: Sequence[int]
    stop: int | None = None
    weights: Sequence[float] | None = None
    """How often each bot of the field plays, from 0 to 1."""


def tables(spec: RunSpec, period: Period, first: int) -> Iterator[tuple[int, ...]]:
    """Yield each block's table (the entrant in each seat), from block `first` of the period on."""
    if spec.schedule == "paired":
        yield from _paired(spec, first)
        return
    fixed = [bot for bot in spec.featured if bot in period.field and spec.schedule == "gauntlet"]
    rest = len(period.field) - len(fixed) or 1
    length = -(-_RECOUNT_BLOCKS // rest) * rest
    for start in count(first - (first - period.start) % length, length):
        stop = min(start + length, period.stop or start + length)
        groups = zip(range(start, stop), _groups(spec, period, start, fixed), strict=False)
        for block, group in islice(groups, max(first - start, 0), None):
            yield seat(spec, group, block)
        if stop == period.stop:
            return


def _paired(spec: RunSpec, first: int) -> Iterator[tuple[int, ...]]:
    """Yield tables in pairs: the new bot and then the old one, against the same opponents."""
    new, old = spec.featured
    field = [n for n, bot in enumerate(spec.bots) if n not in spec.featured and not bot.error]
    for block in count(first):
        yield against_field(spec, old if block % 2 else new, field, block // 2)


def against_field(spec: RunSpec, bot: int, field: Sequence[int], draw: int) -> tuple[int, ...]:
    """Return a table with `bot` on the first side. One `draw` gives any bot the same opponents."""
    others = shuffled(field, spec.seed, "field", draw)
    opponents = cycle(others)
    table = dict.fromkeys(spec.sides[0], bot)
    for place in range(spec.players):
        if place not in table:
            side = next(side for side in spec.sides if place in side)
            table |= dict.fromkeys(side if spec.partners == "copies" else [place], next(opponents))
    return tuple(table[place] for place in range(spec.players))


def _groups(spec: RunSpec, period: Period, start: int, fixed: list[int]) -> Iterator[Sequence[int]]:
    field, seats = period.field, spec.bots_per_table
    if len(field) <= seats:
        # The first bots in the order get the extra copies, so the order rotates.
        for block in count(start, len(field)):
            order = shuffled(field, spec.seed, "order", block)
            yield from (order[turn:] + order[:turn] for turn in range(len(field)))
    met: Counter[tuple[int, int]] = Counter()
    passes, waiting = _passes(spec, period, start, fixed), list[list[int]]()
    while True:
        group = [*fixed]
        while len(group) < seats:
            # A bot plays again only once the rest of the earliest pass have played, or are already
            # at this table.
            for place in count():
                if place == len(waiting):
                    waiting.append(next(passes))
                free = (bot for bot in waiting[place] if bot not in group)
                if candidates := list(islice(free, _CANDIDATES)):
                    break
            bot = min(candidates, key=lambda bot: sum([met.get((bot, b), 0) for b in group]))
            waiting[place].remove(bot)
            waiting = [line for line in waiting if line]
            group.append(bot)
        for one, other in combinations(group, 2):
            met[one, other] = met[other, one] = met[one, other] + 1
        yield group


def _passes(spec: RunSpec, period: Period, start: int, fixed: list[int]) -> Iterator[list[int]]:
    """Yield shuffled passes through the field. A bot of weight 0.5 is in every second pass."""
    weights = dict(zip(period.field, period.weights or [1.0] * len(period.field), strict=True))
    order = shuffled(period.field, spec.seed, "credit", start)
    credit = {bot: place / len(order) for place, bot in enumerate(order)}
    for number in count():
        due = []
        for bot in period.field:
            credit[bot] += weights[bot]
            if credit[bot] >= 1 and bot not in fixed:
                credit[bot] -= 1
                due.append(bot)
        yield list(shuffled(due, spec.seed, f"pass {start}", number))


def seat(spec: RunSpec, group: Sequence[int], block: int) -> tuple[int, ...]:
    """Assign a group of bots to seats. Copies fill the rest, as partners where possible."""
    sides = spec.sides
    if len(group) == spec.players:
        return shuffled(group, spec.seed, "seats", block)
    teams = [group[n :: len(sides)] or [group[n % len(group)]] for n in range(len(sides))]
    table = [0] * spec.players
    for side, team in zip(sides, shuffled(teams, spec.seed, "seats", block), strict=True):
        for place, position in enumerate(side):
            table[position] = team[place % len(team)]
    return tuple(table)


def seated(table: tuple[int, ...], rotation: int) -> tuple[int, ...]:
    """Return the entrant in each seat for one rotation of a block's table."""
    return table[rotation:] + table[:rotation]
