"""`scoring`: formulas over bids and tricks, compiled to a table."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from cardcore import Deal, Phase, RuleError, Rules, ScoreTable, Section, Table, hookimpl
from cardcore.options import Maybe, Options
from cardcore_rules.bidding import bids_of
from cardcore_rules.formula import MAX_NUMBER, Formula, Values
from cardcore_rules.values import Whole, condition_of, formula_of

_VARIABLES = ("bid", "tricks", "cards", "players", "off")
Points = Annotated[Formula, formula_of(*_VARIABLES)]
_CASES = {
    "exact": "Taking exactly the tricks bid scores",
    "zero": "A bid of zero, when made, scores instead",
    "over": "Taking more than the bid scores",
    "under": "Taking fewer than the bid scores",
    "miss": "Missing the bid scores",
    "no_bid": "In a deal with no bids you score",
}


class Slams(Options):
    small: Whole = Field(25, description="Added for bidding and making all tricks but one.")
    grand: Whole = Field(50, description="Added for bidding and making every trick.")
    small_min_cards: int = Field(6, ge=1, description="The smallest hand that pays a small slam.")
    grand_min_cards: int = Field(6, ge=1, description="The smallest hand that pays a grand slam.")

    def bonus(self, cards: int, made: int) -> int:
        if made == cards >= self.grand_min_cards:
            return self.grand
        return self.small if made + 1 == cards >= self.small_min_cards else 0


class Bonus(Options):
    when: Annotated[Formula, condition_of(*_VARIABLES)] = Field(description="A condition.")
    add: Points = Field(description="The points added when it holds; negative for a penalty.")


class Scores(Section):
    """Formulas of `bid`, `tricks`, `cards`, `players` and `off`, which is |bid − tricks|."""

    key = "scoring"
    needs = ("bidding",)
    per_deal = True

    exact: Maybe[Points] = Field(None, description="For taking exactly the bid.")
    zero: Maybe[Points] = Field(None, description="For a made bid of zero; by default `exact`.")
    miss: Points | None = Field(None, description="For any other number of tricks.")
    over: Points | None = Field(None, description="For too many tricks; by default `miss`.")
    under: Points | None = Field(None, description="For too few tricks; by default `miss`.")
    no_bid: Maybe[Points] = Field(
        None, description="For deals with no bids. By default they score as a bid of zero."
    )
    slams: Maybe[Slams] = Field(None, description="`true`, or the amounts and thresholds.")
    bonuses: Annotated[
        list[Bonus], BeforeValidator(lambda value: [value] if isinstance(value, dict) else value)
    ] = Field([], max_length=50, description="Conditional points, each added to the score.")
    multiplier: Points | None = Field(None, description="Multiplies the score, bonuses included.")

    @classmethod
    def merge(cls, inherited: Any, stated: Any) -> Any:
        if isinstance(inherited, dict) and isinstance(stated, dict):
            dropped = {"over", "under"} if "miss" in stated else set()
            if {"over", "under"} <= stated.keys() | inherited.keys():
                dropped.add("miss")
            inherited = {key: value for key, value in inherited.items() if key not in dropped}
        return super().merge(inherited, stated)

    @classmethod
    def expand(cls, value: Any) -> Any:
        return value

    @model_validator(mode="after")
    def _every_key_counts(self) -> Self:
        if self.miss and self.over and self.under:
            raise RuleError(
                "'over' and 'under' leave nothing for 'miss' to score. Remove one.", "miss"
            )
        return self

    def _case(self, bid: int, tricks: int) -> str:
        if bid == tricks:
            return "zero" if bid == 0 and self.zero else "exact"
        side = "over" if tricks > bid else "under"
        return side if getattr(self, side) else "miss"

    def _points(self, values: Values, bidding: bool) -> int:
        bid, tricks = values["bid"], values["tricks"]
        case = "no_bid" if self.no_bid and not bidding else self._case(bid, tricks)
        formula: Formula | None = getattr(self, case)
        if formula is None:
            example = (
                {"exact": "exact: 10 + bid", "miss": "miss: 0"}[case]
                if bidding
                else "no_bid: tricks"
            )
            raise RuleError(
                f"Nothing scores a bid of {bid} with {tricks} tricks. Add '{example}'.", "scoring"
            )
        points = formula(values, "scoring", case)
        if self.slams and bidding and bid == tricks:
            points += self.slams.bonus(values["cards"], bid)
        for place, bonus in enumerate(self.bonuses):
            if bonus.when(values, "scoring", "bonuses", place, "when"):
                points += bonus.add(values, "scoring", "bonuses", place, "add")
        if self.multiplier:
            points *= self.multiplier(values, "scoring", "multiplier")
        if abs(points) > MAX_NUMBER:
            raise RuleError(
                f"A score is past the limit of {MAX_NUMBER:,}. Make it smaller.", "scoring"
            )
        return points

    @hookimpl
    def cardcore_scoring(self, table: Table, deal: Deal, phases: Sequence[Phase]) -> ScoreTable:
        cards, bidding = deal.hand_size, bids_of(phases) is not None
        highest_bid = cards * max(map(len, table.sides)) if bidding else 0
        values = {"cards": cards, "players": table.players}
        rows = []
        for bid in range(highest_bid + 1):
            row = []
            for tricks in range(cards + 1):
                values["bid"], values["tricks"], values["off"] = bid, tricks, abs(bid - tricks)
                row.append(self._points(values, bidding))
            rows.append(tuple(row))
        return ScoreTable(tuple(rows), table.sides)

    def check(self, rules: Rules) -> None:
        if self.no_bid and all(bids_of(deal.phases) for deal in rules.deals):
            message = "Every deal has bids, so this never applies. Remove it, or write 'none'."
            raise RuleError(message, "scoring", "no_bid")

    def describe(self, rules: Rules) -> Iterable[str]:
        stated = {case: getattr(self, case) for case in _CASES if getattr(self, case)}
        if not all(bids_of(deal.phases) for deal in rules.deals):
            if not self.no_bid and not any(deal.segment.overrides for deal in rules.deals):
                yield "With no bids, everybody scores as if they had bid zero."
            elif self.no_bid and not any(bids_of(deal.phases) for deal in rules.deals):
                stated = {"no_bid": self.no_bid}
        if len(rules.sides) < rules.players:
            yield "Partners count together, and each scores what the side does."
        for case, formula in stated.items():
            other = {"over", "under"} - stated.keys()
            label = other.pop() if case == "miss" and len(other) == 1 else case
            yield f"{_CASES[label]} {formula}."
        if slams := self.slams:
            yield (
                f"Bidding and making all tricks but one adds {slams.small} with "
                f"{slams.small_min_cards} cards or more; all of them adds {slams.grand} with "
                f"{slams.grand_min_cards} or more."
            )
        for bonus in self.bonuses:
            yield f"When {bonus.when}, add {bonus.add}."
        if self.multiplier:
            yield f"The score is multiplied by {self.multiplier}."
        if any("off" in formula.used for formula in stated.values()):
            yield "Here 'off' is the number of tricks by which the bid was missed."
