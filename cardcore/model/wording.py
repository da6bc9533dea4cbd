"""Phrases for messages and for descriptions of rules, and the matching of typed names."""

import unicodedata
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import lru_cache


@lru_cache(maxsize=1024)
def fold(name: str) -> str:
    """Return a name without case, accents or punctuation, so that O’Hell matches o'hell."""
    plain = unicodedata.normalize("NFKD", name.casefold().replace("ł", "l"))
    return "".join(filter(str.isalnum, plain))


def suggest(word: str, known: Iterable[str]) -> str:
    """Return a sentence that suggests the closest known word, or else lists the known words."""
    by_lower = {name.lower(): name for name in known}
    if close := get_close_matches(word.lower()[:100], by_lower, n=1):
        return f"Did you mean '{by_lower[close[0]]}'?"
    return f"Choose from: {', '.join(by_lower.values())}." if by_lower else ""


def listing(words: Iterable[object], last: str = "and") -> str:
    """Join words into a phrase such as `a, b and c`."""
    *most, final = [str(word) for word in words] or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


def first_few(words: Sequence[object], most: int = 5) -> str:
    """Join at most `most` words into a phrase such as `a, b and 3 more`."""
    return listing([*words[:most], f"{len(words) - most} more"] if len(words) > most else words)


def counted(number: int, noun: str) -> str:
    """Return a number with its noun, such as `1 card` or `2 cards`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def span(numbers: Iterable[int]) -> str:
    """Describe numbers as a range such as `3 to 7`, or as `2, 4 or 6` if there are gaps."""
    ordered = sorted(numbers)
    if len(ordered) > 2 and ordered[-1] - ordered[0] == len(ordered) - 1:
        return f"{ordered[0]} to {ordered[-1]}"
    return listing(ordered, "or")
