"""Compares the names and ids of people."""

import re
from itertools import permutations

from cardcore.model.wording import fold

_MOST_PERMUTED = 4


def words_of(name: str) -> list[str]:
    """Split a name into words without case, accents or punctuation."""
    return [word for word in map(fold, re.split(r"[\s,_]+", name)) if word]


def spellings(name: str) -> set[str]:
    """Return the folded forms that a name may take. `Ann Mae Lee` is also Canvas's `leeannmae`."""
    words = words_of(name)
    turned = (words[turn:] + words[:turn] for turn in range(len(words)))
    return {*map("".join, permutations(words) if len(words) <= _MOST_PERMUTED else turned)} - {""}


def id_key(text: str) -> str:
    """Normalise an id: ignore letter case, and the leading zeros that a spreadsheet drops."""
    text = text.strip().casefold()
    return (text.lstrip("0") or "0") if text.isdigit() else text
