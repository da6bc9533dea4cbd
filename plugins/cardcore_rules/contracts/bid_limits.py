"""Limits on the bids that depend on an auction or on the totals."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from math import inf

from cardcore import DealRules, State
from cardcore.rulekit import MAX_DEALS, Outcome, Tables
from cardcore_rules.common.formula import Formula
from cardcore_rules.common.values import MAX_CARRIED, capped
from cardcore_rules.contracts.auction.phases import contracts_of
from cardcore_rules.contracts.bids import BidRange, CappedRange
from cardcore_rules.contracts.declarer import CONTRACT, DECLARER

BY_AUCTION = ("contract", "declarer")
BY_STATE = (*BY_AUCTION, "round", "total", "behind")
_SOME = (*range(12), 50, 100, 1000, MAX_CARRIED)


@dataclass(frozen=True)
class VaryingRange:
    """Allows the bids between two formulas, which are evaluated for each bidder.

    If the limits leave no bid, the lower limit is allowed. The hook is ignored if it could forbid
    the only bid.
    """

    kind: type[BidRange]
    lowest: Formula | None
    highest: Formula | None
    hook: Formula

    def __call__(self, state: State) -> Sequence[int]:
        outcome, seat, cards = Outcome.so_far(state), state.actor, state.deal.hand_size
        values = {
            "cards": cards,
            "players": state.rules.players,
            "contract": outcome.details.get(CONTRACT) or 0,
            "declarer": int(outcome.details.get(DECLARER) == seat),
            "round": outcome.number,
            "total": capped(outcome.totals[seat]),
            "behind": capped(outcome.behind[seat]),
        }
        low = min(max(self.lowest(values), 0), cards) if self.lowest else 0
        high = max(min(self.highest(values), cards), low) if self.highest else cards
        return self.kind(tuple(range(low, high + 1)), low < high and bool(self.hook(values)))(state)

    def tabulate(self, tables: Tables) -> bool:
        def source(formula: Formula | None, usual: str) -> str:
            # In `Tables`, `declarer` is also true for a partner, and `bidder` is the declarer
            # alone.
            return re.sub(r"\bdeclarer\b", "bidder", formula.source) if formula else usual

        tables.bid_limits = (
            source(self.lowest, "0"),
            source(self.highest, "cards"),
            source(self.hook, "0"),
        )
        tables.cap_sides = self.kind is CappedRange
        return True

    def check(self, players: int, deal: DealRules) -> None:
        """Test the formulas on sample values, to raise at load time any error that play would."""
        domains: dict[str, Sequence[int]] = {
            "cards": [deal.hand_size],
            "players": [players],
            "contract": sorted({0, *contracts_of(deal.phases)}),
            "declarer": (0, 1),
            "round": (*range(1, 12), MAX_DEALS),
            "total": sorted({*_SOME, *(-number for number in _SOME)}),
            "behind": _SOME,
        }
        limits = {name: values[-1] for name, values in domains.items()}
        for key, formula in ("min", self.lowest), ("max", self.highest), ("hook", self.hook):
            if formula and formula.bound(limits) == inf:
                for values in product(*map(domains.__getitem__, formula.used)):
                    formula(dict(zip(formula.used, values, strict=True)), "bidding", key)
