"""`jokers`: shorthand for special cards that are played as high or low."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Literal

from pydantic import ConfigDict, Field, field_validator

from cardcore import Card, Rules, Section
from cardcore_rules.cards.declared import MAX_COUNT
from cardcore_rules.common.values import Cards

JOKER = Card.special("joker")


class Jokers(Section):
    """`jokers` adds special cards that are played as either `high` or `low`, as in `jokers: 2`."""

    model_config = ConfigDict(json_schema_extra={"anyOf": [{"type": "integer", "minimum": 1}]})
    key = "jokers"
    synonyms: ClassVar = {"names-a-suit": "names-suit"}

    cards: Cards = Field(
        (JOKER, JOKER),
        description="The jokers. Each `joker` adds a card to the deck. A card of the deck, such "
        "as `7S`, acts as a joker instead of as itself.",
    )
    led: Literal["names-suit", "next-card-leads"] = Field(
        "names-suit",
        description="Whether a player who leads a joker names the suit to follow, or the next "
        "card played sets that suit.",
    )

    @classmethod
    def expand(cls, value: Any) -> Any:
        if re.fullmatch(r"[1-9]\d?", str(value)):
            return {"cards": ["joker"] * int(value)}
        return super().expand(value)

    @field_validator("cards")
    @classmethod
    def _are_cards(cls, cards: tuple[Card, ...]) -> tuple[Card, ...]:
        acting = [card for card in cards if card is not JOKER]
        if not cards or len(set(acting)) < len(acting) or not all(card.suit for card in acting):
            raise ValueError(
                "Write 'joker' for each joker to add, or name cards of the deck such as 7S, each "
                "once."
            )
        if len(cards) > MAX_COUNT:
            raise ValueError(f"That is past the limit of {MAX_COUNT} jokers. Use fewer.")
        return cards

    def short_for(self) -> Mapping[str, Any]:
        high = {"count": 0, "beats": "all", "equal_cards": "last", "led": self.led}
        low = {"count": 0, "loses_to": "suits", "led": self.led}
        cards = {
            str(card): {"played_as": ["high", "low"], **({} if card.suit else {"count": count})}
            for card, count in Counter(self.cards).items()
        }
        demands = {"demands_highest": True} if self.led == "names-suit" else {}
        return {"special_cards": {**cards, "high": high | demands, "low": low}}

    def describe(self, rules: Rules) -> Iterable[str]:
        return ()
