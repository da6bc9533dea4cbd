"""`end`: when the game stops, and who wins."""

from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, cycle, islice
from math import inf
from typing import Annotated, ClassVar, Literal, Self, TypeGuard

from pydantic import Field, PrivateAttr, model_validator

from cardcore import (
    Deal,
    DealResult,
    DealRules,
    DoesNotFit,
    RuleError,
    Rules,
    ScoreTable,
    Section,
    Segment,
    Table,
    hookimpl,
)
from cardcore.rulekit import MAX_DEALS, Maybe, Tables, counted
from cardcore_rules.common.answers import Scoring
from cardcore_rules.common.bounds import SeatBonus, parts_of
from cardcore_rules.common.formula import MAX_NUMBER, Formula
from cardcore_rules.common.values import formula_of, scheduled
from cardcore_rules.points.formulas.varying import FormulaChecker, FormulaScores
from cardcore_rules.points.reach import best_score


class TieBreak(Segment):
    """Holds the deal that is played after the schedule, for as long as the lead is tied."""

    extra = True


@dataclass(frozen=True)
class GameOver:
    """Decides whether the game has ended. `length` is the number of scheduled deals."""

    end: "End"
    sides: Sequence[Sequence[int]]
    length: int

    def __call__(self, results: Sequence[DealResult]) -> bool:
        end, totals = self.end, results[-1].totals
        done = max(totals) >= end.target if end.target else len(results) >= self.length
        if end.floor and min(totals) <= end.floor:
            done = True
        if done and end.ties == "play-on":
            sides = [sum(totals[seat] for seat in side) for side in self.sides]
            done = sides.count(min(sides) if end.winner == "lowest" else max(sides)) == 1
        return done or len(results) >= end.max_deals

    def tabulate(self, tables: Tables) -> bool:
        return tables.game.fill(
            scheduled=self.length,
            target=self.end.target or 0,
            floor=self.end.floor or 0,
            play_on=self.end.ties == "play-on",
            max_deals=self.end.max_deals,
        )


def _is_flat(deal: DealRules) -> bool:
    table = deal.scoring
    return isinstance(table, ScoreTable) and len({p for row in table.points for p in row}) == 1


def _depends_on_round(scoring: Scoring) -> TypeGuard[FormulaScores]:
    return isinstance(scoring, FormulaScores) and "round" in scoring.used


def _may_lose_points(rules: Rules) -> bool:
    return bool(rules.adjustments) or any(best_score(rules, d, -1, 1) > 0 for d in {*rules.deals})


