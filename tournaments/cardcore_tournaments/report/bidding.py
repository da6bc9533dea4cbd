"""Counts how often each bot's side took fewer tricks than it bid, exactly as many, or more."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import compress, repeat
from operator import sub
from typing import Any

from cardcore_tournaments.planning.run_spec import RunSpec
from cardcore_tournaments.rating.outcomes import side_totals
from cardcore_tournaments.rating.stats import Moments
from cardcore_tournaments.report.block_outline import BlockOutline

_Bid = tuple[int, int, int]
"""A hand size, the number of seats after the dealer's from 0, and the tricks over the bid."""


class BiddingHabits:
    """Counts each bot's bids, except in deals in which a move was made for its side."""

    def __init__(self, spec: RunSpec) -> None:
        seats = range(spec.players)
        self._places = [[(seat - dealer - 1) % len(seats) for seat in seats] for dealer in seats]
        self._by_side = partial(side_totals, spec.sides)
        self._bids: list[Counter[_Bid]] = [Counter() for _ in spec.bots]
        self._leans = [Moments() for _ in spec.bots]
        self._left_out = [0] * len(spec.bots)

    def add(self, blocks: Sequence[BlockOutline]) -> None:
        """Count blocks that were dealt the same cards, which make one observation of the lean."""
        found: dict[int, list[_Bid]] = defaultdict(list)
        for block in blocks:
            spoilt = block.spoilt
            for rotation, (bots, deals) in enumerate(zip(block.seats, block.games, strict=True)):
                rows = [
                    zip(repeat(size), self._places[dealer], self._by_side([*map(sub, won, bids)]))
                    for size, dealer, bids, won, _, _, _, exact_bids, _ in deals
                    if exact_bids
                ]
                for seat, own in enumerate(zip(*rows, strict=True)):
                    if spoilt:
                        numbers = (n for n, deal in enumerate(deals) if deal.exact_bids)
                        fair = ((rotation, number, seat) not in spoilt for number in numbers)
                        found[bots[seat]] += compress(own, fair)
                    else:
                        found[bots[seat]] += own
            for bot, _, _ in {(block.seats[r][seat], r, deal) for r, deal, seat in spoilt}:
                self._left_out[bot] += 1
        for bot, bids in found.items():
            self._bids[bot].update(bids)
            self._leans[bot].add(sum([(over > 0) - (over < 0) for _, _, over in bids]))

    def of(self, bot: int) -> dict[str, Any]:
        """Return what bot.js draws. A row of a chart is a key and the counts short, made, over."""
        bids, leans = self._bids[bot], self._leans[bot]
        tables = [defaultdict[int, list[int]](lambda: [0, 0, 0]) for _ in ("size", "seat")]
        for (size, place, over), count in bids.items():
            for table, key in zip(tables, (size, place), strict=True):
                table[key][1 + (over > 0) - (over < 0)] += count
        by_size, by_seat = ([[key, *table[key]] for key in sorted(table)] for table in tables)
        surplus = sum(over * count for (_, _, over), count in bids.items())
        is_clear = abs(leans.mean) > leans.trusted_radius
        return {
            "bySize": by_size,
            "bySeat": by_seat,
            "surplus": round(surplus / (bids.total() or 1), 2),
            "lean": ("underbids" if leans.mean > 0 else "overbids") if is_clear else None,
            "leftOut": self._left_out[bot],
        }
