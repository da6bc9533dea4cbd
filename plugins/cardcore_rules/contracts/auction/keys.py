"""Reads the levels, denominations and special bids of an auction."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from cardcore import Card, Deck, InputError, RuleError, Suit
from cardcore.rulekit import Maybe, Options, fold, read_by, scalar, suggest, truth, ungrouped
from cardcore_rules.common.card_names import read_any_card, trump_named
from cardcore_rules.common.formula import Formula
from cardcore_rules.common.values import Whole, read_suit, suit_name

MAX_BIDS = 500
MAX_RUNS = 80
NO_TRUMP = "no-trump"
TOO_MANY = f"The auction is past the limit of {MAX_BIDS} different bids. Use fewer."
_VARIABLES = ("cards", "players")
_RANGE = r"(?P<low>.+?)(?: *(?:\.{2,3}|…|\bto\b) *(?P<high>.+?))?(?: +(?:by|step) +(?P<step>\d+))?"


@dataclass(frozen=True)
class LevelRun:
    """Holds a range of levels whose ends are formulas, and its step."""

    low: Formula
    high: Formula
    step: int

    @staticmethod
    def read(text: str) -> "LevelRun":
        dotted = re.sub(r"^(\d+) *[-–—] *(\d+)", r"\1..\2", text.lower())
        found = re.fullmatch(_RANGE, dotted)
        if not found or re.search(r"\d +\d", text) or not int(found["step"] or 1):
            raise ValueError(f"Cannot read '{text}'. Write 7..13, 1..cards or 80..160 by 10.")
        low, high = (
            Formula(end, _VARIABLES) for end in (found["low"], found["high"] or found["low"])
        )
        return LevelRun(low, high, int(found["step"] or 1))

    def levels(self, values: Mapping[str, int]) -> range:
        ends = [end(values, "auction", "bids") for end in (self.low, self.high)]
        # `13..7` can only mean `7..13`, but `3..cards` may leave no bid.
        low, high = ends if self.low.used or self.high.used else sorted(ends)
        if low < 1:
            message = "The lowest level is 1. For a bid to take no trick, see 'special_bids'."
            raise RuleError(message, "auction", "bids")
        if (high - low) // self.step >= MAX_BIDS:
            raise RuleError(TOO_MANY, "auction", "bids")
        return range(low, high + 1, self.step)


def read_levels(value: object) -> tuple[LevelRun, ...]:
    items = (
        value if isinstance(value, list) else re.split(r",(?![^()]*\))", ungrouped(scalar(value)))
    )
    if len(items) == 1 and re.fullmatch(r"\d+( +\d+)+", scalar(items[0])):
        items = items[0].split()
    if not 1 <= len(items) <= MAX_RUNS:
        raise ValueError(f"List 1 to {MAX_RUNS} levels or ranges of levels, such as 7..13.")
    return tuple(LevelRun.read(scalar(item)) for item in items)


def read_denomination(text: str, deck: Deck, *path: str | int) -> Suit | None:
    """Parse a suit of the deck or a name from `other_trumps`. Return None for no trump."""
    if own := trump_named(text, deck):
        return own
    if truth(text) is False or fold(text) in ("nt", "notrump", "notrumps"):
        return None
    try:
        if (suit := read_suit(text)) in deck.suits:
            return suit
    except InputError:
        pass
    hint = suggest(text, [*map(suit_name, deck.suits), NO_TRUMP])
    raise RuleError(f"'{text}' is not a trump of this deck. {hint}", *path)


def denomination_word(trump: Suit | None) -> str:
    return suit_name(trump) if trump else NO_TRUMP


def read_partner(value: object) -> str | Card:
    text = scalar(value)
    if truth(text) is False or fold(text) == "alone":
        return "none"
    if fold(text) in ("side", "called"):
        return fold(text)
    try:
        return read_any_card(text)
    except InputError:
        raise ValueError(f"Write 'side', 'none', 'called' or a card, not '{text}'.") from None


Word = Annotated[str, read_by(scalar, "string", "integer", "boolean", "null")]


class SpecialBid(Options):
    """Declares a bid that has a name, such as a misère."""

    above: Word = Field(
        description="The bid that ranks just below this one: a level such as `7`, a bid such as "
        "`7 hearts`, or another special bid."
    )
    level: int = Field(
        0,
        ge=0,
        le=10**6,
        description="The level of this bid, which scoring formulas read as `contract`. Level 0 is "
        "a contract to take no trick.",
    )
    trump: Word | None = Field(
        None,
        description="The trump in which this bid is played. By default the `trump` section "
        "decides.",
    )
    value: Maybe[Whole] = Field(
        None, description="The value of this bid, which scoring formulas read as `value`."
    )
    alone: bool = Field(False, description="If true, the declarer's partners sit out.")
    open: bool = Field(
        False, description="If true, the declarer's hand is laid face up after the first trick."
    )
    after: Maybe[Word] = Field(
        None, description="A bid that the auction must have reached before this one may be made."
    )

    @classmethod
    def expand(cls, value: Any) -> Any:
        return value
