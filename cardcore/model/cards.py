"""Cards and suits, and their parsing from text."""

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
    """Validate the name of a suit or special card, and return it in Unicode form NFC."""
    name = unicodedata.normalize("NFC", text)
    # Many scripts write their vowels as marks, and in some a single character is a word.
    letters = name[:1].isalpha() and all(unicodedata.category(c)[0] in "LM" for c in name)
    if not letters or (name.isascii() and len(name) < 3):
        raise InputError(f"'{text}' cannot name a {what}. Use one word of three letters or more.")
    return name


class Suit(StrEnum):
    """Represents a suit: `Suit("S")`, `Suit("spades")` or `Suit("♠")`.

    Use `Suit.special` for any suit other than the standard four.
    """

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
        """Return a non-standard suit, or a trump that is on no card: `Suit.special("red")`."""
        return suit_named(_name(name, "suit"))

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return suit_named, (self.value,)


@cache
def suit_named(text: str) -> Suit:
    """Return the suit with this name, ignoring case. This inverts `str(suit)` for any suit."""
    with suppress(InputError):
        return Suit(text)
    if (name := _name(text.lower(), "suit")) != text:
        return suit_named(name)
    suit = str.__new__(Suit, name)
    # Suits are displayed as `suit.name.lower()`, and upper-casing would lose an ß or an ı.
    vars(suit).update(_name_=name.upper() if name.isascii() else name, _value_=name)
    return suit


def read_rank(text: str) -> int:
    """Parse a rank such as `7`, `15`, `Q` or `queen`. Raise `InputError` if it is invalid."""
    word = text.strip().upper()
    if word not in _RANKS and not re.fullmatch("[0-9]{1,2}", word):
        raise InputError(f"'{text}' is not a rank. Write 0 to {MAX_RANK}, J, Q, K or A.")
    return _RANKS.get(word) or int(word)


class Card(int):
    """Represents a playing card: `Card("AS")`, `Card("10h")`, `Card("A♠")` or `Card("red-7")`.

    Cards sort by rank (ace high) and then by suit, and special cards come last. A card is an int,
    so comparisons are fast and a set of cards iterates in the same order in every process. The
    int's value is private: store `str(card)` instead.
    """

    rank: int
    """The rank, from 0 to 99. The jack is 11 and the ace 14. A special card has 0, and no suit."""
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
        """Return the card of a rank and a suit: `Card.of(14, Suit.SPADES)` or `Card.of(7,
        "red")`.
        """
        if rank not in range(MAX_RANK + 1):
            raise InputError(f"{rank!r} is not a rank. Use a number from 0 to {MAX_RANK}.")
        return _suited(int(rank), suit_named(str(suit)))

    @staticmethod
    def special(name: str) -> Card:
        """Return a card with no rank or suit, such as `Card.special("joker")`."""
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
    # The number is larger than any bid or score, and exact as a float. Its lowest bits vary,
    # because sets and dicts hash by those first.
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
    """Return the card with this text. This inverts `str(card)`, for special cards too."""
    with suppress(InputError):
        return Card.special(text)
    return Card(text)


def is_standard(card: Card) -> bool:
    """Return whether the card is one of the standard 52."""
    return card.rank in STANDARD_RANKS and card.suit in [*Suit]
