"""Cards and suits, and how people write them."""

from __future__ import annotations

import re
import unicodedata
import zlib
from contextlib import suppress
from enum import StrEnum
from functools import cache
from typing import Any, NoReturn

from cardcore.model.errors import InputError
from cardcore.model.limits import MAX_RANK

STANDARD_RANKS = range(2, 15)
_LETTERS = dict(zip(STANDARD_RANKS, "23456789TJQKA", strict=True))
_RANKS = {letter: rank for rank, letter in _LETTERS.items()}
_RANKS |= {"10": 10, "TEN": 10, "JACK": 11, "QUEEN": 12, "KING": 13, "ACE": 14}
_PIPS = str.maketrans("♣♦♥♠♧♢♡♤", "CDHSCDHS", "\ufe0e\ufe0f")
_FIRST_SPECIAL = 2**53


def _name(text: str, what: str) -> str:
    """The name of a suit or of a special card, with its accents composed."""
    name = unicodedata.normalize("NFC", text)
    # Many scripts write their vowels as marks, and in some a single character is a word.
    letters = name[:1].isalpha() and all(unicodedata.category(c)[0] in "LM" for c in name)
    if not letters or (name.isascii() and len(name) < 3):
        raise InputError(f"'{text}' cannot name a {what}. Use one word of three letters or more.")
    return name


class Suit(StrEnum):
    """Names a suit: `Suit("S")`, `Suit("spades")` or `Suit("♠")`. Any other is `Suit.special`."""

    CLUBS = "C"
    DIAMONDS = "D"
    HEARTS = "H"
    SPADES = "S"

    @classmethod
    def _missing_(cls, value: object) -> Suit:
        word = str(value).strip().translate(_PIPS).upper()
        for suit in cls:
            if word in (suit.value, suit.name, suit.name[:-1]):
                return suit
        raise InputError(f"'{value}' is not a suit. Write S, H, D or C, or a name such as spades.")

    @staticmethod
    def special(name: str) -> Suit:
        """A game's own suit, or a trump that is on no card: `Suit.special("red")`."""
        return suit_named(_name(name, "suit"))

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return suit_named, (self.value,)


@cache
def suit_named(text: str) -> Suit:
    """The inverse of `str(suit)`, for a game's own suits too, in any case."""
    with suppress(InputError):
        return Suit(text)
    if (name := _name(text.lower(), "suit")) != text:
        return suit_named(name)
    suit = str.__new__(Suit, name)
    # `suit.name.lower()` is how any suit is put in words, and capitals would lose an ß or an ı.
    vars(suit).update(_name_=name.upper() if name.isascii() else name, _value_=name)
    return suit


def read_rank(text: str) -> int:
    """A rank as people write it: `7`, `15`, `Q` or `queen`."""
    word = text.strip().upper()
    if word not in _RANKS and not re.fullmatch("[0-9]{1,2}", word):
        raise InputError(f"'{text}' is not a rank. Write 0 to {MAX_RANK}, J, Q, K or A.")
    return _RANKS.get(word) or int(word)


class Card(int):
    """Stands for a playing card: `Card("AS")`, `Card("10h")`, `Card("A♠")` or `Card("red-7")`.

    Cards sort by rank, ace high, then by suit, and special cards come last. Being integers inside,
    they are quick to compare, and a set of them iterates in the same order in every process.
    """

    rank: int
    """0 to 99, where the jack is 11 and the ace 14. A special card has 0, and no suit."""
    suit: Suit | None
    _text: str

    def __new__(cls, text: str) -> Card:
        word = str(text).strip().translate(_PIPS)
        suit, hyphen, rank = word.partition("-")
        with suppress(InputError):
            if hyphen:
                return Card.of(read_rank(rank), suit)
            if short := _RANKS.get(word[:-1].strip().upper()):
                return Card.of(short, Suit(word[-1]))
        raise InputError(
            f"'{text}' is not a card. Write the rank and then the suit: AS, 10h or Q♦. "
            "For other suits and ranks, write red-7 or hearts-15."
        )

    @staticmethod
    def of(rank: int, suit: str) -> Card:
        """The card of a rank and a suit: `Card.of(14, Suit.SPADES)` or `Card.of(7, "red")`."""
        if rank not in range(MAX_RANK + 1):
            raise InputError(f"{rank!r} is not a rank. Use a number from 0 to {MAX_RANK}.")
        return _suited(int(rank), suit_named(str(suit)))

    @staticmethod
    def special(name: str) -> Card:
        """A card with no rank or suit, such as `Card.special("joker")`."""
        text = _name(_name(name, "special card").upper(), "special card")
        return _card(_FIRST_SPECIAL + int.from_bytes(text.encode()), text, 0, None)

    def __str__(self) -> str:
        return self._text

    __repr__ = __str__

    def __format__(self, spec: str) -> str:
        return format(self._text, spec)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a card cannot be changed")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("a card cannot be changed")

    def __reduce__(self) -> tuple[Any, ...]:
        return card_named, (self._text,)


_SUIT_NUMBERS = dict(enumerate(Suit))


@cache
def _suited(rank: int, suit: Suit) -> Card:
    standard = suit in [*Suit]
    place = [*Suit].index(suit) if standard else len(Suit) + zlib.crc32(suit.encode())
    if (other := _SUIT_NUMBERS.setdefault(place, suit)) is not suit:
        raise InputError(f"The suits '{other}' and '{suit}' have the same checksum. Rename one.")
    # Past any bid or score, and exact as a float. Sets and dicts look at the lowest bits first.
    number = (rank + 1) << 46 | place << 12 | (4 * rank + place) % 4096
    short = standard and rank in STANDARD_RANKS
    text = _LETTERS[rank] + suit if short else f"{suit.name.lower()}-{rank}"
    return _card(number, text, rank, suit)


@cache
def _card(number: int, text: str, rank: int, suit: Suit | None) -> Card:
    card = int.__new__(Card, number)
    vars(card).update(_text=text, rank=rank, suit=suit)
    return card


@cache
def card_named(text: str) -> Card:
    """The inverse of `str(card)`, for special cards too."""
    with suppress(InputError):
        return Card.special(text)
    return Card(text)


def is_standard(card: Card) -> bool:
    """Whether it is one of the usual 52."""
    return card.rank in STANDARD_RANKS and card.suit in [*Suit]
