"""Parsers and wording for the kinds of value that several sections share."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from difflib import get_close_matches
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BeforeValidator, Field

from cardcore import Card, Deal, Deck, InputError, Rules, Suit
from cardcore.rulekit import fold, read_by, scalar, span, truth
from cardcore_rules.common.formula import MAX_NUMBER, Formula

T = TypeVar("T")
D = TypeVar("D", bound=Deal)
SPECIALS = ("joker", "wizard", "jester")
MAX_SUIT_LETTERS = 20
MAX_CARRIED = 100_000
"""The cap on `behind`, `total` and `carried`, which lets formulas be tested at their extremes."""
_NUMBERS = "zero one two three four five six seven eight nine ten".split()  # noqa: SIM905
_RANK_NAMES = {str(rank): name for rank, name in enumerate(_NUMBERS) if rank > 1}
_RANK_NAMES |= {"J": "jack", "Q": "queen", "K": "king", "A": "ace"}
# These mean something else where a suit may be written or typed.
_RESERVED = {*SPECIALS, *_NUMBERS, *_RANK_NAMES.values(), "high", "low", "pass", "all", "and"}
_RESERVED |= {"the", "none", "null", "notrump", "notrumps", "turnup", "turned", "turnedup"}


def formula_of(*variables: str) -> Any:
    return read_by(lambda value: Formula(scalar(value), variables), "string", "number")


def condition_of(*variables: str) -> Any:
    def read(value: object) -> Formula:
        text = scalar(value)
        # Where `off` is a variable, the condition `off` holds after a miss.
        if text.lower() not in variables:
            text = {True: "1", False: "0", None: text}[truth(text)]
        hint = "Write true, false or a condition such as 'cards > 3'."
        try:
            condition = Formula(text, variables)
        except ValueError as error:
            raise ValueError(f"{hint} {error}") from None
        if not condition.used and text not in ("0", "1"):
            raise ValueError(f"'{text}' is not a condition. {hint}")
        return condition

    return read_by(read, "boolean", "string")


def words_of(read: Callable[[str], T]) -> Any:
    """Return a validator for a list, written either in YAML's syntax or simply as `A K Q`."""

    def read_all(value: object) -> tuple[T, ...]:
        text = (
            "" if isinstance(value, list) else re.sub(r"(?i)\bno +(?=trump)", "no-", scalar(value))
        )
        words = value if isinstance(value, list) else re.split(r"[\s,;]+", text.rstrip(",;"))
        return tuple(read(scalar(word)) for word in words)

    return read_by(read_all, "array", "string", "integer")


def list_of(model: Any) -> Any:
    """Return a validator for a list of mappings.

    It also accepts a single mapping, and `none` for an empty list.
    """

    def read(value: Any) -> Any:
        return [value] if isinstance(value, dict) else [] if truth(value) is False else value

    return BeforeValidator(read, json_schema_input_type=list[model] | model | Literal["none"])


def read_suit(text: str) -> Suit:
    """Parse a standard suit, or a valid name for a custom suit."""
    with suppress(InputError):
        return Suit(text)
    word = fold(text)
    if len(text) > MAX_SUIT_LETTERS:
        raise InputError(f"A suit's name is past the limit of {MAX_SUIT_LETTERS} letters.")
    if close := get_close_matches(word, map(suit_name, Suit), n=1, cutoff=0.8):
        raise InputError(
            f"'{text}' is not a suit. Did you mean '{close[0]}'? A suit of your own needs a name "
            "that is less like a standard suit's."
        )
    if word and {*word} <= {*"shdc"}:
        raise InputError(f"'{text}' is not a suit. Put commas between suits.")
    if word in _RESERVED or truth(text) is not None:
        raise InputError(f"'{text}' cannot name a suit, as it has another meaning. Rename it.")
    return Suit.special(text.strip())


def read_card(text: str) -> Card:
    # In a key, a hyphen has been read as an underscore.
    return Card.special(text) if text.lower() in SPECIALS else Card(text.replace("_", "-"))


def suit_name(suit: Suit) -> str:
    return suit.name.lower()


def rank_name(rank: int, deck: Deck) -> str:
    """Return a rank's name, such as `seven` or `queen`, or its number in a numbered deck."""
    text = deck.rank_text(rank)
    return _RANK_NAMES[text] if deck.rank_text(14) == "A" and text in _RANK_NAMES else text


def card_name(card: Card, deck: Deck) -> str:
    """Return a card's name, such as `the two of clubs`, `the 7 of red` or `a wizard`."""
    if card.suit is None:
        name = str(card).lower()
        return f"{'an' if name[0] in 'aeiou' else 'a'} {name}"
    return f"the {rank_name(card.rank, deck)} of {suit_name(card.suit)}"


def scheduled(deals: Sequence[D]) -> Sequence[D]:
    """Return the deals, without the one that is played only to break a tie."""
    return deals[:-1] if deals[-1].segment.extra else deals


def sizes_where(condition: Formula, rules: Rules) -> set[int]:
    """Return the hand sizes of the schedule at which a DealCondition holds."""
    sizes = {deal.hand_size for deal in rules.deals}
    return {size for size in sizes if condition({"cards": size, "players": rules.players})}


def hands_of(sizes: set[int]) -> str:
    return "hands of one card" if sizes == {1} else f"hands of {span(sizes)} cards"


def when(condition: Formula, rules: Rules, sentence: str, otherwise: str = "") -> list[str]:
    """Return `sentence`, qualified by the hand sizes at which the condition holds.

    If it never holds, return `otherwise` instead.
    """
    if not (sizes := sizes_where(condition, rules)):
        return [otherwise] if otherwise else []
    if sizes == {deal.hand_size for deal in rules.deals}:
        return [sentence]
    return [f"With {hands_of(sizes)}, {sentence[0].lower()}{sentence[1:]}"]


def capped(number: int) -> int:
    return max(min(number, MAX_CARRIED), -MAX_CARRIED)


def worth(points: int) -> str:
    return f"costs {-points}" if points < 0 else f"adds {points}"


Whole = Annotated[int, Field(ge=-MAX_NUMBER, le=MAX_NUMBER)]
CARRIED_OVER = "The cards of a trick that nobody wins go to the winner of the next."
CarryOver = Annotated[
    bool,
    Field(description="If true, the cards of a trick that nobody wins go to the next winner."),
]
Cards = Annotated[tuple[Card, ...], words_of(read_card)]
ByPlayers = Annotated[Formula, formula_of("players")]
DealCondition = Annotated[Formula, condition_of("cards", "players")]
NEVER, ALWAYS = Formula("0", ()), Formula("1", ())
