"""`top_trumps`: cards that are always the highest trumps, whichever suit is trump."""

from collections.abc import Generator, Iterable
from typing import Self

from pydantic import Field, model_validator

from cardcore import RuleError, Rules, Section, Suit, hookimpl
from cardcore.rulekit import listing
from cardcore_rules.cards.trump_order import ByTrumps, Rankings, raised, suits_of
from cardcore_rules.common.card_names import (
    TWO_WORDS,
    CardName,
    CardNames,
    check_name,
    in_words,
)
from cardcore_rules.contracts.trump import may_have_trump

MAX_TOP_TRUMPS = 100


class TopTrumps(Section):
    """`top_trumps` makes certain cards the highest trumps, whichever suit is trump.

    An example is `[joker, JC, JS]`.
    """

    key = "top_trumps"
    shorthand = "cards"

    cards: CardNames = Field(
        (),
        max_length=MAX_TOP_TRUMPS,
        description="The top trumps, from highest to lowest. `trump-J` or `right-bower` is the "
        "jack of trumps. `colour-J` or `left-bower` is the other jack of the same colour. In a "
        "deal with no trump, these cards have their ordinary ranks.",
    )
    below: CardNames = Field(
        (),
        max_length=MAX_TOP_TRUMPS,
        description="Further top trumps, which rank below `cards`. The `bowers` section sets this "
        "key.",
    )

    @model_validator(mode="after")
    def _each_once(self) -> Self:
        if len({*self.cards}) < len(self.cards):
            raise RuleError(f"A card is repeated. Keep one. {TWO_WORDS}", "cards")
        return self

    @classmethod
    def expand(cls, value: object) -> object:
        return {"cards": []} if str(value).lower() in ("none", "false") else super().expand(value)

    @property
    def _names(self) -> list[CardName]:
        return [*dict.fromkeys([*self.cards, *self.below])]

    @hookimpl(wrapper=True)
    def cardcore_trump_rankings(
        self, ranking: Rankings
    ) -> Generator[None, ByTrumps | None, ByTrumps | None]:
        usual = yield
        if not self._names:
            return usual
        for name in self._names:
            check_name(name, ranking, "top_trumps")
        found: dict[Suit | None, Rankings] = {**(usual or {})}
        for suit in dict.fromkeys([*Suit, *suits_of(ranking)]):
            changes = found.get(suit, {})
            found[suit] = {**changes, **raised({**ranking, **changes}, suit, self._names, suit)}
        return found

    def unused(self, rules: Rules) -> Iterable[tuple[str, str]]:
        if self.cards and not may_have_trump(rules):
            yield "cards", "No deal has a trump."

    def describe(self, rules: Rules) -> Iterable[str]:
        names = [in_words(name, rules.deck) for name in self._names]
        if len(names) == 1:
            yield f"The highest trump is {names[0]}, which counts as a trump in following suit."
        elif names:
            yield f"The highest trumps are, from the top, {listing(names)}."
            yield "They count as trumps in following suit."
