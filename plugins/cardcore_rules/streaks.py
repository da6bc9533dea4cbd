"""`streaks`: points for making or missing several bids running."""

from collections.abc import Iterable, Sequence

from pydantic import Field

from cardcore import DealResult, Rules, Section, Table, hookimpl
from cardcore.rules import Adjustment, Deal
from cardcore_rules.bidding import made, require_bids
from cardcore_rules.values import ALWAYS, DealCondition, Whole


class Streaks(Section):
    """Points for a run of made bids, or of missed ones. The count then starts again."""

    key = "streaks"

    length: int = Field(5, ge=1, description="How many deals running.")
    made: Whole = Field(10, description="Added for a run of made bids.")
    missed: Whole = Field(-10, description="Added for a run of missed bids.")
    when: DealCondition = Field(
        ALWAYS, description="The deals that count. Others neither lengthen nor break a run."
    )

    @hookimpl
    def cardcore_adjustment(self, table: Table, deals: Sequence[Deal]) -> Adjustment:
        counting = {
            deal.hand_size
            for deal in deals
            if self.when({"cards": deal.hand_size, "players": table.players}, "streaks", "when")
        }

        def counts(result: DealResult) -> bool:
            return result.hand_size in counting and None not in result.bids

        def bonus(results: Sequence[DealResult], seat: int) -> int:
            latest, run = made(table, results[-1], seat), 0
            for result in filter(counts, reversed(results)):
                if made(table, result, seat) != latest:
                    break
                run += 1
            if not counts(results[-1]) or run % self.length:
                return 0
            return self.made if latest else self.missed

        return lambda results: [bonus(results, seat) for seat in range(table.players)]

    def check(self, rules: Rules) -> None:
        require_bids(rules, "streaks")

    def describe(self, rules: Rules) -> Iterable[str]:
        yield (
            f"Making {self.length} bids running adds {self.made}, and missing "
            f"{self.length} running "
            f"adds {self.missed}; the count then starts again."
        )
        if self.when.used:
            yield f"Only deals in which {self.when} count; the others do not break a run."
