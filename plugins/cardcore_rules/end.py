"""`end`: when the game stops, and who wins."""

from collections.abc import Iterable, Sequence
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from cardcore import Deal, DealResult, RuleError, Rules, ScoreTable, Section, Table, hookimpl
from cardcore.compiler import MAX_DEALS
from cardcore.options import Maybe
from cardcore.rules import GameOver
from cardcore_rules.formula import MAX_NUMBER


class End(Section):
    """By default the schedule is played once, and the highest total wins."""

    key = "end"
    synonyms: ClassVar = {"high": "highest", "low": "lowest", "shared": "share"}

    target: Maybe[Annotated[int, Field(ge=1, le=MAX_NUMBER)]] = Field(
        None, description="The deals repeat until somebody has this many."
    )
    winner: Literal["highest", "lowest"] = Field("highest", description="Which total wins.")
    ties: Literal["share", "play-on"] = Field(
        "share", description="Equal totals share their place, or deals go on until one leads."
    )
    max_deals: int = Field(
        MAX_DEALS, ge=1, le=MAX_DEALS, description="The game stops here, whatever the totals."
    )

    @hookimpl
    def cardcore_lowest_wins(self) -> bool:
        return self.winner == "lowest"

    @hookimpl
    def cardcore_game_over(self, table: Table, deals: Sequence[Deal]) -> GameOver:
        target, limit, play_on = self.target, self.max_deals, self.ties == "play-on"
        best = min if self.winner == "lowest" else max

        def game_over(results: Sequence[DealResult]) -> bool:
            totals = results[-1].totals
            done = max(totals) >= target if target else len(results) >= len(deals)
            if done and play_on:
                sides = [sum(totals[seat] for seat in side) for side in table.sides]
                done = sides.count(best(sides)) == 1
            return done or len(results) >= limit

        return game_over

    def check(self, rules: Rules) -> None:
        tables = [deal.scoring for deal in rules.deals if isinstance(deal.scoring, ScoreTable)]
        if not self.target or len(tables) < len(rules.deals):
            return
        best = [max(map(max, table.points)) for table in tables]
        total = most = 0
        for number in range(self.max_deals):
            total += best[number % len(best)]
            most = max(most, total)
        # Adjustments may add to that, and a stated limit is a way for the game to end.
        if (
            most < self.target
            and not rules.adjustments
            and "max_deals" not in self.model_fields_set
        ):
            raise RuleError(
                "The game cannot end: the most that anybody could have in "
                f"{self.max_deals:,} deals "
                f"is {most:,}, short of the target of {self.target:,}. Lower "
                "it or change the scoring.",
                *("end", "target"),
            )

    def describe(self, rules: Rules) -> Iterable[str]:
        if self.target:
            yield f"The deals repeat until one ends with somebody at {self.target} or more."
        yield f"The {self.winner} total wins."
        if self.ties == "share":
            yield "Equal totals share their place."
        else:
            yield "If the lead is tied, more deals are played until it is not."
        if self.max_deals < MAX_DEALS:
            yield f"The game stops after deal {self.max_deals} in any case."
