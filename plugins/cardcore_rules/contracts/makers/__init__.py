"""`makers`: a side makes trump, and must then take most of the tricks."""

from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from cardcore import Deal, DealRules, Phase, RuleError, Rules, Section, State, Table, View, hookimpl
from cardcore.rulekit import Maybe, Tables, counted
from cardcore_rules.common.answers import Scoring
from cardcore_rules.common.bounds import Sum
from cardcore_rules.common.values import Whole
from cardcore_rules.contracts.bids import bids_of
from cardcore_rules.contracts.declarer import FillHands, first_hands
from cardcore_rules.contracts.makers.advice import advise
from cardcore_rules.contracts.makers.auction import MakeTrump
from cardcore_rules.dealing.passing import PassCards


@dataclass(frozen=True)
class MakersScores:
    """Scores the makers if they take most of the tricks, and otherwise the defenders."""

    majority: int
    march: int
    lone_march: int
    euchred: int

    def __call__(self, state: State) -> list[int]:
        seats = range(state.rules.players)
        if (maker := state.details.get("maker")) is None:
            return [0 for _ in seats]
        makers = next(side for side in state.sides if maker in side)
        taken, tricks = sum(state.won[seat] for seat in makers), len(state.tricks)
        if 2 * taken <= tricks:
            return [self.euchred * (seat not in makers) for seat in seats]
        march = self.lone_march if state.sitting_out else self.march
        return [(march if taken == tricks else self.majority) * (seat in makers) for seat in seats]

    def tabulate(self, tables: Tables) -> bool:
        march = f"({self.lone_march} if alone else {self.march})"
        tables.formula = (
            f"declarer * ({march} if tricks == tricks_played else {self.majority}) "
            f"if 2 * declarer_tricks > tricks_played else defending * {self.euchred}"
        )
        return True


class Makers(Section):
    """`makers` lets the players accept the turned trump or name another, as in Euchre.

    The player who chooses trump is the maker, whose side must take most of the tricks.
    """

    key = "makers"
    per_deal = True

    stick_the_dealer: bool = Field(
        True,
        description="If true, the dealer must name a suit when everybody else has passed twice. "
        "If false, the dealer may pass too, and the deal is void.",
    )
    discard_turned: bool = Field(
        False,
        description="If true, the player who takes the turned card may discard that same card.",
    )
    alone: bool = Field(
        True, description="If true, the maker may play alone, while the partner sits out."
    )
    turned_to: Literal["dealer", "maker"] = Field(
        "dealer",
        description="Who takes the turned card. The dealer takes it only if its suit is accepted, "
        "but the maker takes it even after naming another suit.",
    )
    after_cards: Maybe[Annotated[int, Field(ge=1)]] = Field(
        None,
        description="The number of cards that each player gets before trump is chosen. The rest "
        "are dealt afterwards.",
    )
    scores: bool = Field(
        True,
        description="If false, `majority`, `march`, `lone_march` and `euchred` are ignored, and "
        "`scoring` must score the deal.",
    )
    majority: Whole = Field(
        1,
        description="The score of the maker's side for taking more than half of the tricks, but "
        "not all.",
    )
    march: Whole = Field(2, description="The score of the maker's side for taking every trick.")
    lone_march: Whole = Field(
        4,
        description="The score of the maker's side if the maker plays alone and takes every trick.",
    )
    euchred: Whole = Field(
        2,
        description="The score of each defender if the maker's side does not take more than half "
        "of the tricks.",
    )

    @hookimpl
    def cardcore_hand_sizes(self, table: Table, deal: Deal) -> Sequence[int] | None:
        return first_hands(self.after_cards, table.players, deal)

    @hookimpl
    def cardcore_phases(self, table: Table, deal: Deal) -> Iterable[Phase]:
        options = self.stick_the_dealer, self.discard_turned, self.alone
        make = MakeTrump(*options, table.deck.suits, self.turned_to == "maker")
        return [make, FillHands(make.order)] if self.cardcore_hand_sizes(table, deal) else [make]

    @hookimpl(wrapper=True)
    def cardcore_scoring(self) -> Generator[None, Scoring | None, Scoring | None]:
        other = yield
        if not self.scores:
            return other
        own = MakersScores(self.majority, self.march, self.lone_march, self.euchred)
        return own if other is None else Sum((own, other))

    @hookimpl
    def cardcore_rule_of_thumb(self) -> Callable[[View], Any]:
        return advise

    def check_deal(self, table: Table, deal: DealRules) -> None:
        kinds = {*map(type, deal.phases)}
        if FillHands in kinds and (bids_of(deal.phases) or PassCards in kinds):
            raise RuleError(
                "Bids and passing come before trump is made, when the hands are not yet fully "
                "dealt. Write 'bidding: none' and 'passing: none', or remove 'after_cards'.",
                *("makers", "after_cards"),
            )

    def unused(self, rules: Rules) -> Iterable[tuple[str, str]]:
        if self.after_cards and all(self.after_cards >= deal.hand_size for deal in rules.deals):
            yield "after_cards", "No hand has more cards than that."
        for key in ("majority", "march", "lone_march", "euchred") * (not self.scores):
            yield key, "'scores' is false."
        if not self.alone or len(rules.sides) == rules.players:
            yield "lone_march", "Nobody can go alone."

    def describe(self, rules: Rules) -> Iterable[str]:
        partners = len(rules.sides) < rules.players
        is_short = any(deal.hand_sizes for deal in rules.deals) and self.after_cards
        discards = f", and discards {'any card' if self.discard_turned else 'another'} unseen"
        takes = f"takes up a card turned from the stock{'' if is_short else discards}."
        yield "That trump is only proposed: from eldest, each player may order it or pass."
        if self.turned_to == "dealer":
            yield f"If it is ordered, the dealer {takes}"
        otherwise = (
            "the dealer must" if self.stick_the_dealer else "if nobody does, the deal is void"
        )
        yield f"If all pass, each may name another suit, and {otherwise}."
        if self.turned_to == "maker":
            yield f"Whoever makes trump {takes}"
        if is_short:
            yield f"Only {counted(is_short, 'card')} are dealt before that, and the rest after."
        if not partners:
            yield "Whoever makes trump plays against all the others."
        alone = self.alone and partners
        if alone:
            yield "The maker may go alone. The partner then sits out, and never leads."
        if not self.scores:
            return
        lone = f", or {self.lone_march} for all alone" * alone
        yield (
            f"The makers score {self.majority} for most of the tricks, {self.march} for all{lone}; "
            f"otherwise the defenders score {self.euchred}."
        )
