"""`clean_sets`: points for a whole segment of the deals without a miss."""

from collections.abc import Iterable, Sequence

from pydantic import Field

from cardcore import Deal, DealResult, Rules, Section, Table, hookimpl
from cardcore.rulekit import listing
from cardcore_rules.common.answers import Adjustment
from cardcore_rules.common.bounds import SeatBonus
from cardcore_rules.common.values import Whole, scheduled
from cardcore_rules.contracts.bids import made, require_bids


class CleanSets(Section):
    """`clean_sets` adds a bonus for making every bid in a set of deals.

    Each item of `deals` is one set.
    """

    key = "clean_sets"

    bonus: Whole = Field(0, description="The points added for a clean set.")
    best_deal: int = Field(
        1,
        ge=0,
        le=100,
        description="How many extra times the player's best score of the set is added.",
    )

    @hookimpl
    def cardcore_adjustment(self, table: Table, deals: Sequence[Deal]) -> Adjustment:
        def bonus(results: Sequence[DealResult], seat: int) -> int:
            if deals[-1].segment.extra and results[-1].number >= len(deals) - 1:
                return 0
            place = results[-1].number % len(deals)
            numbers = deals[place].numbers
            if place != numbers[-1]:
                return 0
            played = [result for result in results[-len(numbers) :] if None not in result.bids]
            if not played or not all(made(table, result, seat) for result in played):
                return 0
            best = max(result.scores[seat] - result.adjustments[seat] for result in played)
            return self.bonus + self.best_deal * best

        form = {"clean_set": (self.bonus, self.best_deal)}
        return SeatBonus(
            bonus, lambda best: self.bonus + self.best_deal * best, form, "a clean set"
        )

    def check(self, rules: Rules) -> None:
        require_bids(rules, "clean_sets")

    def unused(self, rules: Rules) -> Iterable[tuple[str, str]]:
        if not (self.best_deal or self.bonus):
            yield "best_deal", "With no 'bonus' either, a clean set adds nothing."

    def describe(self, rules: Rules) -> Iterable[str]:
        sets = [
            f"{numbers[0] + 1} to {numbers[-1] + 1}" if len(numbers) > 1 else numbers[0] + 1
            for numbers in dict.fromkeys(deal.numbers for deal in scheduled(rules.deals))
        ]
        times = "" if self.best_deal == 1 else f"{self.best_deal} times "
        prizes = [f"{times}their own best deal of the set"] * bool(self.best_deal)
        prizes += [str(self.bonus)] * bool(self.bonus or not prizes)
        yield (
            f"The sets are deals {listing(sets)}. A player who makes every bid of a set adds "
            f"{' and '.join(prizes)}."
        )
