"""`drawing`: hands are refilled from the stock after each trick."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from cardcore import (
    Deal,
    DoesNotFit,
    Phase,
    RuleError,
    Rules,
    ScoreTable,
    Section,
    State,
    Table,
    hookimpl,
)
from cardcore.rulekit import Tables, VaryingScores
from cardcore_rules.common.bounds import parts_of
from cardcore_rules.contracts.bids import has_bids


@dataclass(frozen=True)
class TurnedUnderStock(Phase):
    """Lays the card that was turned for trump under the stock, just before play."""

    order = 90
    standard_observations = True

    def start(self, state: State) -> None:
        state.move("turned", "under stock", bottom=True)
        state.end_phase()

    def tabulate(self, tables: Tables) -> bool:
        return tables.add_step("under stock")


@dataclass(frozen=True)
class DrawAfterTrick:
    """Makes each seat draw a card, as long as the stock has enough for everybody."""

    first: int
    """The offset from the trick's winner of the seat that draws first."""
    standard_observations = True

    def __call__(self, state: State) -> None:
        order = state.trick_order
        if len(state.stock) >= len(order):
            for seat in order[self.first :] + order[: self.first]:
                state.draw(seat)

    def tabulate(self, tables: Tables) -> bool:
        tables.first_to_draw = self.first
        return True


class Drawing(Section):
    """`drawing` makes every player draw a card after each trick, while the stock lasts.

    A card that was turned for trump is drawn last.
    """

    key = "drawing"
    per_deal = True

    first: Literal["winner", "after-winner"] = Field(
        "winner", description="Who draws first: the winner of the trick, or the next player."
    )

    @hookimpl
    def cardcore_phases(self, table: Table, deal: Deal) -> Iterable[Phase]:
        if len(table.deck.cards) % table.players:
            raise DoesNotFit(
                f"{table.players} players cannot draw evenly from {len(table.deck.cards)} cards. "
                "Change the deck or 'players'.",
                "drawing",
            )
        return [TurnedUnderStock()]

    @hookimpl
    def cardcore_after_trick(self) -> Callable[[State], None]:
        return DrawAfterTrick(int(self.first != "winner"))

    def check(self, rules: Rules) -> None:
        drawing = [deal for deal in rules.deals if TurnedUnderStock() in deal.phases]
        scorings = (part for d in drawing for part in parts_of(d.scoring))
        if has_bids(rules) or any(isinstance(s, ScoreTable | VaryingScores) for s in scorings):
            raise RuleError(
                "Bids and 'scoring' assume as many tricks as there are cards in a hand, but "
                "drawing makes more. Write 'bidding: none' and 'scoring: none', and score with "
                "'card_points'.",
                "drawing",
            )

    def describe(self, rules: Rules) -> Iterable[str]:
        first = "the winner" if self.first == "winner" else "the player after the winner"
        yield (
            f"After each trick everybody draws a card, {first} first, while the stock lasts. "
            "A card turned for trump lies under the stock, and is drawn last."
        )