class End(Section):
    """`end` says when the game ends and who wins.

    By default the deals are played once, and the highest total wins.
    """

    key = "end"
    synonyms: ClassVar = {"high": "highest", "low": "lowest", "shared": "share"}

    target: Maybe[Annotated[int, Field(ge=1, le=MAX_NUMBER)]] = Field(
        None,
        description="The total that ends the game. The deals are repeated until somebody reaches "
        "it.",
    )
    floor: Maybe[Annotated[int, Field(ge=-MAX_NUMBER, le=-1)]] = Field(
        None,
        description="A negative total, such as `-200`. The game also ends when somebody falls to "
        "it.",
    )
    winner: Literal["highest", "lowest"] = Field(
        "highest", description="Whether the highest or the lowest total wins."
    )
    ties: Literal["share", "play-on"] = Field(
        "share",
        description="Whether players with equal totals share a place, or play extra deals until "
        "one of them leads.",
    )
    tiebreak_cards: Maybe[Annotated[Formula, formula_of("max", "players")]] = Field(
        None,
        description="With `play-on`, the hand size of the extra deals. By default the deals start "
        "again from the first.",
    )
    max_deals: int = Field(
        MAX_DEALS,
        ge=1,
        le=MAX_DEALS,
        description="The number of deals after which the game ends, whatever the totals.",
    )
    _checker: FormulaChecker = PrivateAttr(default_factory=FormulaChecker)

    @model_validator(mode="after")
    def _every_key_counts(self) -> Self:
        if self.tiebreak_cards and self.ties != "play-on":
            raise RuleError("This needs 'ties: play-on' as well.", "tiebreak_cards")
        if self.tiebreak_cards and self.target:
            raise RuleError(
                "With a 'target' the schedule repeats until the game ends, so there are no "
                "separate tie-break deals. Remove 'tiebreak_cards', or write 'target: none'.",
                "tiebreak_cards",
            )
        return self

    @hookimpl(wrapper=True)
    def cardcore_schedule(
        self, table: Table
    ) -> Generator[None, Sequence[Segment] | None, Sequence[Segment] | None]:
        segments = yield
        if not (self.tiebreak_cards and segments):
            return segments
        path, most = ("end", "tiebreak_cards"), table.largest_hand
        cards = self.tiebreak_cards({"max": most, "players": table.players}, *path)
        if not 1 <= cards <= most:
            raise DoesNotFit(
                f"Hands of {counted(cards, 'card')} for {table.players} players do not fit. "
                f"Deal 1 to {most} ('max').",
                *path,
            )
        if sum(len(segment.hand_sizes) for segment in segments) >= self.max_deals:
            return segments
        return [*segments, TieBreak((cards,), "tie-break")]

    @hookimpl
    def cardcore_lowest_wins(self) -> bool:
        return self.winner == "lowest"

    @hookimpl
    def cardcore_game_over(
        self, table: Table, deals: Sequence[Deal]
    ) -> Callable[[Sequence[DealResult]], bool]:
        return GameOver(self, table.sides, len(scheduled(deals)))

    def check(self, rules: Rules) -> None:
        if self.target or self.ties == "play-on":
            self._check_later_rounds(rules)
        # A stated limit is a way for the game to end.
        if "max_deals" in self.model_fields_set:
            return
        falls = self.floor and _may_lose_points(rules)
        if self.target and not falls and (most := self._highest_total(rules)) < self.target:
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

    def _check_later_rounds(self, rules: Rules) -> None:
        """Check the formulas that use `round` in the deals that may follow the schedule."""
        repeating = rules.deals[-1:] if rules.deals[-1].segment.extra else rules.deals
        by_round = [[*filter(_depends_on_round, parts_of(deal.scoring))] for deal in repeating]
        rounds = range(len(rules.deals) + 1, self.max_deals + 1) if any(by_round) else ()
        try:
            for number, scorings in zip(rounds, cycle(by_round)):
                for scoring in scorings:
                    self._checker.check(scoring, [number])
        except RuleError as error:
            raise RuleError(
                f"The game may go on to deal {self.max_deals:,}, but a scoring formula fails "
                f"before then. Set a lower 'max_deals'. {error}",
                *("end", "target" if self.target else "ties"),
            ) from None

    def _highest_total(self, rules: Rules) -> float:
        enough = (self.target or 0) / MAX_DEALS
        best = {deal: best_score(rules, deal, 1, enough) for deal in {*rules.deals}}
        bonuses = [bonus for bonus in rules.adjustments if isinstance(bonus, SeatBonus)]
        if inf in best.values() or len(bonuses) < len(rules.adjustments):
            return inf
        extra = sum(max(bonus.most(int(max(best.values()))), 0) for bonus in bonuses)
        gains = cycle(best[deal] + extra for deal in rules.deals)
        return max(accumulate(islice(gains, MAX_DEALS), initial=0))

    def unused(self, rules: Rules) -> Iterable[tuple[str, str]]:
        if self.target and self._highest_total(rules) < self.target:
            yield "target", "Nobody can reach it."
        if self.floor and not _may_lose_points(rules):
            yield "floor", "Nobody can lose points."
        if self.tiebreak_cards and not rules.deals[-1].segment.extra:
            yield "tiebreak_cards", "The game stops before any deal could break a tie."

    def describe(self, rules: Rules) -> Iterable[str]:
        if self.target:
            yield f"Deal follows deal until one ends with somebody at {self.target} or more."
        if self.floor:
            yield f"The game also ends after a deal that leaves somebody at {self.floor} or less."
        yield f"The {self.winner} total wins."
        if self.ties == "share":
            yield "Equal totals share their place."
        else:
            yield "If the lead is tied, more deals are played until it is not."
        if (last := rules.deals[-1]).segment.extra:
            yield f"Each deal after the schedule has hands of {counted(last.hand_size, 'card')}."
        if self.max_deals < MAX_DEALS:
            yield f"The game stops after deal {self.max_deals} in any case."
