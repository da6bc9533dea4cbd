"""`end`: when the game stops, and who wins."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, cycle, islice
from math import inf
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from cardcore import Deal, DealResult, RuleError, Rules, ScoreTable, Section, Table, hookimpl
from cardcore.compiler import MAX_DEALS
from cardcore.options import Maybe
from cardcore.rules import DealRules, GameOver
from cardcore_rules.bounds import SeatBonus, best_score
from cardcore_rules.formula import MAX_NUMBER


def _is_flat(deal: DealRules) -> bool:
    table = deal.scoring
    return isinstance(table, ScoreTable) and len({p for row in table.points for p in row}) == 1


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
        # A stated limit is a way for the game to end.
        if "max_deals" in self.model_fields_set:
            return
        if self.target and (most := self._highest_total(rules)) < self.target:
            raise RuleError(
                f"The game cannot end: nobody could have more than {most:,} after "
                f"{MAX_DEALS:,} deals, which is short of the target of {self.target:,}. "
                "Lower it, or change the scoring.",
                *("end", "target"),
            )
        if self.ties == "play-on" and not rules.adjustments and all(map(_is_flat, rules.deals)):
            raise RuleError(
                "The game cannot end: every deal scores the same for all, so the tie is never "
                "broken. Write 'share', or change the scoring.",
                *("end", "ties"),
            )

    def _highest_total(self, rules: Rules) -> float:
        kinds = {id(deal): deal for deal in rules.deals}
        best = {key: best_score(deal.scoring, rules.deck) for key, deal in kinds.items()}
        bonuses = [bonus for bonus in rules.adjustments if isinstance(bonus, SeatBonus)]
        if inf in best.values() or len(bonuses) < len(rules.adjustments):
            return inf
        extra = sum(max(bonus.most(int(max(best.values()))), 0) for bonus in bonuses)
        gains = cycle(best[id(deal)] + extra for deal in rules.deals)
        return max(accumulate(islice(gains, MAX_DEALS), initial=0))

    def describe(self, rules: Rules) -> Iterable[str]:
        if self.target:
            yield f"Deal follows deal until one ends with somebody at {self.target} or more."
        yield f"The {self.winner} total wins."
        if self.ties == "share":
            yield "Equal totals share their place."
        else:
            yield "If the lead is tied, more deals are played until it is not."
        if self.max_deals < MAX_DEALS:
            yield f"The game stops after deal {self.max_deals} in any case."
