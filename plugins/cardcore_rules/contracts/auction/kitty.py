"""`kitty`: cards set aside for the declarer, who takes them and discards the same number."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal

from pydantic import ConfigDict, Field

from cardcore import (
    Card,
    Deal,
    DealRules,
    DoesNotFit,
    Phase,
    Pile,
    RuleError,
    Rules,
    Section,
    State,
    Table,
    hookimpl,
)
from cardcore.rulekit import Maybe, Tables, counted, truth
from cardcore_rules.contracts.auction.phases import FindPartner
from cardcore_rules.contracts.declarer import (
    AFTER_NAMING,
    BEFORE_NAMING,
    DECLARER,
    auction_of,
    require_auction,
)
from cardcore_rules.contracts.trump_phases import is_declarers_choice

KITTY, DISCARD, TAKE, LEAVE = "kitty", "discard", "take", "leave"
KITTY_LEFT = "kitty left"
"""The key, in a deal's details, that is true if the declarer chose to play without the kitty."""


@dataclass(frozen=True)
class LayKitty(Phase):
    """Sets the kitty aside, before a card is turned for trump."""

    size: int
    counts_for: str
    order = 5
    standard_observations = True

    def start(self, state: State) -> None:
        state.move("stock", KITTY, self.size)
        state.end_phase()

    def tabulate(self, tables: Tables) -> bool:
        return tables.add_step("lay kitty", kitty_size=self.size)


def kitty_cards(state: State) -> tuple[Card, ...]:
    """Return the kitty, or the cards that the declarer discarded after taking it."""
    declarer = state.details.get(DECLARER)
    return state.pile(KITTY) + (() if declarer is None else state.discards[declarer])


@dataclass(frozen=True)
class TakeKitty(Phase):
    """Gives the kitty to the declarer, who discards as many cards, one at a time."""

    size: int
    shown: bool
    optional: bool
    order: int
    standard_observations = True

    @property
    def questions(self) -> Mapping[str, Sequence[str]]:  # type: ignore[override]
        return {DISCARD: (), **({KITTY: (TAKE, LEAVE)} if self.optional else {})}

    def start(self, state: State) -> None:
        if (declarer := state.details.get(DECLARER)) is None:
            state.end_phase()
        elif self.optional:
            state.ask(declarer, KITTY, (TAKE, LEAVE), openly=True)
        else:
            self._take(state, declarer)

    def apply(self, state: State, move: Any) -> None:
        if state.question == DISCARD:
            state.discard(state.actor, [move])
            self._ask_for_discard(state, state.actor)
        elif move == TAKE:
            self._take(state, state.actor)
        else:
            state.keep(KITTY_LEFT, True)
            state.end_phase()

    def _take(self, state: State, declarer: int) -> None:
        state.move(KITTY, declarer, seen_by=range(state.rules.players) if self.shown else ())
        self._ask_for_discard(state, declarer)

    def _ask_for_discard(self, state: State, declarer: int) -> None:
        if len(state.discards[declarer]) < self.size:
            state.ask(declarer, DISCARD, dict.fromkeys(state.pile(declarer)))
        else:
            state.end_phase()

    def tabulate(self, tables: Tables) -> bool:
        return tables.add_step("take kitty", kitty_shown=self.shown, kitty_optional=self.optional)


class Kitty(Section):
    """`kitty` sets cards aside for the winner of the auction, as in `kitty: 3`.

    The declarer takes them, and then discards the same number.
    """

    model_config = ConfigDict(json_schema_extra={"anyOf": [{"type": "integer", "minimum": 1}]})
    key = "kitty"
    per_deal = True
    synonyms: ClassVar = {"none": "nobody"}

    cards: Maybe[Annotated[int, Field(ge=1)]] = Field(
        None,
        description="The number of cards in the kitty. By default it has all the cards that are "
        "not dealt.",
    )
    shown: bool = Field(
        False, description="If true, everybody sees the cards when the declarer takes them."
    )
    optional: bool = Field(
        False,
        description="If true, the declarer may `leave` the kitty unseen. Scoring formulas read "
        "that as `kitty_left`.",
    )
    when: Literal["before-trump", "after-trump"] = Field(
        "before-trump",
        description="Whether the declarer takes the kitty before or after choosing trump.",
    )
    counts_for: Literal["declarer", "defenders", "last-trick", "nobody"] = Field(
        "declarer",
        description="Who scores the card points in the discards, or in a kitty that was left.",
    )

    @classmethod
    def expand(cls, value: Any) -> Any:
        is_bare = isinstance(value, str | int) and truth(value) is None
        return {"cards": value} if is_bare else super().expand(value)

    @hookimpl
    def cardcore_piles(self) -> Iterable[Pile]:
        return [Pile(KITTY)]

    @hookimpl
    def cardcore_phases(self, table: Table, deal: Deal) -> Iterable[Phase]:
        left = len(table.deck.cards) - table.players * deal.hand_size
        if not 1 <= (size := self.cards or left) <= left:
            raise DoesNotFit(
                f"{table.players} hands of {deal.hand_size} leave {counted(left, 'card')}, which "
                "is too few for the kitty. Change the deals, the deck or 'players'.",
                "kitty",
            )
        order = BEFORE_NAMING if self.when == "before-trump" else AFTER_NAMING
        return [LayKitty(size, self.counts_for), TakeKitty(size, self.shown, self.optional, order)]

    def check_deal(self, table: Table, deal: DealRules) -> None:
        is_one_side = len(table.sides) == 2 or FindPartner in map(type, deal.phases)
        if self.counts_for == "defenders" and auction_of(deal.phases) and not is_one_side:
            message = "The defenders are not one side. Set 'auction: {partner: none}'."
            raise RuleError(message, "kitty", "counts_for")

    def check(self, rules: Rules) -> None:
        require_auction(rules, "kitty")

    def unused(self, rules: Rules) -> Iterable[tuple[str, str]]:
        if not any(deal.card_points for deal in rules.deals):
            yield "counts_for", "There are no card points."

    def describe(self, rules: Rules) -> Iterable[str]:
        deals = [deal for deal in rules.deals if auction_of(deal.phases)]
        sizes = {p.size for deal in deals for p in deal.phases if isinstance(p, LayKitty)}
        if not sizes:
            return
        size = counted(min(sizes), "card") if len(sizes) == 1 else "the cards that are left over"
        takes = "may take it, or leave it unseen" if self.optional else "takes it"
        chooses = any(map(is_declarers_choice, (p for deal in deals for p in deal.phases)))
        when = f" {self.when.partition('-')[0]} choosing trump" * chooses
        yield f"A kitty of {size} lies face down. The declarer {takes}{when}."
        seen = "Everybody sees it as it is taken" if self.shown else "Nobody else sees it"
        yield f"{seen}, and the declarer discards as many cards, unseen."
        if any(deal.card_points for deal in deals):
            whom = {"last-trick": "the winner of the last trick", "nobody": "nobody"}
            yield f"Its points count for {whom.get(self.counts_for, f'the {self.counts_for}')}."
