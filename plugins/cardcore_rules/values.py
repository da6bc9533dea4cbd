"""The kinds of value that several sections share."""

import re
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from pydantic import Field

from cardcore import Card, InputError, Suit
from cardcore.cards import card_named
from cardcore.options import NO, YES, read_by, says, scalar
from cardcore_rules.formula import MAX_NUMBER, Formula

T = TypeVar("T")
SPECIALS = ("joker", "wizard", "jester")
SUIT_NAMES = {suit: suit.name.lower() for suit in Suit}


def formula_of(*variables: str) -> Any:
    return read_by(lambda value: Formula(scalar(value), variables), "string", "number")


def condition_of(*variables: str) -> Any:
    def read(value: object) -> Formula:
        text = "1" if says(value, YES) else "0" if says(value, NO) else scalar(value)
        try:
            return Formula(text, variables)
        except ValueError as error:
            raise ValueError(
                f"Write true, false or a condition such as 'cards > 3'. {error}"
            ) from None

    return read_by(read, "boolean", "string")


def words_of(read: Callable[[str], T]) -> Any:
    """A list, written in brackets or simply as `A K Q`."""

    def read_all(value: object) -> tuple[T, ...]:
        words = value if isinstance(value, list) else re.split(r"[\s,;]+", scalar(value))
        return tuple(read(scalar(word)) for word in words)

    return read_by(read_all, "array", "string", "integer")


def read_card(text: str) -> Card:
    return card_named(text) if text.lower() in SPECIALS else Card(text)


def is_card(text: str) -> bool:
    try:
        return bool(read_card(text))
    except InputError:
        return False


def when(condition: Formula, sentence: str, otherwise: str = "") -> list[str]:
    """`sentence`, with its condition if it has one, or `otherwise` if that never holds."""
    if condition.used:
        return [f"When {condition}: {sentence[0].lower()}{sentence[1:]}"]
    return [sentence] if condition({}) else [otherwise] if otherwise else []


Whole = Annotated[int, Field(ge=-MAX_NUMBER, le=MAX_NUMBER)]
Cards = Annotated[tuple[Card, ...], words_of(read_card)]
ByPlayers = Annotated[Formula, formula_of("players")]
DealCondition = Annotated[Formula, condition_of("cards", "players")]
NEVER, ALWAYS = Formula("0", ()), Formula("1", ())
