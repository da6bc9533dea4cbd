"""`scoring`: formulas over bids and tricks, compiled to a table."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from cardcore import Deal, Phase, RuleError, Rules, ScoreTable, Section, Table, hookimpl
from cardcore.errors import Several, counted
from cardcore.options import NOTHING, Maybe, Options, says
from cardcore_rules.bidding import bids_of, has_bids
from cardcore_rules.formula import MAX_NUMBER, Formula, Values
from cardcore_rules.values import Whole, condition_of, formula_of, worth

_VARIABLES = ("bid", "tricks", "cards", "players", "off")
Points = Annotated[Formula, formula_of(*_VARIABLES)]
Errors = dict[tuple[str | int, ...], RuleError]
_CASES = {
    "exact": "Points for taking exactly the tricks bid",
    "zero": "For making a bid of zero",
    "over": "For taking too many",
    "under": "For taking too few",
    "miss": "For missing the bid",
    "no_bid": "Points for a deal without bids",
}


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, dict) else [] if says(value, NOTHING) else value


def _unless_none(value: Any) -> Any:
    """Like Maybe, but `off` stays the variable."""
    return None if says(value, NOTHING - {"off"}) else value


def _highest_bid(table: Table, deal: Deal, phases: Sequence[Phase]) -> int:
    """Of a side, whose partners add up their bids."""
    return deal.hand_size * max(map(len, table.sides)) if bids_of(phases) else 0


def _cases(players: int, cards: int, highest_bid: int) -> Iterator[Values]:
    for bid in range(highest_bid + 1):
        for tricks in range(cards + 1):
            off = abs(bid - tricks)
            yield {"bid": bid, "tricks": tricks, "cards": cards, "players": players, "off": off}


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
    bonuses: Annotated[list[Bonus], BeforeValidator(_as_list)] = Field(
        [], max_length=50, description="Conditional points, each added to the score."
    )
    multiplier: Annotated[Points | None, BeforeValidator(_unless_none)] = Field(
        None, description="Multiplies the score, bonuses included."
    )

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

    def _points(self, values: Values, bidding: bool, errors: Errors) -> int:
        """A formula that fails counts as 0, so that the failures of the others are found too."""

        def value(formula: Formula, *path: str | int) -> int:
            try:
                return 0 if path in errors else formula(values, "scoring", *path)
            except RuleError as error:
                errors[path] = error
                return 0

        bid, tricks = values["bid"], values["tricks"]
        case = "no_bid" if self.no_bid and not bidding else self._case(bid, tricks)
        formula: Formula | None = getattr(self, case)
        if formula is None:
            example = {"exact": "exact: 10 + bid", "miss": "miss: 0"}[case]
            what = f"a bid of {bid} with {counted(tricks, 'trick')}" if bidding else "the tricks"
            message = f"Nothing scores {what}. Add '{example if bidding else 'no_bid: tricks'}'."
            errors.setdefault((), RuleError(message, "scoring"))
            return 0
        points = value(formula, case)
        if self.slams and bidding and bid == tricks:
            points += self.slams.bonus(values["cards"], bid)
        for place, bonus in enumerate(self.bonuses):
            if value(bonus.when, "bonuses", place, "when"):
                points += value(bonus.add, "bonuses", place, "add")
        if self.multiplier:
            points *= value(self.multiplier, "multiplier")
        if abs(points) > MAX_NUMBER:
            message = f"A score is past the limit of {MAX_NUMBER:,}. Make it smaller."
            errors.setdefault((), RuleError(message, "scoring"))
        return points

    def _formulas(self) -> list[Formula]:
        own = [getattr(self, key) for key in (*_CASES, "multiplier")]
        return [*filter(None, own), *(f for bonus in self.bonuses for f in (bonus.when, bonus.add))]

    @cached_property
    def _tables(self) -> dict[tuple[int, ...], tuple[tuple[int, ...], ...]]:
        """Most tables serve every table size."""
        return {}

    @hookimpl
    def cardcore_scoring(self, table: Table, deal: Deal, phases: Sequence[Phase]) -> ScoreTable:
        cards, highest_bid = deal.hand_size, _highest_bid(table, deal, phases)
        by_players = any("players" in formula.used for formula in self._formulas())
        key = cards, highest_bid, table.players * by_players
        if key not in self._tables:
            errors: Errors = {}
            cases = _cases(table.players, cards, highest_bid)
            flat = [self._points(values, highest_bid > 0, errors) for values in cases]
            if errors:
                raise Several(list(errors.values()))
            starts = range(0, len(flat), cards + 1)
            self._tables[key] = tuple(tuple(flat[at : at + cards + 1]) for at in starts)
        return ScoreTable(self._tables[key], table.sides)

    def check(self, rules: Rules) -> None:
        if self.no_bid and all(bids_of(deal.phases) for deal in rules.deals):
            message = "Every deal has bids, so this never applies. Remove it, or write 'none'."
            raise RuleError(message, "scoring", "no_bid")

    def unused(self, rules: Rules) -> Iterable[tuple[str, str]]:
        kinds = {(d.hand_size, _highest_bid(rules, d, d.phases)) for d in rules.deals}
        with_bids = [cards for cards, highest_bid in kinds if highest_bid]
        if self.no_bid and len(with_bids) == len(kinds):
            yield "no_bid", "These deals have bids."
        if self.no_bid and not with_bids:
            for case in _CASES.keys() - {"no_bid"}:
                yield case, "There are no bids, so 'no_bid' scores."
        if slams := self.slams:
            fewest = min(slams.small_min_cards, slams.grand_min_cards)
            if max(with_bids, default=0) < fewest:
                yield "slams", f"No deal has bids and {counted(fewest, 'card')} or more."
        for bonus in self.bonuses:
            cases = (values for kind in kinds for values in _cases(rules.players, *kind))
            if not any(_may_hold(bonus.when, values) for values in cases):
                yield "bonuses", f"'{bonus.when}' holds in no deal."

    def describe(self, rules: Rules) -> Iterable[str]:
        stated: dict[str, Formula] = {c: getattr(self, c) for c in _CASES if getattr(self, c)}
        bidding = has_bids(rules)
        if not bidding and self.no_bid:
            stated = {"no_bid": self.no_bid}
        elif all(bids_of(deal.phases) for deal in rules.deals):
            stated.pop("no_bid", None)
        elif not self.no_bid:
            yield "With no bids, everybody scores as if they had bid zero."
        if len(rules.sides) < rules.players:
            yield "Partners count together, and each scores what the side does."
        for case, formula in stated.items():
            other = {"over", "under"} - stated.keys()
            label = other.pop() if case == "miss" and len(other) == 1 else case
            yield f"{_CASES[label]}: {formula.in_words()}."
        if bidding and (slams := self.slams):
            yield (
                f"Bidding and making all tricks but one {worth(slams.small)} with "
                f"{slams.small_min_cards} cards or more; all of them {worth(slams.grand)} with "
                f"{slams.grand_min_cards} or more."
            )
        for bonus in self.bonuses:
            yield f"When {bonus.when.in_words()}, add {bonus.add.in_words()}."
        if self.multiplier:
            yield f"The score is multiplied by {self.multiplier.in_words()}."
        silent = [getattr(self, case) for case in _CASES if case not in stated]
        if any("off" in formula.used for formula in self._formulas() if formula not in silent):
            yield "Here 'off' is the number of tricks by which the bid was missed."


def _may_hold(condition: Formula, values: Values) -> bool:
    try:
        return bool(condition(values))
    except RuleError:
        # The case is from a segment with other bonuses, so this one was never compiled for it.
        return False
