"""`scoring`: formulas over bids and tricks, compiled to a table."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, PrivateAttr, model_validator

from cardcore import (
    Deal,
    Phase,
    RuleError,
    Rules,
    ScoreTable,
    Section,
    State,
    Table,
    TrickPlay,
    hookimpl,
)
from cardcore.rulekit import CardPoints, Maybe, Options, Tables, counted, truth
from cardcore_rules.common.answers import Scoring
from cardcore_rules.common.bounds import parts_of
from cardcore_rules.common.formula import MAX_NUMBER, Formula, Values
from cardcore_rules.common.values import Whole, condition_of, formula_of, list_of
from cardcore_rules.contracts.bids import bids_of, has_bids
from cardcore_rules.contracts.declarer import auction_of, has_auction
from cardcore_rules.contracts.trump_phases import SettleTrump
from cardcore_rules.dealing.passing import PassCards
from cardcore_rules.points.formulas.outcome_compiler import (
    as_one_formula,
    compile_formulas,
    nothing_scores,
)
from cardcore_rules.points.formulas.outcomes import (
    OF_OUTCOME,
    OutcomeFormulas,
)
from cardcore_rules.points.formulas.scoring_words import CASES, describe_scoring
from cardcore_rules.points.formulas.situations import (
    DEFENDING,
    Situations,
    always_has_declarer,
    lacking_sources,
)
from cardcore_rules.points.formulas.varying import VARYING, FormulaChecker, FormulaScores

_VARIABLES = ("bid", "tricks", "cards", "players", "off", *VARYING, *OF_OUTCOME)
_OF_BIDS = ("bid", "off", "total_bid", "highest_bid", "exact_count", "last_bidder", "opted_out")
Points = Annotated[Formula, formula_of(*_VARIABLES)]
Errors = dict[tuple[str | int, ...], RuleError]


@dataclass(frozen=True)
class IgnoringBids(ScoreTable):
    """Scores by tricks alone, whatever a plugin's phase may have put in the bids."""

    def __call__(self, state: State) -> Sequence[int]:
        without_bids = state.copy()
        without_bids.bids = (None,) * len(state.bids)
        return super().__call__(without_bids)

    def tabulate(self, tables: Tables) -> bool:
        return super().tabulate(tables)


def _unless_none(value: Any) -> Any:
    """Read `none` as None, as `Maybe` does, but keep `off` as the name of the variable."""
    return None if truth(value) is False and str(value).strip().lower() != "off" else value


MaybePoints = Annotated[Points | None, BeforeValidator(_unless_none)]


def _highest_bid(table: Table, deal: Deal, phases: Sequence[Phase]) -> int:
    """Return the highest combined bid that a side can make, or 0 if the deal has no bids."""
    if not (phase := bids_of(phases)):
        return 0
    numbers = [bid for bid in phase.questions["bid"] if isinstance(bid, int)]
    return max([deal.hand_size, *numbers]) * max(map(len, table.sides))


def _may_take_bids(phase: Phase) -> bool:
    """Return whether this is a plugin's phase that asks questions without declaring them."""
    asks = type(phase).apply is not Phase.apply and not phase.questions
    return asks and not isinstance(phase, TrickPlay | PassCards | SettleTrump)


def _cases(players: int, cards: int, bid: int) -> Iterator[dict[str, int]]:
    """Yield the values of the variables for one bid, with each possible number of tricks."""
    for tricks in range(cards + 1):
        off = abs(bid - tricks)
        yield {"bid": bid, "tricks": tricks, "cards": cards, "players": players, "off": off}


class Slams(Options):
    """Adds points for bidding and making every trick, or all but one."""

    small: Whole = Field(25, description="The bonus for bidding and taking all the tricks but one.")
    grand: Whole = Field(50, description="The bonus for bidding and taking every trick.")
    small_min_cards: int = Field(
        6, ge=1, description="The smallest hand size at which a small slam earns its bonus."
    )
    grand_min_cards: int = Field(
        6, ge=1, description="The smallest hand size at which a grand slam earns its bonus."
    )

    def bonus(self, cards: int, made: int) -> int:
        if made == cards >= self.grand_min_cards:
            return self.grand
        return self.small if made + 1 == cards >= self.small_min_cards else 0


