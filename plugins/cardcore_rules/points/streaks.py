"""`streaks`: points for making or missing several bids running."""

from collections.abc import Iterable, Sequence

from pydantic import Field

from cardcore import Deal, DealResult, Rules, Section, Table, hookimpl
from cardcore.rulekit import MAX_DEALS
from cardcore_rules.common.answers import Adjustment
from cardcore_rules.common.bounds import SeatBonus
from cardcore_rules.common.values import ALWAYS, DealCondition, Whole, hands_of, sizes_where, worth
from cardcore_rules.contracts.bids import made, require_bids


class Streaks(Section):
    """`streaks` adds points for making, or for missing, several bids in a row.

    The count starts again after each streak.
    """

    key = "streaks"

    length: int = Field(
        5, ge=1, le=MAX_DEALS, description="The number of consecutive deals that make a streak."
    )
    made: Whole = Field(10, description="The points added for a streak of made bids.")
    missed: Whole = Field(-10, description="The points added for a streak of missed bids.")
    when: DealCondition = Field(
        ALWAYS,
        description="A condition that selects the deals that count. Other deals neither extend "
        "nor break a streak.",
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

        form = {"streak": (self.length, self.made, self.missed), "streak_hands": counting}
        return SeatBonus(
            bonus, lambda _: -(-max(self.made, self.missed) // self.length), form, "a streak"
        )

    def check(self, rules: Rules) -> None:
        require_bids(rules, "streaks")

    def unused(self, rules: Rules) -> Iterable[tuple[str, str]]:
        if not sizes_where(self.when, rules):
            yield "when", "It is not true in any deal, so there are no streaks."

    def describe(self, rules: Rules) -> Iterable[str]:
        if not (sizes := sizes_where(self.when, rules)):
            return
        yield (
            f"Making {self.length} bids running {worth(self.made)}, and missing {self.length} "
            f"running {worth(self.missed)}; the count then starts again."
        )
        if sizes != {deal.hand_size for deal in rules.deals}:
            yield f"Only deals with {hands_of(sizes)} count; the others do not break a run."
