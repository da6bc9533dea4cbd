"""`makers`: a side makes trump, and must then take most of the tricks."""

from collections.abc import Callable, Generator, Iterable
from typing import Any

from pydantic import Field

from cardcore import Phase, Rules, Section, State, Table, View, hookimpl
from cardcore_rules.common.answers import Scoring
from cardcore_rules.common.bounds import Sum
from cardcore_rules.common.values import Whole
from cardcore_rules.contracts.makers.advice import advise
from cardcore_rules.contracts.makers.auction import MakeTrump


class Makers(Section):
    """Lets the players take or refuse the turned trump, and scores the side that makes one."""

    key = "makers"
    per_deal = True

    stick_the_dealer: bool = Field(
        True, description="The dealer must name a suit if all pass twice; or else the deal is void."
    )
    discard_turned: bool = Field(
        False, description="Whether the dealer may discard the very card taken up."
    )
    alone: bool = Field(True, description="Whether the maker may have the partner sit out.")
    majority: Whole = Field(1, description="For the makers, if they take most of the tricks.")
    march: Whole = Field(2, description="Instead, if they take every trick.")
    lone_march: Whole = Field(4, description="Instead, if a maker who went alone does.")
    euchred: Whole = Field(2, description="For each defender, if the makers fail.")

    @hookimpl
    def cardcore_phases(self, table: Table) -> Iterable[Phase]:
        return [MakeTrump(self.stick_the_dealer, self.discard_turned, self.alone, table.deck.suits)]

    @hookimpl(wrapper=True)
    def cardcore_scoring(self) -> Generator[None, Scoring | None, Scoring]:
        other = yield
        return self._score if other is None else Sum((self._score, other))

    def _score(self, state: State) -> list[int]:
        seats = range(state.rules.players)
        if (maker := state.details.get("maker")) is None:
            return [0 for _ in seats]
        makers = next(side for side in state.sides if maker in side)
        taken, tricks = sum(state.won[seat] for seat in makers), len(state.tricks)
        if 2 * taken <= tricks:
            return [self.euchred * (seat not in makers) for seat in seats]
        march = self.lone_march if state.sitting_out else self.march
        return [(march if taken == tricks else self.majority) * (seat in makers) for seat in seats]

    @hookimpl
    def cardcore_rule_of_thumb(self) -> Callable[[View], Any]:
        return advise

    def unused(self, rules: Rules) -> Iterable[tuple[str, str]]:
        if not self.alone or len(rules.sides) == rules.players:
            yield "lone_march", "Nobody can go alone."

    def describe(self, rules: Rules) -> Iterable[str]:
        partners = len(rules.sides) < rules.players
        yield (
            "That trump is only proposed: from eldest, each player may order it or pass. If it is "
            "ordered, the dealer takes up a card turned from the stock, and discards "
            f"{'any card' if self.discard_turned else 'another'} unseen."
        )
        otherwise = (
            "the dealer must" if self.stick_the_dealer else "if nobody does, the deal is void"
        )
        yield f"If all pass, each may name another suit, and {otherwise}."
        if not partners:
            yield "Whoever makes trump plays against all the others."
        alone = self.alone and partners
        if alone:
            yield "The maker may go alone. The partner then sits out, and never leads."
        lone = f", or {self.lone_march} for all alone" * alone
        yield (
            f"The makers score {self.majority} for most of the tricks, {self.march} for all{lone}; "
            f"otherwise the defenders score {self.euchred}."
        )