class Bonus(Options):
    """Adds points when a condition holds."""

    when: Annotated[Formula, condition_of(*_VARIABLES)] = Field(
        description="The condition under which the bonus applies."
    )
    add: Points = Field(description="The points to add. Use a negative number for a penalty.")


class Scores(Section):
    """`scoring` scores each deal with formulas of `bid`, `tricks`, `off` and other variables.

    It also turns on `bidding`, so a game without ordinary bids needs `bidding: none`.
    """

    key = "scoring"
    needs = ("bidding",)
    per_deal = True

    exact: Maybe[Points] = Field(
        None, description="The score for taking exactly the number of tricks bid."
    )
    zero: Maybe[Points] = Field(
        None, description="The score for bidding zero and taking no trick. The default is `exact`."
    )
    miss: Points | None = Field(
        None, description="The score for taking more or fewer tricks than were bid."
    )
    over: Points | None = Field(
        None, description="The score for taking more tricks than were bid. The default is `miss`."
    )
    under: Points | None = Field(
        None, description="The score for taking fewer tricks than were bid. The default is `miss`."
    )
    no_bid: Maybe[Points] = Field(
        None,
        description="The score in a deal without bids. By default such a deal is scored as if "
        "everybody had bid zero.",
    )
    declarer: MaybePoints = Field(
        None,
        description="The score of the declarer's side, or the maker's. For that side it replaces "
        "`exact`, `zero`, `miss`, `over`, `under` and `no_bid`.",
    )
    defenders: MaybePoints = Field(
        None,
        description="The score of each side that opposes the declarer or the maker. For those "
        "sides it replaces `exact`, `zero`, `miss`, `over`, `under` and `no_bid`.",
    )
    made_when: Annotated[Formula, condition_of(*(v for v in _VARIABLES if v != "made"))] | None = (
        Field(
            None,
            description="The condition under which the declarer's side has made its contract, "
            "which formulas read as `made`. By default the side needs the tricks or card points "
            "that it bid, or more than half of them under `makers`.",
        )
    )
    carry: MaybePoints = Field(
        None,
        description="An amount to carry to the next deal, where formulas read it as `carried`. It "
        "is evaluated for each side, and the highest result is carried.",
    )
    slams: Maybe[Slams] = Field(
        None, description="Bonuses for slams. Write `true` for the defaults, or set the keys below."
    )
    bonuses: Annotated[list[Bonus], list_of(Bonus)] = Field(
        [],
        max_length=50,
        description="A list of bonuses. Each is added to the score when its condition holds.",
    )
    multiplier: MaybePoints = Field(
        None,
        description="A factor by which this section's score is multiplied, including its bonuses. "
        "It does not apply to points that other sections add, such as `card_points` and `nil`.",
    )
    # Score tables are cached, because most are the same at every table size.
    _tables: dict[tuple[int, ...], tuple[tuple[int, ...], ...]] = PrivateAttr(default_factory=dict)
    _checker: FormulaChecker = PrivateAttr(default_factory=FormulaChecker)

    @classmethod
    def merge(cls, inherited: Any, stated: Any) -> Any:
        if isinstance(inherited, dict) and isinstance(stated, dict):
            dropped = {"over", "under"} if "miss" in stated else set()
            if {"over", "under"} <= stated.keys() | inherited.keys():
                dropped.add("miss")
            by_role = {"declarer", "defenders"}
            restated = {
                key for key in CASES.keys() & stated.keys() if truth(stated[key]) is not False
            }
            # Between them, those two would leave nothing for the other keys to score.
            if "no_bid" in restated or (restated - by_role and by_role <= inherited.keys()):
                dropped |= by_role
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

    def _case(self, values: Values, bidding: bool) -> str:
        """Return the key whose formula scores a side with these values."""
        if self.declarer and values.get("declarer"):
            return "declarer"
        if self.defenders and values.get(DEFENDING):
            return "defenders"
        if self.no_bid and not bidding:
            return "no_bid"
        bid, tricks = values["bid"], values["tricks"]
        if bid == tricks:
            return "zero" if bid == 0 and self.zero else "exact"
        side = "over" if tricks > bid else "under"
        return side if getattr(self, side) else "miss"

    def _points(self, values: Values, bidding: bool, errors: Errors) -> int:
        """Return a side's score.

        A formula that fails is recorded in `errors` and counts as 0, so that the errors of the
        other formulas are found too.
        """

        def value(formula: Formula, *path: str | int) -> int:
            try:
                return 0 if path in errors else formula(values, "scoring", *path)
            except RuleError as error:
                errors[path] = error
                return 0

        bid, tricks = values["bid"], values["tricks"]
        formula: Formula | None = getattr(self, case := self._case(values, bidding))
        if formula is None:
            errors.setdefault((), nothing_scores(values, bidding))
            return 0
        points = value(formula, case)
        if self.slams and bidding and bid == tricks:
            points += self.slams.bonus(values["cards"], bid)
        for place, bonus in enumerate(self.bonuses):
            if value(bonus.when, "bonuses", place, "when"):
                points += value(bonus.add, "bonuses", place, "add")
        if self.multiplier:
            points *= value(self.multiplier, "multiplier")
        if DEFENDING in values:
            # Formulas of an outcome are tested one by one, so their sum may still exceed the limit.
            return max(min(points, MAX_NUMBER), -MAX_NUMBER)
        if abs(points) > MAX_NUMBER:
            message = f"A score is past the limit of {MAX_NUMBER:,}. Make it smaller."
            errors.setdefault((), RuleError(message, "scoring"))
        return points

    def _formulas(self) -> list[Formula]:
        own = [getattr(self, key) for key in (*CASES, "multiplier", "made_when", "carry")]
        return [*filter(None, own), *(f for bonus in self.bonuses for f in (bonus.when, bonus.add))]

    @cached_property
    def _used(self) -> frozenset[str]:
        return frozenset(name for formula in self._formulas() for name in formula.used)

    @hookimpl
    def cardcore_scoring(
        self, table: Table, deal: Deal, phases: Sequence[Phase], card_points: CardPoints | None
    ) -> Scoring:
        highest_bid = _highest_bid(table, deal, phases)
        by_role = self.declarer or self.defenders or self.carry
        if by_role or auction_of(phases) or not self._used.isdisjoint(OF_OUTCOME):
            situations = Situations.of(table, deal, phases, card_points, highest_bid)
            return compile_formulas(self, deal, phases, card_points, situations)
        unsure = not highest_bid and any(map(_may_take_bids, phases))
        if unsure and not self.no_bid and self.exact and (self.miss or (self.over and self.under)):
            highest_bid, unsure = deal.hand_size * max(map(len, table.sides)), False
        if not self._used.isdisjoint(VARYING):
            return self._varying(table, deal, highest_bid)
        points = self._table(table.players, deal.hand_size, highest_bid)
        return (IgnoringBids if unsure else ScoreTable)(points, table.sides)

    def _varying(self, table: Table, deal: Deal, highest_bid: int) -> FormulaScores:
        cards, players, bidding = deal.hand_size, table.players, highest_bid > 0

        @lru_cache(maxsize=4096)
        def points(bid: int, total: int, number: int, dealt: bool) -> tuple[int, ...]:
            errors: Errors = {}
            rest = {"total_bid": total, "round": number, "dealer": int(dealt)}
            cases = (values | rest for values in _cases(players, cards, bid))
            found = tuple(self._points(values, bidding, errors) for values in cases)
            if errors:
                raise next(iter(errors.values()))
            return found

        def row(bid: int, total: int, number: int, dealt: bool) -> tuple[int, ...]:
            # Rows that the formulas cannot tell apart share a place in the cache.
            by_total, by_round = bidding and "total_bid" in self._used, "round" in self._used
            return points(bid * bidding, total * by_total, number * by_round, dealt)

        def is_safe(last_round: int) -> bool:
            limits = dict.fromkeys(_VARIABLES, max(highest_bid, cards, players))
            limits |= {"total_bid": highest_bid * players, "round": last_round}
            factor = self.multiplier.bound(limits) if self.multiplier else 1
            terms = [f.bound(limits) for f in self._formulas() if f is not self.multiplier]
            slams = abs(self.slams.small) + abs(self.slams.grand) if self.slams else 0
            return (sum(terms) + slams + 1) * (factor + 1) <= MAX_NUMBER

        # These rows use every scoring key, so they reveal any key that lacks a formula.
        sizes = zip(deal.numbers, deal.segment.hand_sizes, strict=True)
        rounds = [number + 1 for number, size in sizes if size == cards]
        for bid in (0, 1)[: 1 + bidding]:
            row(bid, bid, rounds[0], False)
        text = as_one_formula(self, bidding)
        scoring = FormulaScores(row, table.sides, cards, bidding, self._used, is_safe, text)
        self._checker.check(scoring, rounds)
        return scoring

    def _table(self, players: int, cards: int, highest_bid: int) -> tuple[tuple[int, ...], ...]:
        key = cards, highest_bid, players * ("players" in self._used)
        if key not in self._tables:
            errors: Errors = {}
            rows = (_cases(players, cards, bid) for bid in range(highest_bid + 1))
            points = [tuple(self._points(v, highest_bid > 0, errors) for v in row) for row in rows]
            if errors:
                raise ExceptionGroup("scoring", list(errors.values()))
            self._tables[key] = tuple(points)
        return self._tables[key]

    def check(self, rules: Rules) -> None:
        if self.no_bid and all(bids_of(deal.phases) for deal in rules.deals):
            fix = "Write 'bidding: none'." if has_auction(rules) else "Remove it, or write 'none'."
            raise RuleError(
                f"Every deal has bids, so this never applies. {fix}", "scoring", "no_bid"
            )
        scorings = (part for deal in rules.deals for part in parts_of(deal.scoring))
        used = {
            name for part in scorings if isinstance(part, OutcomeFormulas) for name in part.used
        }
        is_by_role = self.declarer and self.defenders and always_has_declarer(rules)
        if is_by_role and has_bids(rules) and not rules.adjustments and used.isdisjoint(_OF_BIDS):
            message = "Ordinary bids are made too, but nothing scores them. Write 'bidding: none'."
            raise RuleError(message, "scoring")
        keys = {key for key in ("declarer", "defenders", "made_when") if getattr(self, key)}
        for name, lacking in lacking_sources(rules, bool(self.carry)):
            if name in used:
                key = next((k for k, f in self if isinstance(f, Formula) and name in f.used), "")
                message = (
                    f"A formula uses '{name}', but no deal has {lacking}. Add that to the game, or "
                    "change the formula."
                )
                raise RuleError(message, "scoring", *filter(None, [key]))
            if name == "declarer" and keys:
                raise RuleError(f"No deal has {lacking}. Remove this key.", "scoring", min(keys))

    def unused(self, rules: Rules) -> Iterable[tuple[str, str]]:
        kinds = {(d.hand_size, _highest_bid(rules, d, d.phases)) for d in rules.deals}
        with_bids = [cards for cards, highest_bid in kinds if highest_bid]
        if self.no_bid and len(with_bids) == len(kinds):
            yield "no_bid", "These deals have bids."
        if self.no_bid and not with_bids:
            for case in CASES.keys() - {"no_bid", "declarer", "defenders"}:
                yield case, "There are no bids, so 'no_bid' scores."
        if self.declarer and self.defenders and always_has_declarer(rules):
            for case in CASES.keys() - {"declarer", "defenders"}:
                yield case, "'declarer' and 'defenders' score every side."
        if self.made_when and "made" not in self._used:
            yield "made_when", "No formula uses 'made'."
        if self.carry and "carried" not in self._used:
            yield "carry", "No formula uses 'carried'."
        if slams := self.slams:
            fewest = min(slams.small_min_cards, slams.grand_min_cards)
            if max(with_bids, default=0) < fewest:
                yield "slams", f"No deal has bids and {counted(fewest, 'card')} or more."
        for bonus in self.bonuses:
            if has_auction(rules) or bonus.when.used.keys() & {*VARYING, *OF_OUTCOME}:
                continue
            rows = (_cases(rules.players, n, bid) for n, most in kinds for bid in range(most + 1))
            if not any(_may_hold(bonus.when, values) for row in rows for values in row):
                yield "bonuses", f"'{bonus.when}' is not true in any deal."

    def describe(self, rules: Rules) -> Iterable[str]:
        return describe_scoring(self, rules)


def _may_hold(condition: Formula, values: Values) -> bool:
    try:
        return bool(condition(values))
    except RuleError:
        # The case is from a segment with other bonuses, so this one was never compiled for it.
        return False
